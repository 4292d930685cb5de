# Sections of bench/calls.R: what is done with a model. Each package works from its own fit.

one <- control.ergmrs(threads = 1)
naive <- control.ergmrs(threads = 1, MPLE.covariance.method = "invHess")
fits <- new.env()

# Inputs for models of bench/models.R. Each is fitted once.
fitted <- function(names, models) {
  lapply(names, function(name) {
    function() {
      fits[[name]] <- fits[[name]] %||% fit_both(name, models[[name]]$formula)
      fits[[name]]
    }
  })
}

fit_both <- function(name, formula) {
  theirs <- ergm::ergm(formula, eval.loglik = FALSE)
  their_mixing <- mixing(theirs)
  alike <- control.ergmrs(threads = 1, correlation = min(their_mixing[["correlation"]], 0.99))
  ours <- ergmrs(formula, control = one)
  list(
    label = paste0("`", name, "`"),
    model = formula,
    ours = ours,
    smaller = stats::update(ours, ~edges),
    theirs = theirs,
    alike = alike,
    mixed = cbind(
      default = mixing(ours, control = one),
      alike = mixing(ours, control = alike),
      theirs = their_mixing
    )
  )
}

# In 2,000 draws: the largest correlation of a statistic's successive values, and the effective
# draws in a CPU second of the slowest statistic, by coda.
mixing <- function(fit, ...) {
  spent <- system.time(draws <- stats::simulate(fit, 2000, output = "stats", ...), FALSE)
  seconds <- sum(spent[1:2])
  draws <- draws[, apply(draws, 2, stats::sd) > 0, drop = FALSE]
  c(
    correlation = max(diag(stats::cor(draws[-1, , drop = FALSE], draws[-nrow(draws), ]))),
    rate = min(coda::effectiveSize(draws)) / seconds
  )
}

correlations <- function(mixed, ours) c(mixed["correlation", c(ours, "theirs")], NA)
rates <- function(mixed, ours) {
  c(mixed["rate", c(ours, "theirs")], mixed["rate", ours] / mixed["rate", "theirs"])
}

simulation_cases <- alist(
  "`simulate(nsim = 100)`" = pair(simulate(ours, 100, control = one), simulate(theirs, 100)),
  "... `output = \"stats\"`" = pair(
    simulate(ours, 100, output = "stats", control = one),
    simulate(theirs, 100, output = "stats")
  ),
  "... correlation of successive draws" = figures(correlations(mixed, "default")),
  "... effective draws a second" = figures(rates(mixed, "default")),
  "`simulate(nsim = 100)` at ergm's correlation" = pair(
    simulate(ours, 100, control = alike),
    simulate(theirs, 100)
  ),
  "... `output = \"stats\"`" = pair(
    simulate(ours, 100, output = "stats", control = alike),
    simulate(theirs, 100, output = "stats")
  ),
  "... correlation of successive draws" = figures(correlations(mixed, "alike")),
  "... effective draws a second" = figures(rates(mixed, "alike")),
  "`ergmrs_simulate()`, one network" = pair(
    ergmrs_simulate(model, coef(ours), control = one),
    ergm::simulate_formula(model, coef = coef(ours))
  )
)

checking_cases <- alist(
  "`gof()`" = pair(gof(ours, control = one), gof(theirs)),
  "`predict()`" = pair(predict(ours, control = one), predict(theirs)),
  "`predict(conditional = FALSE)`" = pair(
    predict(ours, conditional = FALSE, control = one),
    predict(theirs, conditional = FALSE)
  ),
  "`ergmrs_mple()`; peer `ergmMPLE()`" = pair(ergmrs_mple(model), ergmMPLE(model)),
  "MPLE, with naive errors" = pair(
    ergmrs(model, estimate = "MPLE", control = naive),
    ergm(model, estimate = "MPLE")
  ),
  "MPLE, with Godambe's errors" = pair(
    ergmrs(model, estimate = "MPLE", control = one),
    ergm(model, estimate = "MPLE", control = control.ergm(MPLE.covariance.method = "Godambe"))
  ),
  "`ergmrs_margins()`" = ergmrs_margins(ours)
)

quiet <- function(code) utils::capture.output(code)

# Sourced after bench/models.R, which defines `models`.
fitted_sections <- list(
  "Simulation" = list(cases = simulation_cases, inputs = fitted(c("sampson", "mesa"), models)),
  "Simulation, larger" = list(
    cases = simulation_cases,
    inputs = fitted(c("clubs", "magnolia"), models)
  ),
  "Checks and predictions" = list(
    cases = checking_cases,
    inputs = fitted(c("sampson", "mesa"), models)
  ),
  "Checks and predictions, larger" = list(
    cases = checking_cases,
    inputs = fitted(c("clubs", "magnolia"), models)
  ),
  "Results" = list(
    cases = alist(
      "`summary()`" = pair(summary(ours), summary(theirs)),
      "`tidy()`; peer broom" = pair(tidy(ours), broom::tidy(theirs)),
      "`glance()`" = glance(ours),
      "`anova()`" = anova(smaller, ours),
      "`ergmrs_odds_ratios()`" = ergmrs_odds_ratios(ours),
      "`mcmc.diagnostics()`, with plots" = pair(
        quiet(mcmc.diagnostics(ours)),
        quiet(mcmc.diagnostics(theirs))
      ),
      "`ergmrs_trace()`" = ergmrs_trace(ours)
    ),
    inputs = fitted(c("sampson", "magnolia"), models)
  ),
  "Fits to target statistics" = list(
    cases = alist(
      "`edges + nodematch + concurrent`" = pair(
        ergmrs(terms, target.stats = counts, basis = empty, eval.loglik = FALSE, control = one),
        ergm(terms, target.stats = counts, basis = empty, eval.loglik = FALSE)
      )
    ),
    inputs = at_sizes(c(100, 2000), function(size) {
      list(
        empty = as_statnet(NULL, random_nodes(size), "undirected"),
        terms = ~ edges + nodematch("g") + concurrent,
        counts = c(0.4, 0.3, 0.12) * size
      )
    })
  )
)
