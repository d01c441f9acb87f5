# Prints the least seconds that a function of the R package takes, with the command in this folder.
Sys.setenv(CRVSIM_VALIDATE = normalizePath("validate"))
for (file in dir(file.path(Sys.getenv("CRVSIM_ROOT"), "clients", "r", "R"), full.names = TRUE)) source(file)

arguments <- commandArgs(trailingOnly = TRUE)
task <- arguments[1]
model <- arguments[2]
rows <- as.integer(arguments[3])
if (task %in% c("check", "wasserstein")) {
  x <- crv_simulate(model, rows, seed = 1)
  y <- crv_simulate(model, rows, seed = 2)
}
if (task %in% c("predict", "posterior", "borrowing", "forecast")) counts <- read.csv("counts.csv", row.names = "species")
if (task == "wide") {
  set.seed(1)
  weights <- t(replicate(rows, -diff(cumprod(c(1, rbeta(50, 2, 1))))))
}
seconds <- replicate(5, {
  start <- Sys.time()
  switch(task,
    index = crv_index(model),
    simulate = crv_simulate(model, rows),
    check = crv_check(model, x),
    wasserstein = crv_wasserstein(x, y),
    predict = as.data.frame(crv_predict(model, given = counts)),
    posterior = crv_simulate(model, rows, given = counts),
    borrowing = crv_study("borrowing", model, given = counts, indexes = c(0.2, 0.8)),
    sticks = crv_simulate(model, rows, atoms = TRUE, sticks = 50),
    wide = crv_check(model, weights, wide = TRUE, normalize = TRUE),
    forecast = crv_predict(model, given = counts, observations = 20, draws = rows),
    species = crv_calibrate(model, species = 15, observations = rows)
  )
  as.double(Sys.time() - start, units = "secs")
})
cat(min(seconds), "\n")
