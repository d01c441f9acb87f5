\name{plot.crv_result}
\alias{plot.crv_result}
\alias{plot.crv_results}
\alias{as.data.frame.crv_result}
\title{Plots and Data Frames of Results}
\description{
\code{plot} shows the command's own picture, and computes nothing again. A sweep or study may be cut down to some of its
rows first. A single index, distance or calibration has no plot, and gives an error.

\code{as.data.frame} gives a prediction's chances by species and group, a forecast's groups, a verdict's checks, or else
one row.
}
\usage{
\method{plot}{crv_result}(x, file = NULL, ...)
\method{plot}{crv_results}(x, file = NULL, ...)
\method{as.data.frame}{crv_result}(x, ...)
}
\arguments{
\item{x}{a result, or the data frame of a sweep, suite or study.}
\item{file}{an \file{.svg}, \file{.png} or \file{.pdf} file to write, in place of the current device.}
\item{\dots}{not used.}
}
\value{\code{plot} returns \code{x} invisibly.}
\examples{
plot(crv_index("additive:d=3", vary = list(z = seq(0, 1, 0.1))))
}
