\name{crv_index}
\alias{crv_index}
\alias{crv_calibrate}
\title{The Index of Dependence, and the Parameter That Gives One}
\description{
\code{crv_index} computes a model's Wasserstein index of dependence, from 0 for independence to 1 for a comonotone
vector, or estimates it from a sampler's atoms. \code{crv_calibrate} finds the dependence parameter that gives an index.
}
\usage{
crv_index(model = NULL, ..., vary = NULL, atoms = NULL)
crv_calibrate(model, other = NULL, ..., index = NULL, vary = NULL)
}
\arguments{
\item{model}{a model string; see \link{crvsim}. For \code{crv_calibrate}, leave the dependence parameter out.}
\item{other}{a model whose index to match, in place of \code{index}.}
\item{index}{the index to reach, or several.}
\item{vary}{a named list with the values of each parameter to sweep. The whole grid is one call.}
\item{atoms}{in place of a model, a sample with the columns that \code{crv_simulate(atoms = TRUE)} gives.}
\item{\dots}{further flags of the command, such as \code{set} and \code{plot}. With \code{species} and
  \code{observations}, \code{crv_calibrate} finds the mass at which one group expects so many species.}
}
\value{
A result with \code{index} and its \code{error}; from atoms, with \code{index} and the interval from \code{lower} to
\code{upper}. That of \code{crv_calibrate} has the \code{parameter}, its \code{value} and the whole \code{model}.
A sweep gives a data frame.
}
\examples{
crv_index("additive:d=3", vary = list(z = c(0.25, 0.5, 0.75)))
crv_calibrate("compound:d=3", index = 0.5)$value
crv_calibrate("compound:d=3", "additive:d=3,z=0.5")$model
}
