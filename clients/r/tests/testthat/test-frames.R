points <- cbind(c(0.5, 3.5, 2.25), c(1.25, 0.125, 7.5))

test_that("frames as programs save them are their points", {
  frames <- list(
    read.csv(text = "x,y\r\n0.5,1.25\r\n3.5,0.125\r\n2.25,7.5"),
    read.csv(text = "x;y\n0,5;1,25\n3,5;0,125\n2,25;7,5", sep = ";"),
    read.csv(text = ",x,y\na,0.5,1.25\nb,3.5,0.125\nc,2.25,7.5", row.names = 1),
    read.csv(text = "lp__,x,y\n# Adaptation terminated\n-1.5,0.5,1.25\n-2,3.5,0.125\n-3,2.25,7.5", comment.char = "#"),
    data.frame(x = factor(points[, 1]), site = c("a, \"b\"", "c", NA), y = points[, 2]),
    data.frame(site = "a", x = I(points)),
    data.frame(points, row.names = c("1", "1.1", "3"))
  )
  for (frame in frames) expect_equal(crv_wasserstein(frame, points)$distance, 0)
})

test_that("a bad cell gives the error of the file", {
  file <- tempfile(fileext = ".csv")
  on.exit(unlink(file))
  error_of <- function(sample) sub("^.*?csv: ", "", tryCatch(crv_wasserstein(sample, 0), crv_error = conditionMessage))
  for (cell in c("?", "oops", "12%", "#DIV/0!")) {
    writeLines(c("x,y", "0.5,1.25", paste0("3.5,", cell), "2.25,7.5"), file)
    expect_match(error_of(file), "^row 2")
    expect_identical(error_of(read.csv(file, stringsAsFactors = TRUE)), error_of(file))
  }
})

test_that("a row named as a total is no point", {
  frame <- data.frame(rbind(points, c(6.3, 8.9)), row.names = c("a", "b", "c", "Total"))
  expect_error(crv_wasserstein(frame, points), "`footer`")
})

test_that("numbers go as binary, and text keeps every digit", {
  frame <- data.frame(x = sqrt(c(2, 7, 3)), y = exp(c(-40, 2, 1)))
  result <- crv_wasserstein(frame, cbind(frame, site = "a"), other_weights = c(1, 1, 1))
  expect_identical(c(result$file, result$other_file), c("x.npy", "y.csv"))
  expect_true(result$distance == 0)
})

test_that("an integer64 is its value", {
  skip_if_not_installed("bit64")
  x <- c(3e9, -5, 7)
  long <- bit64::as.integer64(x)
  for (form in list(long, data.frame(long), data.frame(long, site = "a"))) {
    expect_equal(crv_wasserstein(form, x)$distance, 0)
  }
  expect_equal(crv_wasserstein(c(0, 1), 0, weights = bit64::as.integer64(c(1, 3)))$cost, 0.75)
  expect_identical(nrow(crv_simulate("gamma", long[3])), 7L)
})

test_that("a decimal comma in the locale changes no number", {
  expected <- crv_index("additive", vary = list(z = 0.5))$index
  on.exit(Sys.setlocale("LC_NUMERIC", "C"))
  skip_if(suppressWarnings(Sys.setlocale("LC_NUMERIC", "de_DE")) == "", "no German locale")
  index <- crv_index("additive", vary = list(z = 0.5))$index
  distance <- crv_wasserstein(data.frame(x = 0.25, site = "a"), 1)$distance
  expect_identical(Sys.getlocale("LC_NUMERIC"), "de_DE")
  Sys.setlocale("LC_NUMERIC", "C")
  expect_identical(c(index, distance), c(expected, 0.75))
})
