# Has the command draw the results that it gave. Nothing is computed again.

plot.crv_result <- function(x, file = NULL, ...) {
  draw_records(attr(x, "json"), file, ...)
  invisible(x)
}

plot.crv_results <- function(x, file = NULL, ...) {
  draw_records(unique(whole_rows(x)$json), file, ...)
  invisible(x)
}

draw_records <- function(json, file, ...) {
  if (...length() > 0 || !is.null(file) && !is_text(file)) {
    refuse("the picture takes only `file`, the name of an .svg, .png or .pdf; for your own, plot as.data.frame(x)")
  }
  if (length(json) == 0) refuse("there are no results to plot")
  with_scratch(function(folder) {
    stored <- file.path(folder, "results.json")
    writeLines(json, stored, useBytes = TRUE)
    picture <- file %or% file.path(folder, "plot.png")
    tryCatch(
      execute("report", list(stored), list(plot = picture, partial = TRUE), folder, TRUE, "--format=json"),
      # The command first names any rows that were left out, which is no fault here.
      crv_error = function(e) refuse("cannot plot these results: ", sub("^.*\nvalidate: ", "", conditionMessage(e)))
    )
    if (is.null(file)) show_image(png::readPNG(picture, native = TRUE))
  })
}

# Fills the current figure region, and keeps the image's shape.
show_image <- function(image) {
  before <- graphics::par(mar = rep(0, 4))
  on.exit(graphics::par(before))
  graphics::plot.new()
  graphics::plot.window(c(0, ncol(image)), c(0, nrow(image)), xaxs = "i", yaxs = "i", asp = 1)
  graphics::rasterImage(image, 0, 0, ncol(image), nrow(image))
}
