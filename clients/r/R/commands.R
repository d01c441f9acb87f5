# One function for each command. Further arguments are the command's flags.

crv_simulate <- function(model, draws = NULL, ..., seed = NULL, quiet = NULL) {
  seed <- seed %or% sample.int(seed_count, 1)
  options <- list(draws = draws, seed = seed, ...)
  with_scratch(function(folder) {
    path <- file.path(folder, "draws.npy")
    notes <- execute(c("simulate", paste0("--out=", path)), list(model), options, folder, quiet)$notes
    rows <- read_npy(path, function(width) draw_names(width, options))
    error <- sub(error_note, "\\2", grep(error_note, notes, value = TRUE))
    attr(rows, "seed") <- seed
    attr(rows, "truncation_error") <- as.double(error)
    for (note in notes[startsWith(notes, "warning:")]) {
      warning(warningCondition(sub("^warning: *", "", note), class = "crv_truncation_warning"))
    }
    rows
  })
}

# R's generator chooses among so many seeds, all of which print in full with 15 digits.
seed_count <- 1e14

error_note <- "^truncation error \\(root mean square\\): (at most )?([^ ]+) .*"

# The names that the command gives the columns in CSV, and that .npy cannot hold.
draw_names <- function(width, options) {
  if (isTRUE(options[["atoms"]])) {
    return(c("draw", "location", paste0("x", seq_len(width - 2))))
  }
  prefixes <- ""
  if (!is.null(options[["sets"]])) {
    prefixes <- paste0("set", seq_along(strsplit(spell(options[["sets"]]), ",")[[1]]), "_")
  } else if (!is.null(options[["path"]])) {
    prefixes <- paste0("t", seq_len(options[["path"]]), "_")
  }
  dim <- width / length(prefixes)
  paste0(rep(prefixes, each = dim), "x", seq_len(dim))
}

# Returns one result, or a data frame for a sweep or a suite. Several orders or indices make a sweep too.
sweep_models <- function(command, models, options) {
  for (key in c("order", "index")) {
    if (length(options[[key]]) > 1) {
      options[["vary"]] <- c(options[["vary"]], options[key])
      options[[key]] <- NULL
    }
  }
  results <- with_scratch(function(folder) records(command, models, options, folder))
  if (length(options[["vary"]]) > 0 || is.null(models[[1]])) new_results(results) else results[[1]]
}

crv_index <- function(model = NULL, ..., vary = NULL, atoms = NULL) {
  if (is.null(atoms)) {
    return(sweep_models("index", list(model), list(vary = vary, ...)))
  }
  with_scratch(function(folder) {
    file <- store(atoms, file.path(folder, "atoms.npy"))$file
    records("index", list(model), list(from = file, vary = vary, ...), folder)[[1]]
  })
}

crv_distance <- function(model, other = NULL, ..., order = NULL, vary = NULL) {
  sweep_models("distance", list(model, other), list(order = order, vary = vary, ...))
}

crv_calibrate <- function(model, other = NULL, ..., index = NULL, vary = NULL) {
  sweep_models("calibrate", list(model, other), list(index = index, vary = vary, ...))
}

crv_run <- function(model = NULL, other = NULL, ..., order = NULL, vary = NULL) {
  sweep_models("run", list(model, other), list(order = order, vary = vary, ...))
}

crv_study <- function(kind = c("truncation", "convergence", "tightness", "prior"), model, ...) {
  kind <- match.arg(kind)
  new_results(with_scratch(function(folder) records(c("study", kind), list(model), list(...), folder)))
}

crv_check <- function(model, draws, ...) {
  with_scratch(function(folder) {
    file <- store(draws, file.path(folder, "draws.npy"))$file
    records("check", list(model, file), list(...), folder)[[1]]
  })
}

expect_law <- function(model, draws, ...) {
  result <- crv_check(model, draws, ...)
  headline <- sprintf("The draws do not pass as %s: the verdict is %s.", model, result$verdict)
  testthat::expect(result$verdict == "pass", c(headline, format(result)))
  invisible(result)
}

crv_wasserstein <- function(x, y, ..., weights = NULL, other_weights = NULL, plan = FALSE, potentials = FALSE) {
  columns <- list(plan = c("from", "to", "mass"), potentials = c("sample", "row", "potential"))[c(plan, potentials)]
  with_scratch(function(folder) {
    first <- store(x, file.path(folder, "x.npy"), if (is.numeric(weights)) weights)
    second <- store(y, file.path(folder, "y.npy"), if (is.numeric(other_weights)) other_weights)
    outputs <- as.list(file.path(folder, sprintf("%s.npy", names(columns))))
    names(outputs) <- names(columns)
    options <- list(
      weights = first$weights %or% weights,
      other_weights = second$weights %or% other_weights %or% if (is.numeric(weights)) "none",
      ...
    )
    result <- records("wasserstein", list(first$file, second$file), c(options, outputs), folder)[[1]]
    for (name in names(outputs)) {
      result[[name]] <- read_npy(outputs[[name]], function(width) columns[[name]])
    }
    result
  })
}
