# Passes a table of counts to the command as a file, with the names of its species and groups.

# Returns the options with a file in place of `given`. The flags for reading it start with prefix.
store_given <- function(options, folder, prefix = "") {
  given <- options[["given"]]
  if (is.null(given) || is_text(given)) {
    return(options)
  }
  key <- function(name) paste0(prefix, name)
  if (!is.data.frame(given)) given <- count_matrix(given, turn = is.null(options[[key("transpose")]]))
  if (any(dim(given) == 0)) refuse("`given` has no counts")
  options$given <- file.path(folder, "counts")
  if (is.null(dimnames(given))) {
    write_npy(given, options$given)
    return(options)
  }
  frame <- count_frame(given)
  known <- known_layout(given, frame, options[[key("transpose")]], options[[key("long")]])
  for (name in names(known)) options[[key(name)]] <- options[[key(name)]] %or% known[[name]]
  if (if (is.matrix(given)) !is.null(rownames(given)) else .row_names_info(given) > 0) {
    frame <- list2DF(c(structure(list(rownames(given)), names = row_heading(given)), frame))
    options[[key("columns")]] <- after_row_names(options[[key("columns")]])
  }
  write_csv(frame, options$given, quote_all = TRUE)
  options
}

row_heading <- function(given) names(dimnames(given))[1] %or% ""

# Returns options for what R knows of a table, so that the command need not guess it. Numbers alone, with
# names for their rows, are a wide table with no column to leave out. Two doubts are left to the command:
# fewer species than groups, and a group that is the sum of the others.
known_layout <- function(given, frame, transpose, long) {
  named_rows <- is.character(if (is.matrix(given)) rownames(given) else attr(given, "row.names"))
  if (isTRUE(long) || !(named_rows || is.matrix(given)) || !all(vapply(frame, is.numeric, NA))) {
    return(list(header = TRUE))
  }
  counts <- matrix(as.double(unlist(frame, use.names = FALSE)), nrow(frame))
  if (isTRUE(transpose)) counts <- t(counts)
  totals <- ncol(counts) > 2 && any(colSums(2 * counts != rowSums(counts), na.rm = TRUE) == 0)
  list(
    header = TRUE, long = FALSE,
    transpose = if (!nzchar(row_heading(given)) && nrow(counts) >= ncol(counts)) FALSE,
    columns = if (named_rows && !totals) paste0("1:", ncol(counts))
  )
}

# Returns a matrix, table or vector as a plain matrix. A table whose columns are called species is turned.
count_matrix <- function(given, turn) {
  given <- plain_numbers(given)
  if (!is.numeric(given) || length(dim(given)) > 2) {
    refuse("`given` must be a data frame, a numeric matrix, a table of species by groups, or the name of a file")
  }
  given <- as.matrix(unclass(given))
  if (turn && identical(tolower(names(dimnames(given))[2]), "species")) t(given) else given
}

count_frame <- function(given) {
  if (is.matrix(given)) {
    columns <- lapply(seq_len(ncol(given)), function(j) unname(given[, j]))
    return(list2DF(structure(columns, names = colnames(given) %or% paste0("x", seq_along(columns)))))
  }
  if (!all(vapply(given, function(x) is.atomic(x) && length(x) == nrow(given), NA))) {
    refuse("a column of `given` holds a list or a matrix")
  }
  list2DF(lapply(as.list(given), plain_numbers))
}

# Positions do not count the row names, which are the file's first column.
after_row_names <- function(columns) {
  if (is.null(columns)) {
    return(NULL)
  }
  words <- strsplit(spell(columns), ",", fixed = TRUE)[[1]]
  positions <- grepl("^[1-9][0-9]*(:[0-9]+)?$", words)
  words[positions] <- vapply(strsplit(words[positions], ":"), function(ends) spell(as.double(ends) + 1, ":"), "")
  words
}
