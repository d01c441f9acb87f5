\name{crv_study}
\alias{crv_study}
\title{Studies of a Model}
\description{
\code{"truncation"} shows the error of cutting the series, \code{"convergence"} how estimates near their targets,
\code{"tightness"} how close the bound is to the true distance, and \code{"prior"} what a prior on the dependence
parameter implies for the index. \code{"borrowing"} calibrates several families to the same \code{indexes}, and
compares their posteriors \code{given} a table of counts.
}
\usage{
crv_study(kind = c("truncation", "convergence", "tightness", "prior", "borrowing"),
          model, ...)
}
\arguments{
\item{kind}{the study.}
\item{model}{a model string; see \link{crvsim}. For \code{"borrowing"}, a vector or list of them, with no dependence
  parameter.}
\item{\dots}{flags of that study, such as \code{plot}, \code{tolerance}, \code{observations}, \code{masses}, \code{prior} and
  \code{index_prior}.}
}
\value{A data frame with a row for each point of the study, which \code{\link[=plot.crv_result]{plot}} draws.}
\examples{
crv_study("tightness", "independent:d=2", masses = c(0.5, 2))
crv_study("prior", "additive:d=3", prior = "beta(2,2)", probabilities = c(0.1, 0.5, 0.9))
}
