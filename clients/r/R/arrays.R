# Passes samples to and from the command as .npy files, or as CSV if they hold more than numbers.
# Both keep every bit.

npy_magic <- c(as.raw(0x93), charToRaw("NUMPY"))

# Writes a sample to path, unless it is already a file. Returns the file to read,
# and the column that holds the weights if they were given.
store <- function(sample, path, weights = NULL) {
  if (is_text(sample)) {
    if (!is.null(weights)) refuse("the weights of a file must be one of its columns")
    return(list(file = path.expand(sample)))
  }
  table <- tabulate_sample(sample)
  column <- NULL
  if (!is.null(weights)) {
    if (!is.numeric(weights) || length(weights) != nrow(table)) {
      refuse(nrow(table), " rows need as many numbers for weights, not ", length(weights))
    }
    named <- !is.null(colnames(table))
    table <- cbind(table, "(weights)" = as.vector(plain_numbers(weights)))
    if (!named) table <- unname(table)
    column <- if (named) "(weights)" else ncol(table)
  }
  if (is.data.frame(table)) {
    path <- sub("npy$", "csv", path)
    write_csv(table, path)
  } else {
    write_npy(table, path)
  }
  list(file = path, weights = column)
}

# An integer64 keeps its bits in a double, and only the methods of bit64 know its value.
plain_numbers <- function(values) {
  if (!inherits(values, "integer64")) {
    return(values)
  }
  loadNamespace("bit64")
  structure(as.double(values), dim = dim(values), dimnames = dimnames(values))
}

# Returns a sample as a matrix if it holds only numbers, and otherwise as a data frame with all its columns.
tabulate_sample <- function(sample) {
  if (is.data.frame(sample)) {
    if (length(sample) == 0) refuse("the sample has no columns")
    columns <- lapply(as.list(sample), plain_numbers)
    # Row names come last, and so move no position. The command takes no name that ends in __ for a coordinate.
    if (is.character(attr(sample, "row.names"))) columns$row_name__ <- row.names(sample)
    # data.frame() spreads a matrix over several columns, but must not spread a list.
    columns <- lapply(columns, function(x) if (is.list(x) && is.null(dim(x))) as.character(x) else x)
    columns <- lapply(columns, function(x) if (inherits(x, "AsIs")) unclass(x) else x)
    sample <- data.frame(columns, check.names = FALSE, fix.empty.names = FALSE)
    if (!all(vapply(sample, is.numeric, NA))) {
      return(sample)
    }
    sample <- as.matrix(sample)
  }
  sample <- plain_numbers(sample)
  if (!is.numeric(sample) || length(dim(sample)) > 2) {
    refuse("a sample must be a numeric vector or matrix, a data frame, or the name of a file")
  }
  if (is.matrix(sample)) unclass(sample) else matrix(sample)
}

# write.csv would keep 15 digits. The quotes mark the names as a header, even if they are numbers.
write_csv <- function(frame, path, quote_all = FALSE) {
  quoted <- function(text) paste0("\"", gsub("\"", "\"\"", enc2utf8(text), fixed = TRUE), "\"", recycle0 = TRUE)
  cells <- lapply(frame, function(x) {
    if (is.numeric(x)) {
      values <- unique(x) # counts repeat
      text <- sprintf("%.17g", as.double(values))
      # In a table of counts a fraction is a name, such as the dose 0.1, and must read as it was typed.
      fractions <- if (quote_all) which(values != round(values))
      text[fractions] <- vapply(values[fractions], spell, "")
      return(text[match(x, values)])
    }
    text <- as.character(x)
    special <- !is.na(text) & (if (quote_all) TRUE else grepl("[^[:alnum:].+-]", text))
    replace(enc2utf8(text), special, quoted(text[special]))
  })
  rows <- do.call(paste, c(unname(cells), sep = ","))
  writeLines(c(paste(quoted(names(frame)), collapse = ","), rows), path, useBytes = TRUE)
}

# A matrix with column names becomes an array of records, which carries them.
write_npy <- function(table, path) {
  if (is.null(colnames(table))) {
    header <- sprintf("{'descr': '<f8', 'fortran_order': False, 'shape': (%d, %d), }\n", nrow(table), ncol(table))
  } else {
    names <- gsub("(['\\\\])", "\\\\\\1", gsub("[[:cntrl:]]", " ", enc2utf8(colnames(table))))
    fields <- paste0("('", names, "', '<f8')", collapse = ", ")
    header <- paste0("{'descr': [", fields, "], 'fortran_order': False, 'shape': (", nrow(table), ",), }\n")
  }
  header <- charToRaw(header)
  connection <- file(path, "wb")
  on.exit(close(connection))
  writeBin(c(npy_magic, as.raw(c(3, 0)), writeBin(length(header), raw(), endian = "little"), header), connection)
  # R copies what it writes three times, so blocks that stay in the cache take half as long.
  step <- ceiling(2^15 / max(1, ncol(table)))
  for (first in seq(1, by = step, length.out = ceiling(nrow(table) / step))) {
    block <- table[first:min(first + step - 1, nrow(table)), , drop = FALSE]
    writeBin(as.double(t(block)), connection, endian = "little")
  }
}

# Reads a matrix as the command writes it: version 1, float64, a row at a time.
read_npy <- function(path, column_names) {
  connection <- file(path, "rb")
  on.exit(close(connection))
  readBin(connection, raw(), length(npy_magic) + 2)
  header_length <- readBin(connection, integer(), size = 2, signed = FALSE, endian = "little")
  header <- rawToChar(readBin(connection, raw(), header_length))
  shape <- as.double(regmatches(header, regexec("\\(([0-9]+), ([0-9]+)\\)", header))[[1]][-1])
  values <- readBin(connection, double(), prod(shape), endian = "little")
  dim(values) <- if (shape[2] == 1) shape else rev(shape)
  if (shape[2] > 1) values <- t(values)
  dimnames(values) <- list(NULL, column_names)
  values
}
