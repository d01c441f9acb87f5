\name{crv_model}
\alias{crv_model}
\alias{+.crv_model}
\title{Build a Model from Arguments}
\description{Writes a model's string. Models add with \code{+}. Names and ranges are checked when the model is used.}
\usage{
crv_model(family, ...)
}
\arguments{
\item{family}{a name, such as \code{"gamma"} or \code{"hierarchical"}.}
\item{\dots}{its parameters. Each is a number, several numbers for \code{on}, \code{scale} and \code{sizes}, or a string
  such as \code{"1+x"}. A random mass is \code{mass = ~ gamma(a, b)}. A value that would add a key or a term is refused.}
}
\value{A string of class \code{crv_model}.}
\examples{
crv_index(crv_model("additive", d = 3, z = 0.5))
crv_model("gamma", on = 1:2) + crv_model("beta", c = "1+x", on = 2:3)
crv_model("gengamma", sigma = 0.3, mass = ~ gamma(2, 1))
}
