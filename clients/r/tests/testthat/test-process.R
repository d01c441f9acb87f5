test_that("an error carries the message, and leaves no file", {
  before <- dir(tempdir(), recursive = TRUE, all.files = TRUE, include.dirs = TRUE)
  expect_error(crv_check("additive:z=2", 1.5), "z.*2", class = "crv_error")
  expect_error(crv_simulate("gamma", tolerence = 1), "no argument `tolerence`: the nearest is `tolerance`")
  expect_error(crv_simulate("gamma", out = "draws.csv"), "`out` does not apply")
  expect_error(crv_simulate("gamma", 10, 2), "has no name")
  expect_error(crv_simulate("gamma", seed = NA), "is NA")
  expect_error(crv_index(c("gamma", "beta")), "one string")
  expect_error(crv_index("additive", vary = 1:2), "named list")
  crv_simulate("gamma")
  expect_identical(dir(tempdir(), recursive = TRUE, all.files = TRUE, include.dirs = TRUE), before)
})

test_that("a model is only text", {
  for (model in c("gamma; touch made", "$(touch made)", "gamma > made", "--out=made", "--help")) {
    expect_error(crv_index(model), class = "crv_error")
  }
  expect_false(file.exists("made"))
})

test_that("an interrupt ends the child, and leaves no file", {
  skip_on_os("windows")
  skip_if_not_installed("ps")
  script <- "
    work <- function() crvsim::crv_simulate('compound:d=3,phi=1', 1e5, jumps = 1e5, workers = 1)
    tryCatch(work(), interrupt = function(e) cat('files left:', length(dir(tempdir())), '\\n'))
    Sys.sleep(60)"
  session <- processx::process$new(
    file.path(R.home("bin"), "Rscript"), c("-e", gsub("\n", ";", trimws(script))),
    stdout = "|", env = c("current", R_TESTS = "", TMPDIR = tempdir())
  )
  on.exit(session$kill_tree())
  # The listing fails if a process ends meanwhile, as those that start R do.
  running <- function() {
    is_command <- function(child) ps::ps_name(child) == basename(crv_program())
    tryCatch(Filter(is_command, ps::ps_children(session$as_ps_handle())), error = function(e) list())
  }
  deadline <- Sys.time() + 60
  while (length(children <- running()) == 0 && session$is_alive() && Sys.time() < deadline) Sys.sleep(0.05)
  Sys.sleep(0.2)
  session$interrupt()
  # The line may come in pieces.
  while (length(said <- session$read_output_lines()) == 0 && Sys.time() < deadline) session$poll_io(100)
  expect_identical(said, "files left: 0 ")
  expect_false(ps::ps_is_running(children[[1]]))
})

test_that("forked workers are still reaped after a call", {
  skip_on_os("windows")
  skip_if_not_installed("ps")
  script <- "
    loadNamespace('crvsim')
    work <- function(i) crvsim::crv_index('additive:z=0.5')$index
    for (round in 1:3) stopifnot(unlist(parallel::mclapply(1:2, work, mc.cores = 2)) == work())
    left <- function() length(ps::ps_children(ps::ps_handle()))
    for (i in 1:100) if (left() > 0) Sys.sleep(0.05)
    cat('children left:', left())"
  session <- processx::run(
    file.path(R.home("bin"), "Rscript"), c("-e", gsub("\n", ";", trimws(script))),
    env = c(Sys.getenv()[!names(Sys.getenv()) %in% c("PROCESSX_NOTIFY_OLD_SIGCHLD", "R_TESTS")])
  )
  expect_match(session$stdout, "children left: 0$")
})
