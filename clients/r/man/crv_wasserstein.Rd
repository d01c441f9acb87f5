\name{crv_wasserstein}
\alias{crv_wasserstein}
\title{The Exact Wasserstein Distance Between Two Samples}
\description{Solves the transport problem exactly. If both samples have the same column names, they are matched by name.}
\usage{
crv_wasserstein(x, y, ..., weights = NULL, other_weights = NULL,
                plan = FALSE, potentials = FALSE)
}
\arguments{
\item{x, y}{samples with a point in each row; see \link{crvsim}.}
\item{weights}{a number for each row of \code{x}, or the name of a column of both samples.}
\item{other_weights}{either of those for \code{y}.}
\item{plan, potentials}{whether to return the optimal plan, and the Kantorovich potentials.}
\item{\dots}{further flags of the command, such as \code{order}, \code{extended}, \code{columns} and \code{other_columns}.}
}
\value{
A result with the \code{distance}, its power \code{cost}, the relative duality \code{gap}, and the \code{columns} used.
\code{plan} and \code{potentials} are matrices, in which row 0 stands for the origin of \code{extended = TRUE}.
}
\examples{
crv_wasserstein(c(0, 1), c(2, 3), order = 1)$distance
crv_wasserstein(c(0.5, 1.5), c(0.5, 1.5), weights = c(9, 1), plan = TRUE)$plan
}
