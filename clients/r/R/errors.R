# Words the command's messages in terms of arguments.

refuse <- function(...) {
  stop(errorCondition(paste0(...), class = "crv_error"))
}

# Flags that the package sets itself.
own_flags <- c("out", "format", "names", "help")

argument_name <- function(flag) chartr("-", "_", sub("^--", "", flag))

# Rewrites the flags in a message. Text in quotes is the user's, and stays.
in_r_terms <- function(text) {
  text <- sub("\n(Run `validate .* for its flags|Usage: validate .*)$", "", text)
  invalid <- "(?s)^invalid argument (\".*\") for \"(?:-., )?(--[a-z-]+)\" flag: (?:strconv.ParseBool.*()|(.*))"
  text <- sub(invalid, "\\2 cannot be \\1: \\4", text, perl = TRUE)
  text <- sub("\": $", "\": give TRUE or FALSE", text)
  text <- sub("( cannot be \"[^\"]{40})[^\"]+\"", "\\1...\"", text)
  value <- "(=(true|false)| (yes|no|law|mean|drop|last|auto|[0-9]+(\\.[0-9]+)?(e-?[0-9]+)?)(?![\\w:]|,\\d))?"
  pattern <- paste0("\"[^\"]*\"(*SKIP)(*FAIL)|(?<![^\\s(])(-n(?![\\w-])|--[a-z][a-z-]*)", value)
  found <- gregexpr(pattern, text, perl = TRUE)
  regmatches(text, found) <- lapply(regmatches(text, found), function(flags) vapply(flags, as_argument, ""))
  gsub("\\b(add|say) `((given_)?(transpose|long))`", "\\1 `\\2 = TRUE`", text)
}

# Spells a flag, with any value, as in a call.
as_argument <- function(flag) {
  words <- strsplit(sub("^-n", "--draws", flag), "[ =]")[[1]]
  value <- words[-1]
  if (length(value) > 0 && grepl("^[a-z]", value)) {
    value <- switch(value, true = , yes = "TRUE", false = , no = "FALSE", dQuote(value, FALSE))
  }
  paste0("`", paste(c(argument_name(words[1]), value), collapse = " = "), "`")
}

# Raises the error of a command that failed. For an unknown flag, its help has the valid ones.
refuse_command <- function(text, command) {
  unknown <- regmatches(text, regexec("^unknown (flag: --|shorthand flag: ')([^'\n]+)", text))[[1]][3]
  if (is.na(unknown)) refuse(in_r_terms(text))
  help <- processx::run(crv_program(), c(command, "--help"), encoding = "UTF-8")$stdout
  flags <- regmatches(help, gregexpr("(?m)^ +(-., )?\\K--[a-z-]+", help, perl = TRUE))[[1]]
  valid <- setdiff(argument_name(flags), own_flags)
  unknown <- argument_name(unknown)
  nearest <- valid[which.min(utils::adist(unknown, valid, ignore.case = TRUE))]
  refuse("crv_", command[1], "() has no argument `", unknown, "`: the nearest is `", nearest, "`")
}
