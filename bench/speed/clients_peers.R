# Prints the least seconds that a function of the R package takes, with the command in this folder.
Sys.setenv(CRVSIM_VALIDATE = normalizePath("validate"))
for (file in dir(file.path(Sys.getenv("CRVSIM_ROOT"), "clients", "r", "R"), full.names = TRUE)) source(file)

arguments <- commandArgs(trailingOnly = TRUE)
model <- arguments[2]
rows <- as.integer(arguments[3])
x <- crv_simulate(model, max(rows, 1), seed = 1)
y <- crv_simulate(model, max(rows, 1), seed = 2)
seconds <- replicate(5, {
  start <- Sys.time()
  switch(arguments[1],
    index = crv_index(model),
    simulate = crv_simulate(model, rows),
    check = crv_check(model, x),
    wasserstein = crv_wasserstein(x, y)
  )
  as.double(Sys.time() - start, units = "secs")
})
cat(min(seconds), "\n")
