#' Fit an exponential random graph model
#'
#' Finds the maximum likelihood estimate: exactly where the likelihood has a formula
#' (dyad-independent terms, with or without `mutual`; `shells` alone, if the graphs can be counted
#' in time) or the graphs are few enough to sum over (up to 7 nodes, or 5 if directed, unless
#' covariates tell most of them apart), and by Monte Carlo otherwise.
#' A fit is returned only if it converged; [ergmrs-conditions] lists what is said when it cannot.
#'
#' Missing ties are taken to be missing at random, and the estimate maximises the likelihood of
#' what was observed.
#'
#' @param formula A network on the left (see [ergmrs_network()]) and terms on the right, as in
#'   `flomarriage ~ edges + triangles`. Terms' arguments are evaluated in the formula's
#'   environment.
#' @param constraints A one-sided formula that restricts the graphs, such as `~odegrees`.
#' @param offset.coef The coefficients of the terms inside `offset()`. `-Inf` forbids what a term
#'   counts.
#' @param target.stats Statistics to match in place of the network's own, one for each
#'   coefficient that is not an offset. The network then supplies only its nodes.
#' @param eval.loglik Whether to compute the log-likelihood of a Monte Carlo fit.
#' @param estimate `"MLE"`, or `"MPLE"` for the maximum pseudo-likelihood estimate.
#' @param control Settings, from [control.ergmrs()].
#' @param verbose Whether to report each round of sampling.
#' @param basis A network to use in place of the formula's left side.
#' @param ... Refused, with a word on why, but for ergm's `response = NULL` and
#'   `reference = ~Bernoulli`.
#' @return An object of class `ergmrs`; see [summary.ergmrs()] for its methods. It holds plain
#'   data, so it can be saved with [saveRDS()]. Its parts include `coefficients`, `mc_error` (each
#'   coefficient's Monte Carlo standard error), `method`, `status`, `network` and, for a Monte Carlo
#'   fit, `sample`: simulated less observed statistics, as a coda `mcmc.list`.
#' @examples
#' fit <- ergmrs(flomarriage ~ edges + triangles)
#' summary(fit)
#'
#' ergmrs(samplk3 ~ edges + mutual + nodematch("group"))
#' @export
ergmrs <- function(
  formula,
  constraints = ~.,
  offset.coef = NULL,
  target.stats = NULL,
  eval.loglik = TRUE,
  estimate = c("MLE", "MPLE"),
  control = control.ergmrs(),
  verbose = FALSE,
  basis = NULL,
  ...
) {
  check_no_other_arguments(...)
  control <- read_control(control)
  verbose <- check_verbose(verbose)
  problem <- read_problem(formula, constraints, basis)
  check_estimable(problem)
  options <- core_options(problem, starting_values(problem, offset.coef, control$init), control)
  options$pseudo <- check_choice(estimate, c("MLE", "MPLE")) == "MPLE"
  options$log_likelihood <- check_flag(eval.loglik)
  if (!is.null(target.stats)) {
    problem <- aim_at_target(problem, target.stats, options$init, control)
  }
  request <- list(problem = core_problem(problem), options = options)
  result <- run_core(
    c("fit", "estimate"),
    request,
    core_threads(control$threads),
    verbose,
    control$parallel
  )
  call <- resolve_dots(match.call(), environment())
  if (!is.null(result$trouble)) {
    refuse_fit(result, problem, formula, call)
  }
  if (result$dyads == 0) {
    refuse(
      "network",
      "No dyad is both observed and free to vary, so there is nothing to fit. ",
      "Check `constraints`, and the ties that are missing."
    )
  }
  fit <- new_fit(result, problem, formula, call, control)
  caution_about(fit, result$sample, asked_for_naive = options$naive_errors)
  fit
}

MOST_COEFS <- 3000

check_estimable <- function(problem) {
  if (length(problem$names) > MOST_COEFS) {
    refuse(
      "limit",
      c("The model has ", format_count(length(problem$names)), " coefficients, and the limit is "),
      c(format_count(MOST_COEFS), ". Merge levels, or drop a term with one for each node.")
    )
  }
  if (problem$network$frame$nodes < 2) {
    refuse("network", "The network has fewer than two nodes, so there are no ties to model.")
  }
}

check_no_other_arguments <- function(..., response = NULL, reference = ~Bernoulli) {
  if (!is.null(response) || !identical(all.vars(reference), "Bernoulli")) {
    refuse("unsupported", "Valued ties (`response`, `reference`) are not supported yet.")
  }
  if (...length()) {
    name <- c(...names(), "")[1]
    if (!nzchar(name)) {
      refuse("argument", "There are too many arguments. Name those after the first.")
    }
    known <- names(formals(sys.function(sys.parent())))
    refuse("argument", "There is no argument `", name, "`.", suggest(name, known))
  }
}

# By coefficient: an offset's value, a start, or NA.
starting_values <- function(problem, offset.coef, init) {
  values <- problem$start
  if (!is.null(init)) {
    init <- match_coefs(init, problem$names, allow_na = TRUE)
    usable <- !is.na(init) & (problem$offset | is.finite(init))
    values[usable] <- init[usable]
  }
  wanted <- problem$offset & is.na(problem$fixed)
  if (!is.null(offset.coef) || anyNA(init[wanted]) || is.null(init)) {
    offset.coef <- offset.coef %||% numeric()
    values[wanted] <- match_coefs(offset.coef, problem$names[wanted], name = "offset.coef")
  }
  check_decays(ifelse(is.na(problem$fixed), values, problem$fixed), problem)
}

aim_at_target <- function(problem, target.stats, init, control) {
  target <- read_target(target.stats, problem)
  problem$fixed[problem$offset] <- init[problem$offset]
  problem$network$ties <- network_for_target(problem, target, control)
  problem$network$missing <- list(tails = integer(), heads = integer())
  problem$target <- target
  problem
}
