# Passes samples to and from the command as .npy files, which keep every bit.

npy_magic <- c(as.raw(0x93), charToRaw("NUMPY"))

# Writes a sample to path, unless it is already a file. Returns the file to read,
# and the column that holds the weights if they were given.
store <- function(sample, path, weights = NULL) {
  if (is_text(sample)) {
    if (!is.null(weights)) refuse("the weights of a file must be one of its columns")
    return(list(file = path.expand(sample)))
  }
  table <- tabulate_sample(sample)
  if (is.null(weights)) {
    write_npy(table, path)
    return(list(file = path))
  }
  if (!is.numeric(weights) || length(weights) != nrow(table)) {
    refuse(nrow(table), " rows need as many numbers for weights, not ", length(weights))
  }
  table <- if (is.null(colnames(table))) unname(cbind(table, weights)) else cbind(table, "(weights)" = weights)
  write_npy(table, path)
  list(file = path, weights = colnames(table)[ncol(table)] %or% ncol(table))
}

# Returns a sample as a matrix. A data frame's columns of text, factors and dates are left out.
tabulate_sample <- function(sample) {
  if (is.data.frame(sample)) {
    numbers <- Filter(is.numeric, as.list(sample))
    if (length(numbers) == 0) refuse("the sample has no column of numbers")
    sample <- as.matrix(data.frame(numbers, check.names = FALSE))
  }
  if (!is.numeric(sample) || length(dim(sample)) > 2) {
    refuse("a sample must be a numeric vector or matrix, a data frame, or the name of a file")
  }
  if (is.matrix(sample)) unclass(sample) else matrix(sample)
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
  dimnames(values) <- list(NULL, column_names(shape[2]))
  values
}
