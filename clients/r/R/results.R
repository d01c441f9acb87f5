# Results as lists and data frames, and how they print.

# Keys that say where a result came from, and are not printed.
provenance <- c("format", "version", "kind", "seed", "command", "job", "case", "cases", "shard", "replay")

# Keys whose text is the user's, and so may be "Inf" without being infinite.
text_keys <- c("name", "file", "other_file", "columns", "other_columns", "weights", "other_weights")

new_result <- function(object) {
  kind <- paste0("crv_", chartr(" ", "_", object$kind))
  structure(from_json(object), class = c(kind, "crv_result"))
}

# A null becomes NA, a list of objects a data frame, and any other list a vector.
from_json <- function(value, key = "") {
  if (is.null(value)) {
    NA_real_
  } else if (is.character(value) && value %in% c("Inf", "-Inf") && !key %in% text_keys) {
    as.double(value)
  } else if (!is.list(value)) {
    value
  } else if (!is.null(names(value))) {
    Map(from_json, value, names(value))
  } else if (length(value) > 0 && is.list(value[[1]])) {
    bind_rows(lapply(value, from_json))
  } else {
    unlist(lapply(value, from_json, key)) %or% character()
  }
}

# Makes a data frame of named lists. A key that holds more than one value becomes a column of lists.
bind_rows <- function(rows) {
  keys <- unique(unlist(lapply(rows, names)))
  columns <- lapply(keys, function(key) {
    cells <- lapply(rows, function(row) row[[key]] %or% NA)
    plain <- !key %in% c("findings", "columns") && all(lengths(cells) == 1) && all(vapply(cells, is.atomic, NA))
    if (plain) unlist(cells) else cells
  })
  names(columns) <- keys
  list2DF(columns)
}

# Makes a data frame of results, with the keys that a sweep varied first.
new_results <- function(results) {
  rows <- lapply(results, function(result) {
    c(result$vary, unclass(result)[setdiff(names(result), c("vary", names(result$vary)))])
  })
  structure(bind_rows(rows), class = c("crv_results", "data.frame"))
}

# Unlike a list's, this takes no prefix for a name: a missing `cost` must not give `cost_error`.
`$.crv_result` <- function(x, name) .subset2(x, name)

as.data.frame.crv_result <- function(x, ...) as.data.frame(new_results(list(x)))

# Returns the lines that show a value; none if it is absent.
describe <- function(value, digits) {
  if (is.data.frame(value)) {
    return(format_table(value, digits))
  }
  if (is.matrix(value)) {
    return(sprintf("matrix of %d rows: %s", nrow(value), toString(colnames(value))))
  }
  value <- value[!is.na(value)]
  text <- trimws(paste(names(value), vapply(value, format, "", digits = digits)))
  if (is.list(value) || !any(grepl(" ", text, fixed = TRUE))) text <- toString(text, width = 300)
  strwrap(text[nzchar(text)], width = max(40, getOption("width") - 20))
}

format_table <- function(frame, digits) {
  columns <- Map(function(column, name) {
    format(c(name, ifelse(is.na(column), "", vapply(column, format, "", digits = min(digits, 6)))))
  }, frame, names(frame))
  trimws(do.call(paste, c(unname(columns), sep = "  ")), "right")
}

format.crv_result <- function(x, digits = getOption("digits"), ...) {
  shown <- Filter(length, lapply(unclass(x)[setdiff(names(x), provenance)], describe, digits))
  labels <- unlist(Map(function(key, lines) c(key, character(length(lines) - 1)), names(shown), shown))
  c(paste0("<", class(x)[1], ">"), paste(" ", format(labels), "", unlist(shown)))
}

print.crv_result <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

# What all rows share stands above the table. Lists, and models that only repeat a varied key, are left out.
print.crv_results <- function(x, ...) {
  frame <- as.data.frame(x)
  frame <- frame[!names(frame) %in% provenance & !vapply(frame, is.list, NA)]
  shared <- vapply(frame, function(column) length(column) > 1 && length(unique(column)) == 1, NA)
  for (key in names(frame)[shared]) {
    if (!is.na(frame[[key]][1])) writeLines(paste0(key, ": ", format(frame[[key]][1])))
  }
  repeated <- names(frame) %in% c("model", "other") & "replay" %in% names(x)
  print(frame[!shared & !repeated], ...)
  invisible(x)
}
