# The coverage of 95% intervals from `estimate = "MPLE"`: Rscript bench/godambe.R
# Each model is fitted by maximum likelihood, and then by pseudo-likelihood to 300 of its own draws.

suppressMessages(library(ergmrs))
source("bench/models.R")
timing <- new.env()
sys.source("bench/timing.R", timing)
set.seed(1)

coverage <- function(name, formula) {
  truth <- ergmrs(formula, eval.loglik = FALSE)
  refit <- function(nw) suppressWarnings(ergmrs(formula, basis = nw, estimate = "MPLE"))
  fits <- Filter(function(fit) all(is.finite(coef(fit))), lapply(simulate(truth, 300), refit))
  estimates <- sapply(fits, coef)
  errors <- sapply(fits, function(fit) sqrt(diag(vcov(fit))))
  span <- function(x) paste(formatC(range(x), 2, format = "f"), collapse = " to ")
  data.frame(
    Model = paste0("`", name, "`"),
    Fits = length(fits),
    `Mean error over true SD` = span(rowMeans(errors) / apply(estimates, 1, stats::sd)),
    Coverage = span(rowMeans(abs(estimates - coef(truth)) < 1.96 * errors)),
    check.names = FALSE
  )
}

formulas <- lapply(models[c("mesa", "desert", "magnolia")], `[[`, "formula")
timing$print_markdown(do.call(rbind, Map(coverage, names(formulas), formulas)))
