# Fits seeded random models to data simulated from them: Rscript bench/gauntlet.R [models] [ergm's]
# With 0 for the second, ergm is not run.
suppressPackageStartupMessages(library(ergmrs))
timing <- new.env()
sys.source("bench/timing.R", timing)

# Each term with the range of its coefficient.
COMMON <- list(
  'nodematch("group")' = c(0.3, 1.5),
  'nodefactor("sex")' = c(-0.4, 0.4),
  'nodecov("score")' = c(-0.3, 0.3),
  'absdiff("age")' = c(-0.15, 0)
)
DEPENDENT <- list(
  undirected = list(
    "gwesp(DECAY, fixed = TRUE)" = c(0.1, 1),
    "gwdegree(DECAY, fixed = TRUE)" = c(-0.8, 1),
    "gwdsp(DECAY, fixed = TRUE)" = c(-0.15, 0),
    "kstar(2)" = c(-0.15, -0.02),
    "degree(1)" = c(-0.5, 0.8)
  ),
  directed = list(
    mutual = c(0.5, 2.5),
    "gwesp(DECAY, fixed = TRUE)" = c(0.1, 0.7),
    "gwidegree(DECAY, fixed = TRUE)" = c(-1, 0.5),
    "gwodegree(DECAY, fixed = TRUE)" = c(-0.5, 1),
    twopath = c(-0.12, 0),
    transitiveties = c(0.1, 0.6)
  ),
  two_mode = list(
    "gwb1degree(DECAY, fixed = TRUE)" = c(-1, 1),
    "gwb2degree(DECAY, fixed = TRUE)" = c(-1, 1),
    "gwb1dsp(DECAY, fixed = TRUE)" = c(-0.15, 0),
    "b1star(2)" = c(-0.2, -0.02)
  )
)

draw_model <- function(seed) {
  set.seed(seed)
  kind <- sample(names(DEPENDENT), 1, prob = c(2, 2, 1))
  nodes <- round(exp(stats::runif(1, log(20), log(400))))
  first_mode <- if (kind == "two_mode") round(nodes * stats::runif(1, 0.5, 0.75)) else FALSE
  nw <- network::network.initialize(nodes, directed = kind == "directed", bipartite = first_mode)
  nw <- network::set.vertex.attribute(
    nw,
    "group",
    sample(rep_len(letters[seq_len(sample(2:5, 1))], nodes))
  )
  nw <- network::set.vertex.attribute(nw, "sex", sample(rep_len(c("f", "m"), nodes)))
  nw <- network::set.vertex.attribute(nw, "score", stats::rnorm(nodes))
  nw <- network::set.vertex.attribute(nw, "age", sample(20:35, nodes, replace = TRUE))
  ranges <- c(sample(COMMON, sample(0:3, 1)), sample(DEPENDENT[[kind]], sample(1:3, 1)))
  terms <- sub("DECAY", sample(c(0.1, 0.25, 0.5, 0.75), 1), names(ranges))
  formula <- stats::reformulate(c("edges", terms), "nw")
  ties <- nodes * stats::runif(1, 1, 3)
  density <- ties / network::network.dyadcount(nw)
  truth <- c(stats::qlogis(density) - 1, vapply(ranges, function(r) stats::runif(1, r[1], r[2]), 0))
  # The edges coefficient is nudged until the graphs have about the intended number of ties.
  for (attempt in 1:8) {
    found <- mean(ergmrs_simulate(formula, truth, 3, "stats", control = one_thread())[, 1])
    if (abs(log((found + 1) / ties)) < 0.25) {
      break
    }
    truth[1] <- truth[1] + max(-0.6, min(1, 0.6 * log(ties / (found + 1))))
  }
  nw <- ergmrs_simulate(formula, truth, control = one_thread())
  list(
    seed = seed,
    kind = kind,
    nodes = nodes,
    formula = formula,
    truth = truth,
    ties = network::network.edgecount(nw)
  )
}

one_thread <- function(...) control.ergmrs(threads = 1, ...)

try_model <- function(seed, with_ergm) {
  model <- draw_model(seed)
  run <- timing$timed(ergmrs(model$formula, control = one_thread(seed = seed)))
  fit <- if (!run$failed) run$value
  covered <- if (!run$failed) abs(coef(fit) - model$truth) <= 1.96 * sqrt(diag(vcov(fit)))
  outcome <- if (run$failed) class(run$value)[1] else fit$status
  if (outcome != "converged" || run$cpu > 5) {
    message(
      seed,
      ": ",
      outcome,
      " in ",
      round(run$cpu, 1),
      " s; ",
      model$nodes,
      " nodes, ",
      model$ties,
      " ties, ",
      deparse1(model$formula)
    )
  }
  data.frame(
    nodes = model$nodes,
    converged = !run$failed,
    local = outcome == "local",
    infinite = any(is.infinite(coef(fit))),
    intervals = sum(!is.na(covered)),
    covered = sum(covered, na.rm = TRUE),
    seconds = run$cpu,
    ergm = if (with_ergm) ergm_converges(model) else NA
  )
}

# A run past one minute counts as a failure.
ergm_converges <- function(model) {
  setTimeLimit(elapsed = 60, transient = TRUE)
  on.exit(setTimeLimit())
  control <- ergm::control.ergm(seed = model$seed)
  run <- timing$timed(ergm::ergm(model$formula, eval.loglik = FALSE, control = control))
  !run$failed && !isTRUE(run$value$failure)
}

if (sys.nframe() == 0) {
  counts <- as.numeric(c(commandArgs(TRUE), NA, NA))
  seeds <- seq_len(if (is.na(counts[1])) 300 else counts[1])
  with_ergm <- seeds <= if (is.na(counts[2])) 20 else counts[2]
  results <- do.call(rbind, Map(try_model, seeds, with_ergm))
  bands <- split(
    results,
    cut(results$nodes, c(0, 49, 149, Inf), c("20 to 49", "50 to 149", "150 to 400"))
  )
  bands$All <- results
  timing$print_markdown(do.call(
    rbind,
    Map(names(bands), bands, f = function(name, band) {
      data.frame(
        Nodes = name,
        Models = nrow(band),
        Converged = sum(band$converged),
        `With an infinite estimate` = sum(band$infinite),
        `Called local` = sum(band$local),
        `Coverage, %` = round(100 * sum(band$covered) / sum(band$intervals), 1),
        `Median seconds` = round(stats::median(band$seconds), 2),
        check.names = FALSE
      )
    })
  ))
  if (any(with_ergm)) {
    cat("\nergm converged on", sum(results$ergm[with_ergm]), "of the first", sum(with_ergm), "\n")
  }
}
