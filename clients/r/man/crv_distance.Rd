\name{crv_distance}
\alias{crv_distance}
\alias{crv_run}
\title{The Distance Between Two Models, and Its Validation}
\description{
\code{crv_distance} computes the extended Wasserstein distance between the \enc{Lévy}{Levy} measures of two models, and
the bounds that it gives on the distance between their laws. \code{crv_run} tests these against simulation.
}
\usage{
crv_distance(model, other = NULL, ..., order = NULL, vary = NULL)
crv_run(model = NULL, other = NULL, ..., order = NULL, vary = NULL)
}
\arguments{
\item{model}{a model string; see \link{crvsim}. With none, \code{crv_run} runs the file \code{suite}, or else the
  built-in suite.}
\item{other}{the second model; by default the comonotone vector with the first one's marginals.}
\item{order}{the order of the distance, 2 by default, or several.}
\item{vary}{a named list with the values of each parameter to sweep; \code{other.KEY} is one of the second model.}
\item{\dots}{further flags of the command, such as \code{resolution}, \code{claim}, \code{seed} and \code{suite}.}
}
\value{
A result with the \code{extended} distance and the bounds \code{lower} and \code{bound}. That of \code{crv_run} also has
a \code{verdict}, which is \code{"pass"}, \code{"fail"} or \code{"inconclusive"}, and a data frame of \code{checks}.
A sweep or a suite gives a data frame.
}
\encoding{UTF-8}
\examples{
crv_distance("gamma", "gamma:mass=2", order = c(1, 2))
crv_run("additive:d=2,z=0.5")$verdict
}
