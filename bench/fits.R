# Times fits against ergm, and checks their accuracy:
#
#   Rscript bench/fits.R [model ... | further]
#
# By default the models are those of the suite; `further` names those of bench/further_models.R.
suppressPackageStartupMessages(library(ergmrs))
timing <- new.env()
sys.source("bench/timing.R", timing)
source("bench/models.R")
source("bench/further_models.R")
invisible(loadNamespace("ergm"))

SEEDS <- 1:10
reference <- utils::read.csv("bench/reference.csv")

time_ergm <- function(model, seed) {
  timing$timed({
    control <- ergm::control.ergm(seed = seed)
    fit <- ergm::ergm(model$formula, constraints = model$constraints %||% ~., control = control)
    summary(fit)
    fit
  })
}

by_seed <- function(runs, get) {
  do.call(cbind, lapply(timing$succeeded(runs), function(run) get(run$value)))
}

errors_of <- function(fit) sqrt(diag(vcov(fit)))

# A model without a reference is held against the mean of ergm's fits, which has more error.
truth_for <- function(name, ours, peer) {
  if (name %in% reference$model) {
    return(reference[reference$model == name, ])
  }
  mean_of <- function(get) if (length(timing$succeeded(peer))) rowMeans(by_seed(peer, get)) else NA
  data.frame(
    term = rownames(by_seed(ours, coef)),
    estimate = mean_of(coef),
    se = mean_of(errors_of)
  )
}

measure <- function(name, model) {
  message(name)
  ours <- lapply(SEEDS, timing$time_fit, model = model)
  peer <- lapply(SEEDS[1:3], time_ergm, model = model)
  # Three seeds say little of ergm's spread, against which the suite's is held.
  if (isTRUE(timing$median_of(peer) < if (name %in% reference$model) 25 else 4)) {
    peer <- c(peer, lapply(SEEDS[-(1:3)], time_ergm, model = model))
  }
  truth <- truth_for(name, ours, peer)
  misses <- (by_seed(ours, coef)[truth$term, ] - truth$estimate) / truth$se
  errors <- by_seed(ours, errors_of)[truth$term, ] / truth$se
  fitted <- function(runs) paste0(length(timing$succeeded(runs)), "/", length(runs))
  loglik_spread <- function(runs) stats::sd(as.double(by_seed(runs, function(fit) c(logLik(fit)))))
  list(
    misses = misses,
    speed = data.frame(
      Model = name,
      Nodes = network::network.size(eval(model$formula[[2]])),
      ergmrs = timing$median_of(ours),
      ergm = timing$median_of(peer),
      Ratio = timing$median_of(peer) / timing$median_of(ours),
      `ergmrs fitted` = fitted(ours),
      `ergm fitted` = fitted(peer),
      check.names = FALSE
    ),
    accuracy = data.frame(
      Model = name,
      `RMS miss` = sqrt(mean(misses^2)),
      `Worst coefficient` = max(sqrt(rowMeans(misses^2))),
      `Worst standard error, %` = 100 * max(abs(errors - 1)),
      `Log-likelihood SD` = loglik_spread(ours),
      `ergm's` = loglik_spread(peer),
      check.names = FALSE
    )
  )
}

plot_times <- function(speed, file) {
  speed <- speed[order(speed$ergmrs), ]
  grDevices::png(file, 1400, 900, res = 170)
  on.exit(grDevices::dev.off())
  graphics::par(mar = c(4, 10, 1, 1), las = 1)
  rows <- seq_len(nrow(speed))
  limits <- range(speed$ergmrs, speed$ergm, na.rm = TRUE) * c(1, 2.5)
  plot(NA, xlim = limits, ylim = range(rows), log = "x", axes = FALSE, ann = FALSE)
  graphics::axis(
    1,
    10^(-3:2),
    format(10^(-3:2), drop0trailing = TRUE, trim = TRUE, scientific = FALSE)
  )
  graphics::axis(2, rows, speed$Model, tick = FALSE)
  graphics::title(xlab = "CPU seconds for a fit and its summary")
  graphics::segments(speed$ergmrs, rows, speed$ergm, rows, col = "grey75")
  graphics::points(speed$ergmrs, rows, pch = 19, col = "#0072B2")
  graphics::points(speed$ergm, rows, pch = 17, col = "#D55E00")
  labels <- ifelse(is.na(speed$Ratio), "ergm failed", paste0(round(speed$Ratio), " times"))
  graphics::text(pmax(speed$ergm, speed$ergmrs, na.rm = TRUE), rows, labels, pos = 4, cex = 0.85)
  colours <- c("#0072B2", "#D55E00")
  graphics::legend("bottomright", c("ergmrs", "ergm"), pch = c(19, 17), col = colours, bty = "n")
}

asked <- commandArgs(TRUE)
chosen <- if (identical(asked, "further")) further_models else c(models, further_models)[asked]
if (!length(asked)) {
  chosen <- models
}
invisible(list(timing$time_fit(models$florentine, 1), time_ergm(models$florentine, 1)))
results <- Map(measure, names(chosen), chosen)
speed <- do.call(rbind, lapply(results, `[[`, "speed"))
timing$print_markdown(timing$rounded(speed))
timing$print_markdown(timing$rounded(do.call(rbind, lapply(results, `[[`, "accuracy"))))
misses <- unlist(lapply(results, `[[`, "misses"))
cat("\nGeometric mean of the ratios:", round(timing$geometric_mean(speed$Ratio), 1), "\n")
cat("RMS miss over all:", signif(sqrt(mean(misses^2, na.rm = TRUE)), 2), "\n")
if (!length(asked)) {
  plot_times(speed, "docs/benchmark.png")
}
