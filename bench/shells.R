# Times the shell model. Run from the repository's root with ergmrs installed:
#
#   Rscript bench/shells.R [fits|steps|exact|mcmc]... [seconds]
#
# `exact` and `mcmc` look for the largest network that each way fits in a minute. With a number of
# seconds below 60 they run only that long and extrapolate. Times are CPU seconds on one thread.

# The linter sees neither sourced functions nor variables that only formulas use.
# nolint start: object_usage_linter.
suppressMessages(library(ergmrs))
source("bench/timing.R")
arguments <- commandArgs(TRUE)
is_number <- grepl("^[0-9.]+$", arguments)
seconds <- c(as.numeric(arguments[is_number]), 60)[1]
set.seed(1)

fit <- function(formula, ...) {
  summary(ergmrs(formula, control = control.ergmrs(threads = 1, seed = 1, ...)))
}

# Shell m gets its least and one more; the other nodes are spread evenly over shells 1 to m.
even_network <- function(n, m) {
  counts <- c(0, tabulate(rep_len(m:1, n - m - 2), m)) + c(numeric(m), m + 2)
  fiber_sample(counts, method = "constructive")[[1]]
}

bench_fits <- function() {
  data <- new.env()
  utils::data(list = c("kapferer", "faux.mesa.high"), package = "ergm", envir = data)
  sampson <- fiber_sample(c(0, 2, 3, 13))[[1]]
  sparse <- fiber_sample(c(20, 30, 30))[[1]]
  karate <- ergmrs::karate
  # The last long count is remembered, so slow fits are timed once.
  quick <- list(
    `(0, 2, 3, 13), exact` = \() fit(sampson ~ shells),
    `karate, exact` = \() fit(karate ~ shells)
  )
  slow <- list(
    `kapferer, exact` = \() fit(data$kapferer ~ shells),
    `faux.mesa.high, exact` = \() fit(data$faux.mesa.high ~ shells),
    `(0, 2, 3, 13), MCMC` = \() fit(sampson ~ shells, force.main = TRUE),
    `karate, MCMC` = \() fit(karate ~ shells, force.main = TRUE),
    `(20, 30, 30), MCMC` = \() fit(sparse ~ shells, force.main = TRUE)
  )
  once <- function(run) with(timed(run()), if (failed) NA else cpu)
  times <- c(vapply(quick, seconds_per_call, 1), vapply(slow, once, 1))
  data.frame(fit = names(times), seconds = signif(times, 2))
}

bench_steps <- function() {
  command <- "run -q --release --manifest-path src/rust/Cargo.toml --example shell_steps"
  times <- utils::read.csv(text = system2("cargo", command, stdout = TRUE))
  cbind(times, ratio = round(times$peeling_ns / times$step_ns))
}

predicted_seconds <- function(n, m) {
  support <- list(nodes = as.integer(n), degeneracy = m, at_most = FALSE)
  ergmrs:::run_core(c("shells", "counting_cost"), support)$seconds
}

largest_predicted <- function(m, seconds) {
  floor(stats::uniroot(\(n) log(predicted_seconds(n, m) / seconds), c(m + 2, 3000))$root)
}

bench_exact <- function() {
  row <- function(m) {
    n <- largest_predicted(m, seconds)
    nw <- even_network(n, m)
    spent <- timed(fit(nw ~ shells))$cpu
    predicted <- predicted_seconds(n, m)
    in_a_minute <- largest_predicted(m, 60 * predicted / spent)
    data.frame(m, n, seconds = signif(spent, 2), predicted = signif(predicted, 2), in_a_minute)
  }
  do.call(rbind, lapply(2:8, row))
}

bench_mcmc <- function() {
  # The time grows about as this power of the number of nodes.
  growth <- 5
  row <- function(m) {
    best <- data.frame(m, n = NA, seconds = NA, in_a_minute = NA)
    n <- m + 12
    repeat {
      nw <- even_network(n, m)
      setTimeLimit(cpu = 1.5 * seconds, transient = TRUE)
      spent <- timed(fit(nw ~ shells, force.main = TRUE))
      setTimeLimit()
      message("m = ", m, ", n = ", n, ": ", if (spent$failed) "none in ", round(spent$cpu, 1), " s")
      if (spent$failed) {
        return(best)
      }
      best[-1] <- list(n, signif(spent$cpu, 2), floor(n * (60 / spent$cpu)^(1 / growth)))
      if (spent$cpu > seconds / 2.5) {
        return(best)
      }
      n <- floor(n * min(1.7, (0.8 * seconds / spent$cpu)^(1 / growth)))
    }
  }
  do.call(rbind, lapply(2:8, row))
}

parts <- arguments[!is_number]
for (part in if (length(parts)) parts else c("fits", "steps", "exact", "mcmc")) {
  print_markdown(suppressWarnings(get(paste0("bench_", part))()))
}
# nolint end
