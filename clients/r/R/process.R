# Turns arguments into flags, and runs the command.

# Exit statuses that come with a result: done or pass, fail, inconclusive.
result_statuses <- c(0L, 1L, 3L)

# Milliseconds after which a call is slow enough for the command's notes to be shown.
patience <- 1000

# processx takes over SIGCHLD, which package parallel needs to reap its workers. It
# passes the signal on if this variable is set when it loads.
.onLoad <- function(libname, pkgname) {
  Sys.setenv(PROCESSX_NOTIFY_OLD_SIGCHLD = "true")
}

# Bytes in one word of a command line. Linux takes 2^17, less the flag's name.
longest_word <- 130000

`%or%` <- function(value, fallback) if (is.null(value)) fallback else value

crv_program <- function() {
  given <- Sys.getenv("CRVSIM_VALIDATE")
  name <- if (.Platform$OS.type == "windows") "validate.exe" else "validate"
  if (nzchar(given)) given else file.path(getNamespaceInfo("crvsim", "path"), "bin", name)
}

# Writes a flag's value, with every digit of a number.
spell <- function(value, separator = ",") {
  value <- plain_numbers(value)
  if (is.list(value)) {
    value <- vapply(value, spell, "", separator = ":")
  } else if (is.logical(value)) {
    value <- tolower(value)
  } else if (is.numeric(value)) {
    short <- sprintf("%.15g", as.double(value))
    value <- ifelse(as.double(short) == value & abs(value) < 1e15, short, sprintf("%.20g", as.double(value)))
  }
  paste(value, collapse = separator)
}

flag <- function(key, value) {
  if (key %in% own_flags) {
    refuse("`", key, "` does not apply: the result is returned")
  }
  if (is.data.frame(value) || sum(dim(value) > 1) > 1 || !(is.atomic(value) || is.list(value))) {
    refuse("`", key, "` cannot be a ", class(value)[1])
  }
  if (length(unlist(value)) > longest_word / 2) refuse_long(key, value)
  if (anyNA(value, recursive = TRUE)) refuse("`", key, "` is NA")
  word <- flag_word(key, value)
  if (any(nchar(word, "bytes") > longest_word)) refuse_long(key, value)
  word
}

refuse_long <- function(key, value) refuse("`", key, "` is too long: it has ", length(unlist(value)), " values")

flag_word <- function(key, value) {
  if (key == "vary") {
    if (length(value) > 0 && (!is.list(value) || is.null(names(value)))) {
      refuse("`vary` must be a named list, such as list(z = c(0, 0.5, 1))")
    }
    return(sprintf("--vary=%s=%s", names(value), vapply(value, spell, "")))
  }
  text <- spell(value, if (key == "set") ":" else ",")
  if (endsWith(key, "header") && is.logical(value)) {
    text <- if (value) "yes" else "no"
  }
  if (key %in% c("plot", "suite", "given")) {
    if (!is_text(value)) refuse("`", key, "` must be the name of a file")
    text <- path.expand(text)
  }
  paste0(if (nchar(key) == 1) "-" else "--", chartr("_.", "--", key), "=", text)
}

# Returns the words of a command line. Options and arguments that are NULL are left out.
command_line <- function(command, arguments, options) {
  options <- Filter(Negate(is.null), options)
  arguments <- Filter(Negate(is.null), arguments)
  if (sum(nzchar(names(options))) < length(options)) {
    refuse("an argument has no name: give it that of its flag, as in seed = 2")
  }
  if (!all(vapply(arguments, is_text, NA))) {
    refuse("a model must be a crv_model() or one string, such as \"additive:d=3,z=0.5\"; `vary` sweeps a parameter")
  }
  if (any(nchar(unlist(arguments), "bytes") > longest_word)) refuse("the model's string is too long")
  c(command, unlist(Map(flag, names(options), options), use.names = FALSE), "--", unlist(arguments))
}

is_text <- function(x) is.character(x) && length(x) == 1 && !is.na(x)

# Evaluates an expression while numbers have a decimal point, since sprintf and jsonlite follow the locale.
with_decimal_point <- function(expression) {
  locale <- Sys.getlocale("LC_NUMERIC")
  on.exit(suppressWarnings(Sys.setlocale("LC_NUMERIC", locale))) # R warns of any locale but C
  Sys.setlocale("LC_NUMERIC", "C")
  expression
}

# Calls work with a new folder, which is removed however work ends.
with_scratch <- function(work) {
  folder <- tempfile("crvsim-", tempdir(check = TRUE))
  on.exit(unlink(folder, recursive = TRUE))
  dir.create(folder)
  with_decimal_point(work(folder))
}

# Runs the command, with no shell, and returns the lines of its output and of its notes.
# The notes become messages if quiet is FALSE, or if it is NULL and the command takes long.
execute <- function(command, arguments, options, folder, quiet = options[["quiet"]], flags = NULL) {
  output <- file.path(folder, "output")
  notes <- file.path(folder, "notes")
  # A check's own flags for reading are those of its sample.
  options <- store_given(options, folder, if (command[1] == "check") "given_" else "")
  words <- command_line(c(command, flags), arguments, options)
  child <- processx::process$new(
    crv_program(), words,
    stdout = output, stderr = notes, poll_connection = FALSE,
    env = c("current", CRVSIM_END_WITH_PARENT = "1", CRVSIM_SCRATCH = folder)
  )
  on.exit(end_child(child))
  shown <- 0
  repeat {
    child$wait(patience)
    status <- child$get_exit_status()
    lines <- read_lines(notes, folder)
    failure <- cumsum(startsWith(lines, "validate: ")) > 0
    if (!(quiet %or% !is.null(status))) {
      for (line in lines[!failure & seq_along(lines) > shown]) message(in_r_terms(line))
      shown <- length(lines)
    }
    if (!is.null(status)) break
  }
  if (!status %in% result_statuses) {
    lines <- if (any(failure)) lines[failure] else c(paste("validate ended with status", status), lines)
    refuse_command(sub("^validate: ", "", paste(lines, collapse = "\n")), command)
  }
  list(output = read_lines(output, folder), notes = lines)
}

# Ends the child, after a moment in which to remove its unfinished files.
end_child <- function(child) {
  if (child$is_alive()) {
    child$signal(tools::SIGTERM)
    child$wait(patience)
    child$kill()
  }
}

# Reads the command's text, less the name of the temporary folder, which JSON may have escaped.
read_lines <- function(path, folder) {
  text <- rawToChar(readBin(path, raw(), file.size(path))) # readLines is slow on a long line
  for (spelling in unique(c(folder, gsub("\\", "\\\\", folder, fixed = TRUE)))) {
    text <- gsub(paste0(enc2utf8(spelling), "/"), "", text, fixed = TRUE, useBytes = TRUE)
  }
  lines <- strsplit(text, "\n", fixed = TRUE, useBytes = TRUE)[[1]]
  Encoding(lines) <- "UTF-8"
  lines
}

# Runs a command, and returns a result for each line of its JSON.
records <- function(command, arguments, options, folder) {
  lines <- execute(command, arguments, options, folder, flags = "--format=json")$output
  Map(new_result, jsonlite::parse_json(paste0("[", paste(lines, collapse = ","), "]")), lines)
}
