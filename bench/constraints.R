# CPU seconds on one thread for constrained fits, beside ergm's.
# Run: Rscript bench/constraints.R

suppressMessages(library(ergmrs))
suppressMessages(utils::data("faux.mesa.high", "samplk", package = "ergm"))

seconds <- function(code) system.time(suppressMessages(suppressWarnings(code)))[["user.self"]]

monks <- samplk3 ~ mutual + nodematch("group") + gwesp(0.5, fixed = TRUE)
school <- faux.mesa.high ~ nodematch("Grade") + nodematch("Sex") + gwesp(0.25, fixed = TRUE)
fits <- list(
  list(monks, ~odegrees),
  list(school, ~edges),
  list(school, ~degrees),
  list(stats::update(school, . ~ edges + .), ~ bd(maxout = 13))
)

# The first calls load code.
invisible(seconds(ergm::ergm(flomarriage ~ edges + triangle)))
invisible(ergmrs(flomarriage ~ edges + triangle))
invisible(ergmrs(monks, ~idegrees))

for (fit in fits) {
  ours <- seconds(ergmrs(fit[[1]], fit[[2]], control = control.ergmrs(seed = 1, threads = 1)))
  control <- ergm::control.ergm(seed = 1)
  theirs <- seconds(ergm::ergm(fit[[1]], constraints = fit[[2]], control = control))
  cat(deparse1(fit[[1]][[2]]), deparse1(fit[[2]]), "ergmrs", ours, "ergm", theirs, "\n")
}
