# Fits to large sparse networks simulated from known coefficients:
#
#   Rscript bench/scale.R [nodes ...]
#   Rscript bench/scale.R ergm
#
# The second times both packages at 10,000 nodes without `nodecov`, and gives ergm 20 minutes.
# Each fit runs on one thread in a process of its own, whose peak memory is read from Linux's /proc.
timing <- new.env()
sys.source("bench/timing.R", timing)

measure <- function(nodes, continuous = TRUE, package = "ergmrs") {
  timing <- new.env()
  sys.source("bench/timing.R", timing)
  set.seed(1)
  start <- network::network.initialize(nodes, directed = FALSE)
  network::set.vertex.attribute(start, "group", sample(letters[1:4], nodes, replace = TRUE))
  network::set.vertex.attribute(start, "score", stats::rnorm(nodes))
  formula <- nw ~ edges + nodematch("group") + nodecov("score") + gwesp(0.25, fixed = TRUE)
  # These keep the mean degree near 6 at every size, with triangles far beyond chance.
  truth <- c(log(3.75 / nodes), 1, 0.2, 0.27 * log(nodes / 200))
  if (!continuous) {
    formula <- nw ~ edges + nodematch("group") + gwesp(0.25, fixed = TRUE)
    truth <- truth[-3] + c(0.04, 0, 0)
  }
  nw <- ergmrs::ergmrs_simulate(formula, truth, basis = start)
  fit <- if (package == "ergm") {
    timing$timed(ergm::ergm(formula))
  } else {
    timing$time_fit(list(formula = formula), seed = 1)
  }
  if (fit$failed) {
    stop(fit$value)
  }
  peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  misses <- (stats::coef(fit$value) - truth) / sqrt(diag(stats::vcov(fit$value)))
  data.frame(
    Package = package,
    Nodes = nodes,
    `Mean degree` = round(2 * network::network.edgecount(nw) / nodes, 1),
    `Fit, CPU s` = signif(fit$cpu, 2),
    `Peak MB` = round(as.numeric(gsub("\\D", "", peak)) / 1024),
    `Largest miss, in SE` = round(max(abs(misses)), 1),
    check.names = FALSE
  )
}

asked <- commandArgs(TRUE)
if (identical(asked, "ergm")) {
  timing$print_markdown(callr::r(measure, list(1e4, FALSE)))
  timing$print_markdown(callr::r(measure, list(1e4, FALSE, "ergm"), timeout = 1200))
} else {
  sizes <- if (length(asked)) as.numeric(asked) else 10^(3:5)
  timing$print_markdown(do.call(rbind, lapply(sizes, function(n) callr::r(measure, list(n)))))
}
