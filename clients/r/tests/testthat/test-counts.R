trees <- cbind(north = c(oak = 12, ash = 5, elm = 0, yew = 1, fir = 1), south = c(3, 0, 7, 1, 0))
prior <- crv_model("hierarchical", alpha = 2, mass = 3)

test_that("independent Dirichlet processes predict by their urns", {
  own <- trees * cbind(c(1, 1, 0, 1, 1), c(0, 0, 1, 0, 0))
  chances <- as.data.frame(crv_predict(crv_model("independent", mass = 2), given = own))
  urns <- sweep(rbind(own, "(new)" = 2), 2, colSums(own) + 2, "/")
  expect_equal(as.matrix(chances), urns, tolerance = 1e-6)
  forecast <- crv_predict("gamma:mass=2", observations = 10)
  expect_equal(as.data.frame(forecast)$new_species, sum(2 / (2 + 0:9)))
  expect_output(print(forecast), "count_law")
})

test_that("every form of a table gives the same prediction", {
  file <- tempfile(fileext = ".csv")
  on.exit(unlink(file))
  write.csv(trees, file)
  expected <- as.data.frame(crv_predict(prior, file))
  long <- setNames(as.data.frame(as.table(trees)), c("species", "site", "count"))
  seen <- long[rep(seq_len(nrow(long)), long$count), 1:2]
  forms <- list(
    trees, as.data.frame(trees), data.frame(species = rownames(trees), trees, row.names = NULL), long,
    table(seen), xtabs(count ~ site + species, long)
  )
  for (given in forms) expect_identical(as.data.frame(crv_predict(prior, given)), expected)
  expect_equal(as.data.frame(crv_predict(prior, seen))[rownames(expected), ], expected, tolerance = 1e-6)
  expect_identical(as.data.frame(crv_predict(prior, t(trees), transpose = TRUE)), expected)
  expect_identical(unname(crv_predict(prior, unname(trees))$new), unlist(expected["(new)", ], use.names = FALSE))
  expect_identical(crv_predict("gamma", trees, columns = 2)$groups, "south")
  expect_length(crv_predict(prior, cbind(trees, west = 1))$groups, 3)
})

test_that("a doubtful table is refused", {
  expect_error(crv_predict(prior, t(trees)), "`transpose = TRUE`")
  expect_error(crv_check(prior, 1, given = t(trees)), "`given_transpose = TRUE`")
  expect_error(crv_predict(prior, cbind(trees, all = rowSums(trees))), "totals")
  expect_error(crv_predict(prior, replace(trees, 1, NA)), "NA", class = "crv_error")
  expect_error(crv_predict(prior, trees[0, ]), "no counts")
  expect_error(crv_predict(prior, list(1)), "`given` must be")
})

test_that("names survive", {
  for (species in list(c("NA", "#x", "Inf", "a,\"b\"", "\u00e9\n'\\"), c("5", "04", "3", "2", "1"))) {
    for (groups in list(c("site", "id"), c("x2", "x1"), c("2020", "a, b"))) {
      given <- matrix(trees, 5, dimnames = list(species, groups))
      expect_identical(dimnames(crv_predict(prior, given)$chances), dimnames(given))
    }
    expect_identical(colnames(crv_simulate(prior, 1, given = given))[9:10], paste0(species[5], "_", groups))
  }
})

test_that("posterior draws have their names, and the predicted means", {
  draws <- crv_simulate(prior, 5000, given = trees, seed = 1)
  result <- crv_predict(prior, trees)
  expect_lt(abs(mean(draws[, "elm_south"]) - result$chances["elm", "south"]), 0.01)
  expect_true("margin" %in% names(as.data.frame(expect_law(prior, draws, given = trees, thin = "auto"))))
  expect_identical(crv_check("hierarchical:alpha=20,mass=3", draws, given = trees)$verdict, "fail")
  expect_identical(crv_run(prior, given = trees)$verdict, "pass")
  further <- crv_simulate(prior, given = trees, observations = 5)
  expect_identical(colnames(further), c("draw", "species", "north", "south"))
  expect_identical(colnames(crv_simulate("gamma", 1, sets = 100))[100], "set100_x1")
  expect_false(crv_predict(prior, trees, exposure = c(1, 2))$log_evidence == result$log_evidence)
})

test_that("a study's plot is the command's, and follows its rows", {
  files <- tempfile(fileext = c(".svg", ".svg", ".pdf"))
  on.exit(unlink(files))
  families <- list("additive", crv_model("compound"))
  rows <- crv_study("borrowing", families, given = trees, indexes = c(0.2, 0.8), plot = files[1])
  expect_false(any(c("format", "version", "job", "command") %in% names(rows)))
  expect_identical(rows[c(5, 2), ]$case, c(5L, 2L))
  plot(rows, files[2])
  expect_identical(readLines(files[2]), readLines(files[1]))
  plot(subset(rows, family == "additive"), files[2])
  expect_identical(vapply(files[1:2], function(f) any(grepl("compound", readLines(f))), NA), c(TRUE, FALSE),
                   ignore_attr = TRUE)
  grDevices::pdf(files[3])
  plot(rows)
  grDevices::dev.off()
  expect_length(grepRaw("/Subtype /Image", readBin(files[3], raw(), file.size(files[3]))), 1)
  rows$new <- 0
  expect_error(plot(rows), "were changed")
  expect_error(plot(crv_index("additive:z=0.5")), "no plot")
})

test_that("a fraction that names a species reads as it was typed", {
  doses <- data.frame(species = c(0.1, 0.3, 2, 7, 1e5), trees, row.names = NULL)
  expect_identical(crv_predict(prior, doses)$species, c("0.1", "0.3", "2", "7", "100000"))
})

test_that("a plot's title names no temporary folder", {
  file <- tempfile(fileext = ".svg")
  on.exit(unlink(file))
  crv_simulate(prior, 1, given = trees, atoms = TRUE, plot = file)
  expect_no_match(paste(readLines(file, warn = FALSE), collapse = ""), "crvsim-", fixed = TRUE)
})
