\name{crv_simulate}
\alias{crv_simulate}
\title{Draw from a Model}
\description{Draws a completely random vector's totals, its measures of several sets, or its atoms. Given counts, it draws
from the posterior.}
\usage{
crv_simulate(model, draws = NULL, ..., given = NULL, cut = NULL,
             seed = NULL, quiet = NULL)
}
\arguments{
\item{model}{a model string; see \link{crvsim}.}
\item{draws}{the number of draws: by default 1000, or 1 with \code{atoms = TRUE}.}
\item{\dots}{flags of \command{validate simulate}, such as \code{sets}, \code{path}, \code{atoms} and
  \code{normalize}. \code{tolerance}, \code{jumps}, \code{threshold} or \code{sticks} cuts the series.
  \code{observations} draws tables of counts.}
\item{given}{a table of counts; see \link{crvsim}.}
\item{cut}{one row of a truncation \link[=crv_study]{study}, whose advice to follow. Sticks come as atoms.}
\item{seed}{a whole number. By default it is drawn from R's generator, so \code{\link{set.seed}} repeats the draws.}
\item{quiet}{\code{FALSE} shows the command's notes, and \code{TRUE} hides them even in a long call.}
}
\value{
A matrix with a row for each draw, and the columns \code{x1}, \code{x2}, \dots{} for each set in turn. With
\code{atoms = TRUE}, a row is one atom, and starts with \code{draw} and \code{location}. Posterior draws have a column
for each species and group, such as \code{oak_north}, and last those of all the unseen species.

Its attributes are \code{seed}, and \code{truncation_error} as a share of the standard deviation. Atoms that lack
much of the mass give a warning of class \code{crv_truncation_warning}.
}
\examples{
cor(crv_simulate("additive:d=3,z=0.5", 1e4, seed = 7))
crv_simulate("compound:d=2,phi=1", atoms = TRUE, jumps = 5)
}
