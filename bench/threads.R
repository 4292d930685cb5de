# What a second thread gains on the suite, on an idle machine: Rscript bench/threads.R
# Mean wall seconds for the fits of seeds 1 to 20.
timing <- new.env()
sys.source("bench/timing.R", timing)
source("bench/models.R")

# Each seed runs both ways in turn, so that a busy host slows both alike.
wall <- function(model) {
  seconds <- function(seed) vapply(1:2, function(n) timing$time_fit(model, seed, n)$wall, 0)
  rowMeans(vapply(1:20, seconds, c(One = 0, Two = 0)))
}

table <- data.frame(Model = names(models), t(vapply(models, wall, c(One = 0, Two = 0))))
table$Gain <- table$One / table$Two
timing$print_markdown(cbind(timing$rounded(table[1:3]), Gain = round(table$Gain, 2)))
