model <- "additive:d=3,z=0.5"

additive <- function(z, n = 5e4) {
  set.seed(1)
  rgamma(n, z) + matrix(rgamma(3 * n, 1 - z), n)
}

test_that("draws and their names are those of the command", {
  forms <- list(
    list(options = list(), flags = NULL),
    list(options = list(sets = c(0.25, 0.5), normalize = TRUE), flags = c("--sets", "0.25,0.5", "--normalize")),
    list(options = list(path = 2), flags = "--path=2"),
    list(options = list(atoms = TRUE, jumps = 5, set = c(0.1, 0.6)), flags = c("--atoms", "--jumps=5", "--set=0.1:0.6"))
  )
  for (form in forms) {
    text <- processx::run(crv_program(), c("simulate", model, "-n=20", "--seed=9007199254740992", form$flags))$stdout
    draws <- suppressWarnings(do.call(crv_simulate, c(list(model, 20, seed = 2^53), form$options)))
    expect_equal(draws[, ], as.matrix(read.csv(text = text)), tolerance = 1e-15)
  }
  expect_identical(dim(crv_simulate("gamma", n = 1e5)), c(100000L, 1L))
})

test_that("notes appear only on request", {
  expect_silent(crv_simulate(model))
  expect_match(capture_messages(crv_simulate(model, quiet = FALSE)), "truncation error", all = FALSE)
})

test_that("expect_law passes only a tested law", {
  expect_success(expect_law(model, additive(0.5)))
  expect_failure(expect_law(model, additive(0.3)), "verdict is fail")
  expect_failure(expect_law(model, additive(0.5, 20)), "verdict is inconclusive")
  result <- crv_check(model, additive(0.5))
  expect_identical(result$file, "draws.npy")
  expect_identical(unique(result$checks$verdict), "pass")
  expect_output(print(result), "verdict +pass")
})

test_that("every form of a sample is the same points", {
  x <- cbind(c(5, 3, 2), c(1, 0, 7))
  frame <- data.frame(label = factor(c("p", "q", "r")), .draw = 1:3, x, kept = TRUE)
  names(frame)[3:4] <- c("\u03bc", "it's \\")
  file <- tempfile("x; y", fileext = ".csv")
  on.exit(unlink(file))
  write.csv(x, file)
  for (form in list(x, matrix(as.integer(x), 3), as.data.frame(x), frame, as.matrix(frame[2:4]), ts(x), file)) {
    expect_equal(crv_wasserstein(form, x + rep(c(3, 4), each = 3))$distance, 5)
  }
  expect_identical(crv_wasserstein(frame, frame[4:3])$other_columns, names(frame)[3:4])
  expect_equal(crv_wasserstein(frame, x[, 2], columns = 4, other_columns = 1)$distance, 0)
})

test_that("bad samples are errors", {
  expect_error(crv_wasserstein(c(1.5, NA), 0), "^x.npy: row 2, column 1: NaN", class = "crv_error")
  expect_error(crv_wasserstein(c(1L, NA), 0), "row 2")
  expect_error(crv_wasserstein(array(1, c(2, 2, 2)), 0), "a sample must be")
  expect_error(crv_wasserstein(factor(1:2), 0), "a sample must be")
  expect_error(crv_wasserstein(numeric(), 0), "no rows")
  expect_error(crv_check(model, replicate(50, rgamma(3, 1))), "`transpose = TRUE`")
})

test_that("weights are vectors or columns", {
  x <- c(0.5, 1.5)
  result <- crv_wasserstein(x, x, weights = c(9, 1), other_weights = c(1, 9), plan = TRUE, potentials = TRUE)
  expect_equal(result$cost, 0.8)
  expect_equal(sum(result$plan[, "mass"] * (x[result$plan[, "from"]] - x[result$plan[, "to"]])^2), 0.8)
  expect_equal(sum(result$potentials[, "potential"] * c(0.9, 0.1, 0.1, 0.9)), 0.8)
  expect_output(print(result), "matrix of 3 rows")
  expect_equal(crv_wasserstein(data.frame(x), x, weights = c(9, 1))$cost, 0.4)
  expect_equal(crv_wasserstein(x, x, other_weights = c(9, 1))$cost, 0.4)
  expect_equal(crv_wasserstein(cbind(x, w = c(9, 1)), cbind(w = c(1, 9), x), weights = "w")$cost, 0.8)
  expect_error(crv_wasserstein(x, x, weights = 1:3), "as many numbers")
})

test_that("atoms give the index", {
  estimate <- crv_index(atoms = crv_simulate(model, 2000, atoms = TRUE, jumps = 30, seed = 1))
  expect_lt(estimate$lower, crv_index(model)$index)
  expect_gt(estimate$upper, crv_index(model)$index)
})

test_that("the seed comes from R's generator, but a verdict keeps 1", {
  set.seed(1)
  first <- crv_simulate("gamma:mass=2", 2e4)
  expect_equal(var(c(first + crv_simulate("gamma:mass=3", 2e4))), 5, tolerance = 0.1)
  expect_identical(crv_simulate("gamma:mass=2", 2e4, seed = attr(first, "seed")), first)
  set.seed(1)
  expect_identical(crv_simulate("gamma:mass=2", 2e4), first)
  expect_identical(class(first), c("matrix", "array"))
  expect_equal(crv_check("gamma:mass=2", first[1:100, ])$seed, 1)
})

test_that("a large truncation error warns, and too many atoms are refused", {
  expect_warning(
    crv_simulate("gengamma:sigma=0.5,mass=5", atoms = TRUE, jumps = 100, quiet = TRUE),
    class = "crv_truncation_warning"
  )
  # Jumps below 1 carry the share 1 - 2/e of a gamma variable's variance.
  draws <- crv_simulate("gamma", 10, threshold = 1, remainder = "mean")
  expect_equal(attr(draws, "truncation_error"), sqrt(1 - 2 / exp(1)), tolerance = 0.01)
  expect_error(crv_simulate("gengamma:sigma=0.5,mass=5", 1000, atoms = TRUE), "tolerance", class = "crv_error")
})
