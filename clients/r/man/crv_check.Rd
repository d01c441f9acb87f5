\name{crv_check}
\alias{crv_check}
\alias{expect_law}
\title{Test Whether Draws Come from a Model}
\description{
\code{crv_check} tests whether a sample holds independent draws of a model. \code{expect_law} is the same as an
expectation of \pkg{testthat}: it fails, with the findings, unless the verdict is a pass. So too few draws also fail.
}
\usage{
crv_check(model, draws, ...)
expect_law(model, draws, ...)
}
\arguments{
\item{model}{a model string; see \link{crvsim}.}
\item{draws}{a matrix, data frame, vector or file, with a draw or an atom in each row.}
\item{\dots}{flags of \command{validate check}. \code{level} bounds the chance that a correct sampler fails, and is
  1e-6 by default. \code{columns} chooses the coordinates, and \code{thin} thins a Markov chain. For atoms, sets or
  normalised weights, give the flags that \code{\link{crv_simulate}} would take to make them. \code{wide = TRUE} takes
  a draw's sticks or weights in one row, \code{given} tests posterior draws, and \code{thin = "auto"} chooses the thinning.}
}
\value{
A result with a \code{verdict}, which is \code{"pass"}, \code{"fail"} or \code{"inconclusive"}, the \code{findings} in
words, and a data frame of \code{checks}. \code{expect_law} returns it invisibly.
}
\examples{
n <- 2e4
mine <- rgamma(n, 0.5) + matrix(rgamma(3 * n, 0.5), n)
crv_check("additive:d=3,z=0.5", mine)
crv_check("additive:d=3,z=0.8", mine)$findings
}
