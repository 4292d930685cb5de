# Threads beside local clusters: Rscript bench/parallel.R
# Seconds on the clock, the least of 3 runs. Every run must give one thread's result.

library(ergmrs)
source("bench/timing.R")

utils::data("faux.magnolia.high", "faux.mesa.high", package = "ergm")
magnolia <- faux.magnolia.high ~ edges + nodematch("Grade") + nodematch("Sex") + gwesp(0.25, TRUE)
mesa <- faux.mesa.high ~ edges + nodematch("Grade") + gwesp(0.25, TRUE)
fit <- ergmrs(magnolia, control = list(seed = 1))

work <- list(
  `Fit, magnolia, precision 0.005` = function(control) {
    coef(ergmrs(magnolia, control = c(control, precision = 0.005)))
  },
  `2,000 draws, magnolia` = function(control) {
    simulate(fit, 2000, output = "stats", control = control)
  },
  `Posterior, mesa, ESS 200` = function(control) {
    ergmrs_bayes(mesa, ess = 200, control = control)$draws
  }
)

options(socketOptions = "no-delay")
sockets <- parallel::makeCluster(2)
daemons <- mirai::make_cluster(2)
settings <- list(
  `1 thread` = list(threads = 1),
  `2 threads` = list(threads = 2),
  `2 socket workers` = list(threads = 1, parallel = sockets),
  `2 mirai workers` = list(threads = 1, parallel = daemons)
)

rows <- lapply(names(work), function(name) {
  runs <- replicate(3, lapply(settings, \(control) timed(work[[name]](c(control, seed = 1)))))
  for (run in runs) {
    stopifnot(!run$failed, identical(run$value, runs[[1]]$value))
  }
  seconds <- apply(runs, 1, function(three) min(vapply(three, .subset2, 0, "wall")))
  data.frame(Work = name, as.list(signif(seconds, 2)), check.names = FALSE)
})
print_markdown(do.call(rbind, rows))
parallel::stopCluster(sockets)
parallel::stopCluster(daemons)
