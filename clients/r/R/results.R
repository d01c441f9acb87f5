# Results as lists and data frames, and how they print.

# Keys that say where a result came from, and are not printed.
provenance <- c("format", "version", "kind", "seed", "command", "job", "case", "cases", "shard", "replay")

# Keys whose text is the user's, and so may be "Inf" without being infinite.
text_keys <- c(
  "name", "file", "other_file", "columns", "other_columns", "weights", "other_weights",
  "given", "group", "groups", "species"
)

# Keys that hold a list, even if it has one value.
list_keys <- c("findings", "columns", "chances")

# A result keeps its line of JSON, from which the command can draw it.
new_result <- function(object, json) {
  kind <- paste0("crv_", chartr(" ", "_", object$kind))
  result <- from_json(object[names(object) != "chances"])
  if (!is.null(object[["groups"]])) {
    chances <- as.double(unlist(object[["chances"]]))
    result$chances <- matrix(chances, ncol = length(result$groups), dimnames = list(result[["species"]], result$groups))
  }
  structure(result, class = c(kind, "crv_result"), json = json)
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
    json_vector(value, key)
  }
}

# Only a null or an infinity needs a look at each value.
json_vector <- function(values, key) {
  flat <- unlist(values)
  plain <- length(flat) == length(values) && (!is.character(flat) || key %in% text_keys)
  (if (plain) flat else unlist(lapply(values, from_json, key))) %or% character()
}

# Makes a data frame of named lists. A key that holds more than one value becomes a column of lists.
bind_rows <- function(rows) {
  keys <- unique(unlist(lapply(rows, names)))
  columns <- lapply(keys, function(key) {
    cells <- lapply(rows, function(row) row[[key]] %or% NA)
    plain <- !key %in% list_keys && all(lengths(cells) == 1) && all(vapply(cells, is.atomic, NA))
    if (plain) unlist(cells) else cells
  })
  names(columns) <- keys
  list2DF(columns)
}

# Makes a data frame of results, with the keys that a sweep varied first. An attribute has their provenance too.
new_results <- function(results) {
  whole <- bind_rows(lapply(results, function(result) {
    c(result$vary, unclass(result)[setdiff(names(result), c("vary", names(result$vary)))], json = attr(result, "json"))
  }))
  structure(whole[!names(whole) %in% c(provenance, "json")], class = c("crv_results", "data.frame"), whole = whole)
}

# Finds the results that the rows came from. It goes by their values, since they may have been filtered or sorted.
whole_rows <- function(x) {
  whole <- attr(x, "whole")
  keys <- intersect(names(x), names(whole))
  if (length(keys) > 0 && identical(as.list(x)[keys], as.list(whole)[keys])) {
    return(whole)
  }
  label <- function(frame) do.call(paste, c(unname(as.list(frame)[keys]), sep = "\r"))
  labels <- label(whole)
  rows <- match(label(x), labels)
  if (length(keys) == 0 || anyNA(rows) || any(labels[rows] %in% labels[duplicated(labels)])) {
    refuse("these rows cannot be traced to the results of one call: they were changed, or have too few columns")
  }
  whole[rows, ]
}

`[.crv_results` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) attr(part, "whole") <- attr(x, "whole")
  part
}

`$.crv_results` <- function(x, name) {
  if (name %in% setdiff(provenance, names(x))) whole_rows(x)[[name]] else .subset2(x, name)
}

as.data.frame.crv_results <- function(x, ...) structure(x, class = "data.frame", whole = NULL)

# Unlike a list's, this takes no prefix for a name: a missing `cost` must not give `cost_error`.
`$.crv_result` <- function(x, name) .subset2(x, name)

# A verdict gives its checks, and any other result one row.
as.data.frame.crv_result <- function(x, ...) {
  if (is.data.frame(x$checks)) x$checks else as.data.frame(new_results(list(x)))
}

# The chances of each group's next observation, with a row for each species and one for a new one.
as.data.frame.crv_predict <- function(x, ...) {
  chances <- rbind(x$chances, x$new)
  rownames(chances) <- make.unique(c(x$species, "(new)"))
  as.data.frame(chances)
}

as.data.frame.crv_forecast <- function(x, ...) {
  data.frame(group = x$groups, observations = x$observations, new_species = x$new_species, count_error = x$count_error)
}

# The most rows of chances that are printed: about a screen.
shown_species <- 30

# Returns the lines that show a value; none if it is absent.
describe <- function(value, digits) {
  if (is.data.frame(value)) {
    return(format_table(value, digits))
  }
  if (is.matrix(value) && nrow(value) == 0) {
    return(character())
  }
  if (!is.null(rownames(value)) && nrow(value) <= shown_species) {
    return(format_table(list2DF(c(list(" " = rownames(value)), as.data.frame(value))), digits))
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

# What all rows share stands above the table. Lists, and models that only repeat other columns, are left out.
print.crv_results <- function(x, ...) {
  frame <- as.data.frame(x)
  frame <- frame[!vapply(frame, is.list, NA)]
  shared <- vapply(frame, function(column) length(column) > 1 && length(unique(column)) == 1, NA)
  for (key in names(frame)[shared]) {
    if (!is.na(frame[[key]][1])) writeLines(paste0(key, ": ", format(frame[[key]][1])))
  }
  repeated <- names(frame) %in% c("model", "other") & any(c("replay", "family") %in% names(attr(x, "whole")))
  print(frame[!shared & !repeated], ...)
  invisible(x)
}
