\name{crv_predict}
\alias{crv_predict}
\title{The Evidence of a Table of Counts, and the Species to Come}
\description{Conditions a model on counts, and computes the chances of each group's next observation.}
\usage{
crv_predict(model, given = NULL, ..., observations = NULL, vary = NULL)
}
\arguments{
\item{model}{a model string; see \link{crvsim}.}
\item{given}{a table of counts; see \link{crvsim}.}
\item{\dots}{further flags of the command, such as \code{exposure}, which takes the counts for Poisson.}
\item{observations}{the number of further observations to forecast, for each group or for all. It needs no table.}
\item{vary}{a named list with the values of each parameter to sweep.}
}
\value{
A result with \code{log_evidence}, a matrix of \code{chances} by species and group, and each group's chance of a
\code{new} species. A forecast adds the mean numbers \code{new_species} and \code{shared_species}, and \code{count_law},
the chances of 0, 1, 2, \dots{} new species. A sweep gives a data frame.
}
\examples{
counts <- cbind(north = c(oak = 12, ash = 5, elm = 0), south = c(3, 0, 7))
as.data.frame(crv_predict(crv_model("hierarchical", alpha = 2), given = counts))
crv_predict("dirichlet:mass=2", observations = 100)$new_species
}
