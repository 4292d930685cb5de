# All graphs on a few nodes. A graph is a number with a bit for each dyad.

universe <- function(nodes, directed, first_mode, base) {
  dyads <- expand.grid(tail = seq_len(nodes), head = seq_len(nodes))
  joinable <- if (first_mode) {
    dyads$tail <= first_mode & dyads$head > first_mode
  } else {
    dyads$tail < dyads$head | directed & dyads$tail > dyads$head
  }
  dyads <- dyads[joinable, ]
  kind <- rep_len(c("a", "b"), nodes)
  dyads$alike <- kind[dyads$tail] == kind[dyads$head]
  numbers <- seq_len(2^nrow(dyads)) - 1L
  bits <- lapply(2^(seq_len(nrow(dyads)) - 1), function(bit) bitwAnd(numbers, bit) > 0)
  count <- function(which) Reduce(`+`, bits[which], 0L * numbers)
  ends <- function(nodes) lapply(seq_len(max(dyads$head)), function(node) count(nodes(node)))
  outs <- ends(function(node) dyads$tail == node)
  ins <- ends(function(node) dyads$head == node)
  tied <- paste0(dyads$tail, dyads$head) %in% base
  base <- sum(2^(which(tied) - 1)) + 1
  kept <- function(values) Reduce(`&`, lapply(values, function(value) value == value[base]))
  draw <- function(graph) {
    nw <- network::network.initialize(
      nodes,
      directed,
      bipartite = if (first_mode) first_mode else FALSE
    )
    nw <- network::set.vertex.attribute(nw, "kind", kind)
    ties <- dyads[vapply(bits, `[`, NA, graph), ]
    network::add.edges(nw, ties$tail, ties$head)
  }
  list(
    dyads = dyads,
    bits = bits,
    count = count,
    ends = ends,
    outs = outs,
    ins = ins,
    kept = kept,
    draw = draw,
    degrees = Map(`+`, outs, ins),
    most = function(values) do.call(pmax, values),
    least = function(values) do.call(pmin, values),
    fixed = function(which) kept(bits[which]),
    pairs = function(which) as.matrix(dyads[which, 1:2]),
    edges = count(TRUE),
    alike = count(dyads$alike)
  )
}

# The undirected graphs on 6 nodes, with `partners[, k]` counting ties with k shared partners.
six_node_graphs <- function() {
  world <- universe(6, FALSE, 0, "12")
  place <- matrix(0, 6, 6)
  place[world$pairs(TRUE)] <- seq_along(world$bits)
  tie <- function(i, j) world$bits[[place[min(i, j), max(i, j)]]]
  shared <- mapply(
    function(i, j) tie(i, j) * Reduce(`+`, lapply((1:6)[-c(i, j)], \(k) tie(i, k) & tie(j, k))),
    world$dyads$tail,
    world$dyads$head
  )
  world$partners <- vapply(1:4, function(k) rowSums(shared == k), as.double(world$edges))
  world$triangles <- rowSums(shared) / 3
  world$agrees_with <- function(nw) {
    seen <- as.matrix(nw)[world$pairs(TRUE)]
    Reduce(`&`, Map(`==`, world$bits[!is.na(seen)], seen[!is.na(seen)]))
  }
  world
}

# Holds a fit against the maximum of the likelihood. `scores(theta)` is each graph's log weight,
# and `seen` marks the graphs that agree with the data.
expect_maximum <- function(fit, scores, seen) {
  loss <- function(theta) {
    weights <- exp(scores(theta))
    log(sum(weights)) - log(sum(weights[seen]))
  }
  free <- coef(fit)[fit$standing == "estimated"]
  exact <- stats::optim(free, loss, method = "BFGS", hessian = TRUE)
  errors <- sqrt(diag(vcov(fit)))[names(free)]
  tolerance <- if (fit$method == "exact") 1e-4 else 0.1
  testthat::expect_lt(max(abs(free - exact$par) / errors), tolerance)
  testthat::expect_lt(abs(logLik(fit) + exact$value), tolerance)
  invisible(errors / sqrt(diag(solve(exact$hessian))))
}
