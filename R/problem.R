# A model with its network and constraints, as plain data: what read_model() gives, and `space`.
read_problem <- function(formula, constraints = ~., basis = NULL) {
  problem <- read_model(formula, basis)
  if (!length(problem$names)) {
    refuse("formula", "The formula gives no statistics. Add a term, such as `edges`.")
  }
  problem$space <- read_constraints(constraints, problem$network)
  problem$constraints <- detach_formulas(constraints %||% ~.)
  settle_shells(problem)
}

core_problem <- function(problem) {
  list(
    network = core_network(problem$network),
    terms = core_terms(problem$blocks),
    space = core_space(problem$space),
    target = if (!is.null(problem$target)) for_core(problem$target)
  )
}

# The core's options for a maximum likelihood estimate without its log-likelihood.
core_options <- function(problem, init, control, seed = NULL) {
  list(
    init = for_core(init),
    offset = problem$offset,
    pseudo = FALSE,
    naive_errors = control$MPLE.covariance.method == "invHess",
    force_sampling = control$force.main,
    log_likelihood = FALSE,
    precision = control$precision,
    most_rounds = control$MCMLE.maxit,
    proposal = control$proposal,
    seed = core_seed(seed %||% control$seed)
  )
}

# The core takes NaN for a number that is not given.
for_core <- function(x) replace(as.double(x), is.na(x), NaN)

# One value for each of `names`: in order, or by name if all of those are there.
match_coefs <- function(values, names, allow_na = FALSE, name = deparse1(substitute(values))) {
  if (!is.numeric(values) && !(is.logical(values) && all(is.na(values)))) {
    refuse("argument", "`", name, "` must be numbers, one for each of ", enumerate(names), ".")
  }
  if (length(values) != length(names)) {
    refuse(
      "argument",
      c("`", name, "` has ", length(values), ngettext(length(values), " value", " values")),
      c(", but needs ", length(names)),
      if (length(names)) c(": one for each of ", enumerate(names)),
      "."
    )
  }
  if (!allow_na && anyNA(values)) {
    refuse("argument", "`", name, "` has NA for ", enumerate(names[is.na(values)]), ".")
  }
  if (!anyDuplicated(names) && setequal(names(values), names)) {
    values <- values[names]
  }
  misplaced <- which(names(values) %in% names & names(values) != names)
  if (length(misplaced)) {
    refuse(
      "argument",
      c("`", name, "` has `", names(values)[misplaced[1]], "` in place ", misplaced[1], ". "),
      c("Give the values in the order ", enumerate(names), ", or with exactly those names.")
    )
  }
  as.double(values)
}

# Which coefficients are the decays of curved terms.
are_decays <- function(problem) !is.na(problem$start)

# Values that cannot be decays are refused; other coefficients may be infinite.
check_decays <- function(theta, problem) {
  wrong <- are_decays(problem) & (is.infinite(theta) | theta < 0) & !is.na(theta)
  if (any(wrong)) {
    refuse("argument", enumerate(problem$names[wrong]), " must be finite and not negative.")
  }
  theta
}
