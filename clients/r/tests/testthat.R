library(testthat)
library(crvsim)

test_check("crvsim")
