# Speed and accuracy of sampling on fibers, for docs/benchmarks.md and docs/fibers.md.
#
#   Rscript bench/fiber.R [mixing] [steps] [constructive]
#
# Times are CPU seconds of the users' call, on one thread. Needs ergm, for its data, and igraph.

suppressPackageStartupMessages(library(ergmrs))
timing <- new.env()
source("bench/timing.R", timing)

timed <- function(code) {
  run <- timing$timed(code)
  if (run$failed) stop(run$value) else run
}

show_rows <- function(title, rows) {
  cat("\n", title, "\n", sep = "")
  print(do.call(rbind, rows), digits = 3)
}

# Expected degrees follow a power law, which gives many shells, as real networks have.
power_law_graph <- function(nodes) {
  withr::with_seed(1, igraph::sample_fitness_pl(nodes, 3 * nodes, exponent.out = 2.5))
}

utils::data("faux.magnolia.high", package = "ergm")
known <- list(
  sampson = c(0, 2, 3, 13),
  flomarriage = flomarriage,
  karate = karate,
  magnolia = faux.magnolia.high
)

bench_mixing <- function() {
  cases <- list(
    sampson = list(known$sampson, 1e5),
    karate = list(known$karate, 4e4),
    magnolia = list(known$magnolia, 1e4),
    power_law = list(power_law_graph(1e5), 200),
    one_shell = list(c(0, 0, 0, 1e5), 200)
  )
  rows <- lapply(cases, function(case) {
    counts <- shell_distribution(case[[1]])
    formula <- ~ edges + triangles + kstar(2) + centralization + degree
    run <- timed(fiber_sample(case[[1]], case[[2]], formula = formula, seed = 1, threads = 1))
    # The counts of rare degrees are nearly all zeros, which says nothing about mixing.
    draws <- run$value[, apply(run$value, 2, function(values) mean(values != values[1]) > 0.1)]
    sizes <- coda::effectiveSize(draws)
    data.frame(
      nodes = sum(counts),
      degeneracy = length(counts) - 1,
      draws = nrow(draws),
      seconds = run$cpu,
      slowest = names(which.min(sizes)),
      effective_share = min(sizes) / nrow(draws),
      effective_per_second = min(sizes) / run$cpu
    )
  })
  show_rows("Effective draws of the slowest statistic", rows)
}

bench_steps <- function() {
  rows <- lapply(10^(1:6), function(nodes) {
    run <- function(draws) {
      timed(fiber_sample(c(0, 0, 0, nodes) ~ edges, draws, seed = 1, threads = 1))$cpu
    }
    draws <- max(10, 2e6 / nodes)
    # A draw is 10 sweeps of 3 steps for each node. The first call's time is that of starting.
    first <- run(1)
    step <- (run(draws + 1) - first) / (30 * nodes * draws)
    data.frame(nodes = format(nodes), first_draw_seconds = first, step_nanoseconds = 1e9 * step)
  })
  show_rows("One shell of index 3: the cost of a step, with its share of all else", rows)
}

bench_constructive <- function() {
  # The exact shares of the highest edge counts, and the means, come from counting by edges.
  cases <- list(
    sampson = list(known$sampson, 38.957775, c(.01337, .03818, .09238, .183, .2736, .268, .1264)),
    flomarriage = list(known$flomarriage, 21.1792, c(.04249, .1482, .3562, .4432)),
    karate = list(known$karate, 84.792844, NULL)
  )
  rows <- lapply(cases, function(case) {
    highest <- case[[3]]
    others <- fiber_bounds(case[[1]])[["max_edges"]] - length(highest)
    compare <- function(method) {
      run <- timed(fiber_sample(case[[1]] ~ edges + triangles, 1e5, method, seed = 1, threads = 1))
      draws <- run$value
      shares <- tabulate(pmax(draws[, 1] - others, 0) + 1, length(highest) + 1) / nrow(draws)
      distance <- sum(abs(shares - c(1 - sum(highest), highest))) / 2
      data.frame(
        method = method,
        exact_edges = format(case[[2]], digits = 5),
        edges = format(mean(draws[, 1]), digits = 5),
        total_variation = if (length(highest)) distance else NA,
        triangles = format(mean(draws[, 2]), digits = 4),
        draws_per_second = nrow(draws) / run$cpu
      )
    }
    rbind(compare("uniform"), compare("constructive"))
  })
  show_rows("Both methods against the exact distribution of edges, in 100,000 draws", rows)
}

parts <- list(
  mixing = bench_mixing,
  steps = bench_steps,
  constructive = bench_constructive
)
chosen <- commandArgs(trailingOnly = TRUE)
for (part in parts[if (length(chosen)) match.arg(chosen, names(parts), TRUE) else TRUE]) {
  part()
}
