#' Simulate networks from a model
#'
#' Draws networks from a formula and coefficients, or from a fit. The burn-in and the spacing are
#' chosen so that the draws are nearly independent, or as `correlation` in [control.ergmrs()] asks.
#'
#' @inheritParams ergmrs
#' @param object A fit from [ergmrs()].
#' @param coef One coefficient for each statistic; by default, a fit's estimates.
#' @param nsim How many networks to draw.
#' @param seed As in [control.ergmrs()].
#' @param output `"network"`, `"stats"` for only their statistics, or `"edgelist"`.
#' @param monitor A one-sided formula of further statistics to report.
#' @param basis A network to start from, in place of the model's own.
#' @param simplify Whether to return a single network as itself, not in a list.
#' @return Networks of the kind that the model was given, with its node attributes, in a list
#'   whose attribute `stats` holds their statistics; or just that matrix, with a row for each draw.
#'   One call returns at most 200,000,000 statistics, or ties and nodes.
#' @examples
#' ergmrs_simulate(flomarriage ~ edges + triangles, c(-1.7, 0.1), nsim = 5, output = "stats")
#'
#' fit <- ergmrs(samplk3 ~ edges + mutual)
#' simulate(fit, nsim = 5, monitor = ~triangles, output = "stats")
#' @export
ergmrs_simulate <- function(
  formula,
  coef,
  nsim = 1,
  output = c("network", "stats", "edgelist"),
  constraints = ~.,
  monitor = NULL,
  basis = NULL,
  seed = NULL,
  simplify = TRUE,
  control = control.ergmrs(),
  verbose = FALSE,
  ...
) {
  check_no_other_arguments(...)
  problem <- read_problem(formula, constraints, basis)
  if (missing(coef)) {
    refuse("argument", "Give `coef`: one number for each of ", enumerate(problem$names), ".")
  }
  control <- read_control(control)
  simulation <- core_simulation(read_coefs(coef, problem), nsim, seed, control)
  draw_from(problem, simulation, output, monitor, simplify, control, verbose)
}

#' @rdname ergmrs_simulate
#' @importFrom stats simulate
#' @export
simulate.ergmrs <- function(
  object,
  nsim = 1,
  seed = NULL,
  coef = NULL,
  output = c("network", "stats", "edgelist"),
  constraints = NULL,
  monitor = NULL,
  basis = NULL,
  simplify = TRUE,
  control = control.ergmrs(),
  verbose = FALSE,
  ...
) {
  check_no_other_arguments(...)
  at <- fit_at(object, coef, constraints, basis, parent.frame())
  control <- read_control(control)
  simulation <- core_simulation(at$theta, nsim, seed, control, at$memory)
  draw_from(at$problem, simulation, output, monitor, simplify, control, verbose)
}

# The fit's model on another network. Its terms' arguments are looked up in `env`.
rebase <- function(fit, basis, env) {
  constraints <- fit$problem$constraints
  environment(fit$formula) <- environment(constraints) <- env
  problem <- read_problem(fit$formula, constraints, basis)
  if (!identical(problem$names, fit$problem$names)) {
    refuse(
      "argument",
      c("On `basis` the model has the coefficients ", enumerate(problem$names), ", not those of "),
      "the fit. Give its node attributes the same levels."
    )
  }
  problem
}

read_coefs <- function(coef, problem) {
  # Values that the formula itself fixes may be left out.
  wanted <- is.na(problem$fixed) | length(coef) == length(problem$names)
  theta <- problem$fixed
  theta[wanted] <- match_coefs(coef, problem$names[wanted], name = "coef")
  check_decays(theta, problem)
}

# `memory` is a fit's, and holds only for its own network, coefficients and moves.
core_simulation <- function(theta, nsim, seed, control, memory = NULL) {
  list(
    theta = theta,
    draws = check_count(nsim, min = 1, max = 1e7),
    memory = if (control$proposal == "mixed") memory,
    correlation = control$correlation,
    proposal = control$proposal,
    seed = core_seed(seed %||% control$seed)
  )
}

MOST_OUTPUT <- 2e8

draw_from <- function(problem, simulation, output, monitor, simplify, control, verbose) {
  output <- check_choice(output, c("network", "stats", "edgelist"))
  simplify <- check_flag(simplify)
  nw <- problem$network
  if (!is.null(monitor) && !inherits(monitor, "formula")) {
    refuse("argument", "`monitor` must be a formula, as in `monitor = ~triangles`.")
  }
  # The chain keeps the model's statistics. Those of curved terms are counted like monitored ones.
  curved <- !vapply(problem$blocks, function(block) is.null(block$expanded), NA)
  monitored <- reported_blocks(if (!is.null(monitor)) read_terms(monitor, nw)$blocks)
  counted <- c(reported_blocks(problem$blocks[curved]), monitored)
  columns <- reported_columns(problem$blocks, curved, monitored)
  size <- length(columns) + if (output != "stats") length(nw$ties$tails) + nw$frame$nodes else 0
  if (size * as.double(simulation$draws) > MOST_OUTPUT) {
    refuse(
      "limit",
      c("That output would hold over ", format_count(MOST_OUTPUT), " statistics, ties and nodes, "),
      "the limit. Lower `nsim`, or ask for `output = \"stats\"`."
    )
  }
  problem$target <- NULL
  request <- list(
    problem = core_problem(problem),
    simulation = simulation,
    monitor = core_terms(counted),
    ties = output != "stats"
  )
  draws <- run_core(
    c("simulate", "draws"),
    request,
    core_threads(control$threads),
    check_verbose(verbose),
    control$parallel
  )
  statistics <- draws$statistics[, columns, drop = FALSE]
  colnames(statistics) <- names(columns)
  if (output == "stats") {
    return(statistics)
  }
  networks <- if (output == "network") {
    write_networks(nw, draws$ties)
  } else {
    edge_lists(nw, draws$ties)
  }
  if (simplify && length(networks) == 1) {
    return(networks[[1]])
  }
  structure(networks, stats = statistics, class = c("ergmrs_networks", "list"))
}

# Where the reported statistics lie among the core's columns: the model's, and then the counted.
reported_columns <- function(blocks, curved, monitored) {
  own <- lengths(lapply(blocks, .subset2, "names"))
  shown <- vapply(
    blocks,
    function(block) length(block_field(reported_blocks(list(block)), "names")),
    1L
  )
  firsts <- ifelse(curved, sum(own) + cumsum(shown * curved) - shown, cumsum(own) - own)
  later <- sum(own) + sum(shown[curved]) + seq_along(block_field(monitored, "names"))
  names <- block_field(c(reported_blocks(blocks), monitored), "names")
  stats::setNames(c(sequence(shown, from = firsts + 1), later), names)
}

edge_lists <- function(nw, tie_sets) {
  lapply(tie_sets, function(ties) {
    structure(
      cbind(ties$tails, ties$heads)[order(ties$tails, ties$heads), , drop = FALSE],
      n = nw$frame$nodes,
      vnames = nw$attributes$vertex.names,
      directed = nw$frame$directed,
      bipartite = nw$frame$first_mode %||% FALSE,
      loops = FALSE,
      class = c("matrix_edgelist", "edgelist", "matrix", "array")
    )
  })
}

#' @export
print.ergmrs_networks <- function(x, ...) {
  cat("A list of", length(x), "simulated networks. Their statistics, in `attr(, \"stats\")`:\n")
  print(utils::head(attr(x, "stats"), 10))
  invisible(x)
}
