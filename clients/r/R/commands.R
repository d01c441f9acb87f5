# One function for each command. Further arguments are the command's flags.

crv_simulate <- function(model, draws = NULL, ..., given = NULL, cut = NULL, seed = NULL, quiet = NULL) {
  seed <- seed %or% sample.int(seed_count, 1)
  options <- list(draws = draws, given = given, seed = seed, ...)
  options <- c(options, cut_options(cut, options))
  with_scratch(function(folder) {
    path <- file.path(folder, "draws.npy")
    names_path <- file.path(folder, "names.json")
    outputs <- c(paste0("--out=", path), paste0("--names=", names_path))
    notes <- execute("simulate", list(model), options, folder, quiet, outputs)$notes
    rows <- read_npy(path, unlist(jsonlite::read_json(names_path)))
    error <- sub(error_note, "\\2", grep(error_note, notes, value = TRUE))
    attr(rows, "seed") <- seed
    attr(rows, "truncation_error") <- as.double(error)
    for (note in notes[startsWith(notes, "warning:")]) {
      warning(warningCondition(in_r_terms(sub("^warning: *", "", note)), class = "crv_truncation_warning"))
    }
    rows
  })
}

# Returns the advice in a row of a truncation study as options. The call's own must not contradict it.
cut_options <- function(cut, options) {
  if (is.null(cut)) {
    return(NULL)
  }
  advice <- if (is.list(cut)) cut[["flags"]]
  if (!is_text(advice) || !startsWith(advice, "--")) {
    refuse("`cut` must be one row of a truncation study that has advice in its column `flags`")
  }
  flags <- strsplit(strsplit(advice, " (?=--)", perl = TRUE)[[1]], " ")
  advised <- lapply(flags, function(words) if (length(words) > 1) words[2] else TRUE)
  names(advised) <- argument_name(vapply(flags, `[`, "", 1))
  if (!is.null(advised[["sticks"]])) advised$atoms <- TRUE # sticks come in no other form
  for (key in intersect(names(advised), names(Filter(Negate(is.null), options)))) {
    if (!identical(options[[key]], advised[[key]])) refuse("`cut` sets `", key, "`: give only one of them")
  }
  advised
}

# R's generator chooses among so many seeds, all of which print in full with 15 digits.
seed_count <- 1e14

error_note <- "^truncation error \\(root mean square\\): (at most )?([^ ]+) .*"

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

crv_predict <- function(model, given = NULL, ..., observations = NULL, vary = NULL) {
  if (is.null(given) && is.null(observations)) refuse("give a table of counts as `given`, or `observations`")
  sweep_models("predict", list(model), list(given = given, observations = observations, vary = vary, ...))
}

crv_study <- function(kind = c("truncation", "convergence", "tightness", "prior", "borrowing"), model, ...) {
  kind <- match.arg(kind)
  models <- if (kind == "borrowing" && (is.character(model) || is.list(model))) as.list(model) else list(model)
  new_results(with_scratch(function(folder) records(c("study", kind), models, list(...), folder)))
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
      result[[name]] <- read_npy(outputs[[name]], columns[[name]])
    }
    result
  })
}
