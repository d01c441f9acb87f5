test_that("a model is its string", {
  a <- 2
  expect_output(print(crv_model("gamma", mass = ~ gamma(a, 1 / 4))), "^gamma:mass~gamma\\(2,0.25\\)$")
  expect_identical(crv_model("gamma", mass = "~gamma(2,1)"), crv_model("gamma", mass = ~ gamma(2, 1)))
  both <- crv_model("gamma", on = 1:2, scale = c(1, 0.5)) + crv_model("beta", c = "max(1,2)", on = 2:3) + "gamma:on=1"
  expect_identical(as.character(both), "gamma:on=1+2,scale=1+0.5;beta:c=max(1,2),on=2+3;gamma:on=1")
  expect_identical(ncol(crv_simulate(both, 1)), 3L)
  expect_identical(crv_index(crv_model("blocks", sizes = c(2, 3)))$index, crv_index("blocks:sizes=2+3")$index)
})

test_that("a value adds no key or term", {
  for (value in list("1,rate=2", "1;beta", "(1", "1),rate=(2", "", NA, list(1), ~ gamma("1),rate=(2", 1))) {
    expect_error(crv_model("gamma", mass = value), "`mass`", class = "crv_error")
  }
  expect_error(crv_model("gamma;beta"), "one name")
  expect_error(crv_model("gamma", "rate=2,mass" = 1), "plain name")
  expect_error(crv_model("gamma", 1), "plain name")
  expect_error(crv_model("gamma") + 1, "can be added")
})

test_that("a study's advice is a cut", {
  rows <- crv_study("truncation", "gamma", observations = 100, draws = 500)
  advice <- subset(rows, !is.na(tolerance) & remainder == "drop")
  for (method in c("largest", "sticks")) {
    row <- advice[advice$method == method, ]
    atoms <- crv_simulate("gamma", 10, cut = row, atoms = TRUE)
    expect_equal(nrow(atoms), 10 * row$jumps)
  }
  expect_identical(dim(crv_simulate("gamma", 10, cut = row)), dim(atoms))
  expect_error(crv_simulate("gamma", cut = row, sticks = 3), "`cut` sets `sticks`")
  expect_error(crv_simulate("gamma", cut = advice), "one row")
})

test_that("a matrix of sticks is checked", {
  set.seed(1)
  weights <- t(replicate(5000, -diff(cumprod(c(1, rbeta(50, 2, 1))))))
  expect_law("dirichlet:mass=2", weights, wide = TRUE, sticks = 50, normalize = TRUE)
  expect_failure(expect_law("dirichlet:mass=3", weights, wide = TRUE, sticks = 50, normalize = TRUE))
})

test_that("errors speak of arguments", {
  expect_error(crv_simulate("gamma", diag(2)), "`draws` cannot be a matrix")
  expect_error(crv_simulate("gamma", jumps = seq(0.5, 1e6)), "`jumps` is too long")
  expect_error(crv_simulate("gamma", jumps = seq(0.5, 5e4)), "`jumps` is too long")
  expect_error(crv_simulate("gamma", jumps = 1:100), "^`jumps` cannot be .{40,50}: give a whole number")
  expect_error(crv_simulate("gamma", atoms = 3), "give TRUE or FALSE")
  expect_error(crv_run(suite = 1:3), "name of a file")
  expect_identical(
    in_r_terms("\"a --b\" needs -n, --header yes or --given-long=false"),
    "\"a --b\" needs `draws`, `header = TRUE` or `given_long = FALSE`"
  )
})
