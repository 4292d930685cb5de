# What a second thread gains on the suite, on an idle machine: Rscript bench/threads.R
# Mean wall seconds for the fits of seeds 1 to 10.
timing <- new.env()
sys.source("bench/timing.R", timing)
source("bench/models.R")

wall <- function(model, threads) {
  seconds <- function(seed) timing$time_fit(model, seed, threads)$wall
  mean(vapply(1:10, seconds, 0))
}

one <- vapply(models, wall, 0, threads = 1)
two <- vapply(models, wall, 0, threads = 2)
table <- data.frame(Model = names(models), One = one, Two = two, Gain = one / two)
timing$print_markdown(cbind(timing$rounded(table[1:3]), Gain = round(table$Gain, 2)))
