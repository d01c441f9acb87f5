test_that("a sweep is a data frame, and keeps every digit", {
  z <- (0:6) / 6
  curve <- crv_index("additive", vary = list(d = 2:3, z = z))
  expect_identical(curve$z, c(z, z))
  expect_identical(curve$index[10], crv_index(sprintf("additive:d=3,z=%.17g", z[3]))$index)
  expect_equal(curve$index[c(1, 14)], c(0, 1))
  expect_output(print(curve), "d +z +index")
  expect_output(print(curve[2:3, c("z", "index")]), "z +index")
})

test_that("several indices or orders are a sweep", {
  found <- crv_calibrate("compound:d=3", index = c(0, 0.5))
  expect_identical(is.na(found$value), c(TRUE, FALSE))
  expect_equal(crv_index(found$model[2])$index, 0.5)
  # At order 1 the cost is the difference of the means, when one measure lies above the other.
  expect_equal(crv_distance("gamma", "gamma:mass=3", order = 1:2)$cost[1], 2)
})

test_that("a result is a list with exact names", {
  result <- crv_index("additive:d=2,z=0.5")
  expect_s3_class(result, "crv_index")
  expect_null(result$distance)
  expect_identical(as.data.frame(result)$index, result$index)
  expect_output(print(result), "index +0.5586811")
  expect_identical(from_json(list(bound = "Inf", file = "Inf")), list(bound = Inf, file = "Inf"))
})

test_that("a failed run is a result, and a suite a data frame", {
  expect_identical(crv_run("additive:z=0.5", claim = 9)$verdict, "fail")
  suite <- tempfile(fileext = ".toml")
  on.exit(unlink(suite))
  writeLines(c("[[case]]", "model = 'additive:z=0.5'", "[[case]]", "model = 'additive:z=0.5'", "claim = 9.0"), suite)
  results <- crv_run(suite = suite)
  expect_identical(results$verdict, c("pass", "fail"))
  expect_s3_class(results$checks[[2]], "data.frame")
  expect_output(print(results), "fail")
})

test_that("a study is a data frame", {
  rows <- crv_study("tightness", "independent:d=2", masses = c(0.5, 2))
  expect_true(all(c(0.5, 2) %in% rows$mass))
  expect_true(all(rows$lower <= rows$bound))
})
