\name{crvsim-package}
\alias{crvsim}
\alias{crvsim-package}
\alias{crv_program}
\docType{package}
\title{Simulate and Validate Completely Random Vectors}
\description{
Each function runs the command of the same name in the bundled program \command{validate}:
\code{\link{crv_simulate}}, \code{\link{crv_index}}, \code{\link{crv_calibrate}}, \code{\link{crv_distance}},
\code{\link{crv_predict}}, \code{\link{crv_run}}, \code{\link{crv_check}}, \code{\link{crv_wasserstein}} and \code{\link{crv_study}}.
}
\usage{
crv_program()
}
\value{
\code{crv_program} returns the path of the program. The environment variable \env{CRVSIM_VALIDATE} overrides it.
}
\section{Models}{
A model is one string, such as \code{"gamma:rate=2,mass=10"}, \code{"additive:d=3,z=0.5"},
\code{"compound:d=3,phi=1"}, \code{"thinned:d=3,keep=0.5"} or \code{"hierarchical:d=3,alpha=2"}.
\code{system2(crv_program(), "--help")} lists the families. \code{\link{crv_model}} builds the string from arguments.
}
\section{Samples}{
A sample is a numeric matrix or a data frame with a point in each row, a numeric vector, or the name of a file.
A data frame is read as the same table in a file would be: columns of words are left out, and so are a sampler's
counters, such as \code{.chain} and \code{lp__}. A word among numbers is an error. \code{columns} chooses the
coordinates, by name or by position.
A sample that could be read in two ways is an error that names the flag which settles it.
}
\section{Counts}{
\code{given} is a matrix, table or data frame with a row for each species and a column for each group, or the name of a
file. Row names or a column name the species. A table whose columns are called \code{species} is turned, and
\code{transpose = TRUE} turns any other. A data frame may also be long, with the columns group, species and perhaps count.
Names lose only their outer spaces. In \code{crv_check}, the arguments for reading counts start with \code{given_}.
}
\section{Flags}{
A further argument is a flag of the command, with \code{_} for \code{-}: \code{seed = 2} is \option{--seed 2},
\code{sets = c(0.2, 0.8)} is \option{--sets 0.2,0.8}, and \code{transpose = FALSE} is \option{--transpose=false}.
\code{system2(crv_program(), "simulate --help")} lists the flags of a command. \code{crv_simulate} takes its seed from R's
generator. Verdicts and studies take the seed 1 unless another is given, so that they repeat.
}
\section{Results}{
A result is a list whose names are the keys of the command's JSON, with \code{NA} for a number that does not exist.
A sweep, a suite or a study gives a data frame with a row for each result and the varied keys first.
Printing and data frames leave out the keys that say where a result came from, such as \code{command}, but \code{$} gives
them. Results \link[=plot.crv_result]{plot, and turn into data frames}.

An error of the command is a condition of class \code{crv_error} with its message. A failed check is a result.
}
\examples{
crv_index("compound:d=3,phi=1")
tryCatch(crv_index("additive:z=2"), crv_error = conditionMessage)
}
