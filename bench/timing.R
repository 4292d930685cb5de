# Shared by the benchmarks, which run from the repository's root.

# The value of `code`, or its error, with the CPU and wall seconds that it took.
timed <- function(code) {
  gc(FALSE)
  # proc.time() counts whole milliseconds, so quick calls should be repeated inside `code`.
  before <- proc.time()
  value <- tryCatch(suppressWarnings(suppressMessages(code)), error = identity)
  spent <- proc.time() - before
  list(
    value = value,
    cpu = sum(spent[c(1, 2, 4, 5)]),
    wall = spent[[3]],
    failed = inherits(value, "error")
  )
}

# CPU seconds for one call of `run`, repeating it for at least `seconds`.
seconds_per_call <- function(run, seconds = 0.3) {
  calls <- 1
  repeat {
    spent <- timed(
      for (call in seq_len(calls)) {
        run()
      }
    )
    if (spent$failed) {
      stop(spent$value)
    }
    if (spent$cpu >= seconds) {
      return(spent$cpu / calls)
    }
    calls <- ceiling(calls * min(10, 1.2 * seconds / max(spent$cpu, 0.001)))
  }
}

geometric_mean <- function(x) exp(mean(log(x), na.rm = TRUE))

print_markdown <- function(table) {
  print(knitr::kable(
    table,
    row.names = FALSE,
    format.args = list(big.mark = ",", drop0trailing = TRUE)
  ))
}

# As timed(), for a fit of one of the benchmarks' models with its summary.
time_fit <- function(model, seed, threads = 1) {
  run <- function() {
    control <- ergmrs::control.ergmrs(seed = seed, threads = threads)
    fit <- ergmrs::ergmrs(model$formula, model$constraints %||% ~., control = control)
    summary(fit)
    fit
  }
  spent <- timed(run())
  if (!spent$failed && spent$cpu < 0.03) {
    spent$cpu <- seconds_per_call(run, 0.06)
  }
  spent
}

succeeded <- function(runs) Filter(function(run) !run$failed, runs)

median_of <- function(runs, field = "cpu") stats::median(vapply(succeeded(runs), `[[`, 0, field))

# Measured columns to two figures, as text.
rounded <- function(table) {
  measured <- vapply(table, is.double, NA) & names(table) != "Nodes"
  table[measured] <- lapply(table[measured], function(x) as.character(signif(x, 2)))
  table
}
