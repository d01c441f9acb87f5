# Builds a model's string from keywords. The command judges the names and the values.

crv_model <- function(family, ...) {
  if (!is_text(family) || !grepl("^[[:alnum:]-]+$", family)) {
    refuse("`family` must be one name, such as \"additive\"; its parameters are further arguments")
  }
  settings <- Filter(Negate(is.null), list(...))
  keys <- names(settings) %or% character(length(settings))
  if (!all(grepl("^[[:alpha:]][[:alnum:]_]*$", keys))) {
    refuse("each parameter needs a plain name, as in crv_model(\"additive\", z = 0.5)")
  }
  text <- with_decimal_point(paste(unlist(Map(setting, keys, settings)), collapse = ","))
  new_model(paste0(family, if (nzchar(text)) ":", text))
}

new_model <- function(text) structure(text, class = c("crv_model", "character"))

# Writes key=value, or key~law for a formula or string such as ~ gamma(a, b).
setting <- function(key, value) {
  if (inherits(value, "formula")) {
    law <- value[[length(value)]]
    if (length(value) != 2 || !is.call(law) || !is.name(law[[1]]) || !is.null(names(law))) {
      refuse("a law for `", key, "` has the form ~ gamma(2, 1), with no names for its arguments")
    }
    arguments <- vapply(lapply(as.list(law)[-1], eval, environment(value)), one_value, "", key)
    return(paste0(key, "~", one_value(as.character(law[[1]]), key), "(", paste(arguments, collapse = ","), ")"))
  }
  text <- one_value(value, key)
  paste0(key, if (!startsWith(text, "~")) "=", text)
}

# Returns text that cannot start another key or term. In a list, + stands between values, and so not in an exponent.
one_value <- function(value, key) {
  if (length(value) == 0 || !(is.numeric(value) || is.character(value)) || anyNA(value)) {
    refuse("`", key, "` must be a number, several numbers or a string, and not NA")
  }
  text <- spell(value, "+")
  if (is.numeric(value)) text <- gsub("e+", "e", text, fixed = TRUE)
  signs <- strsplit(text, "")[[1]]
  depth <- cumsum((signs == "(") - (signs == ")"))
  if (!nzchar(text) || any(depth < 0, depth[length(depth)] != 0, signs == ";", signs == "," & depth == 0)) {
    refuse("`", key, "` must be one value, with matched parentheses, no `;`, and no `,` outside them")
  }
  text
}

`+.crv_model` <- function(e1, e2) {
  if (missing(e2) || !is_text(e1) || !is_text(e2)) refuse("only a model or its string can be added to a model")
  new_model(paste0(e1, ";", e2))
}

print.crv_model <- function(x, ...) {
  writeLines(x)
  invisible(x)
}
