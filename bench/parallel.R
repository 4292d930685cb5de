# What a cluster takes off the session, and what that costs: Rscript bench/parallel.R
# CPU seconds on one thread, and with two local workers, which must give the same result.

library(ergmrs)
source("bench/timing.R")

utils::data("faux.magnolia.high", package = "ergm")
magnolia <- faux.magnolia.high ~ edges + nodematch("Grade") + nodematch("Sex") + gwesp(0.25, TRUE)
fit <- ergmrs(magnolia, control = list(seed = 1))

work <- list(
  `Fit, magnolia, precision 0.01` = function(control) {
    coef(ergmrs(magnolia, control = c(control, precision = 0.01)))
  },
  `The same, without its log-likelihood` = function(control) {
    coef(ergmrs(magnolia, eval.loglik = FALSE, control = c(control, precision = 0.01)))
  },
  `1,000 draws, magnolia` = function(control) {
    simulate(fit, 1000, output = "stats", control = control)
  },
  `Posterior, karate` = function(control) {
    ergmrs_bayes(karate ~ edges + gwesp(0.25, TRUE), ess = 2000, control = control)$draws
  }
)

cluster <- parallel::makeCluster(2)
invisible(parallel::clusterCall(cluster, requireNamespace, "ergmrs"))
workers_cpu <- function() unlist(parallel::clusterEvalQ(cluster, sum(proc.time()[1:2])))

rows <- lapply(names(work), function(name) {
  alone <- timed(work[[name]](list(seed = 1, threads = 1)))
  before <- workers_cpu()
  spread <- timed(work[[name]](list(seed = 1, threads = 1, parallel = cluster)))
  stopifnot(!alone$failed, identical(spread$value, alone$value))
  seconds <- signif(c(alone$cpu, spread$cpu, workers_cpu() - before), 2)
  names(seconds) <- c("No cluster", "Session", "Worker 1", "Worker 2")
  data.frame(Work = name, as.list(seconds), check.names = FALSE)
})
print_markdown(do.call(rbind, rows))
parallel::stopCluster(cluster)
