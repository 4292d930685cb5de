# Sections of bench/calls.R: statistics, reading networks, and making them.

# Ties that mostly join near neighbours on a ring, so that there are triangles.
random_ties <- function(nodes, kind, per_node = 4) {
  from <- sample.int(nodes, nodes * per_node, replace = TRUE)
  to <- (from + sample(c(-1, 1), length(from), TRUE) * (1 + rgeom(length(from), 0.1))) %% nodes + 1
  if (kind == "two-mode") {
    from <- (from + 1) %/% 2
    to <- (to + 1) %/% 2 + nodes / 2
  }
  ends <- if (kind == "directed") {
    cbind(from, to)
  } else {
    cbind(from = pmin(from, to), to = pmax(from, to))
  }
  as.data.frame(ends[from != to & !duplicated(ends %*% c(nodes, 1)), ])
}

random_nodes <- function(nodes) {
  data.frame(name = seq_len(nodes), g = sample(letters[1:5], nodes, TRUE), x = rnorm(nodes))
}

as_statnet <- function(ties, nodes, kind) {
  modes <- if (kind == "two-mode") nrow(nodes) / 2 else FALSE
  nw <- network::network.initialize(nrow(nodes), directed = kind == "directed", bipartite = modes)
  nw <- network::add.edges(nw, ties$from, ties$to)
  network::set.vertex.attribute(nw, c("g", "x"), nodes[c("g", "x")])
}

families <- list(
  undirected = alist(
    edges,
    nodematch("g") + nodefactor("g") + nodemix("g"),
    nodecov("x") + absdiff("x"),
    edgecov(weights),
    edgecov(nw),
    sociality,
    degree(0:5) + kstar(2:3) + gwdegree(0.5, TRUE),
    degree(1:3, "g") + kstar(2, "g"),
    nodecovrange("x") + nodefactordistinct("g"),
    gwesp(0.5, TRUE),
    gwesp,
    gwdsp(0.5, TRUE) + gwnsp(0.5, TRUE),
    triangle + tripercent,
    threetrail + degcor,
    cycle(4:5),
    nodefactor("g"):nodecov("x"),
    F(~triangle, ~ nodematch("g")) + S(~ kstar(2), ~ x > 0)
  ),
  directed = alist(
    mutual + asymmetric("g"),
    gwesp(0.5, TRUE) + gwdsp(0.5, TRUE, type = "RTP") + transitiveties,
    triadcensus + ttriple
  ),
  "two-mode" = alist(
    gwb1degree(0.5, TRUE) + gwb2dsp(0.5, TRUE),
    b1nodematch("g", alpha = 0.5) + b2starmix(2, "g") + b1twostar("g")
  )
)

counted <- function(nodes) paste(format(nodes, big.mark = ",", scientific = FALSE), "nodes")
at_sizes <- function(sizes, make) {
  lapply(sizes, function(size) function() c(list(label = counted(size)), make(size)))
}

terms_section <- function(kind) {
  cases <- lapply(families[[kind]], function(terms) {
    bquote(pair(ergmrs_stats(nw ~ .(terms)), summary(nw ~ .(terms))))
  })
  names(cases) <- paste0("`", vapply(families[[kind]], deparse1, ""), "`")
  input <- function(size) {
    list(
      nw = as_statnet(random_ties(size, kind), random_nodes(size), kind),
      weights = if (kind == "undirected") tcrossprod(rnorm(size))
    )
  }
  list(cases = cases, inputs = at_sizes(c(30, 3000), input))
}

every_kind <- function(size) {
  ties <- random_ties(size, "undirected", per_node = 3)
  nodes <- random_nodes(size)
  sparse <- Matrix::sparseMatrix(
    c(ties[[1]], ties[[2]]),
    c(ties[[2]], ties[[1]]),
    x = 1,
    dims = c(size, size)
  )
  list(
    ties = ties,
    nodes = nodes,
    named_ties = list2DF(lapply(ties, function(ids) paste0("n", ids))),
    named_nodes = replace(nodes, "name", paste0("n", nodes$name)),
    graph = igraph::graph_from_data_frame(ties, FALSE, nodes),
    nw = as_statnet(ties, nodes, "undirected"),
    sparse = sparse,
    dense = if (size <= 2000) as.matrix(sparse)
  )
}

network_sections <- list(
  "Loading, in a fresh R" = list(
    cases = alist(
      "`library(ergmrs)`, with R's own start" = pair(in_fresh_r("ergmrs"), in_fresh_r("ergm")),
      "`ergmrs_terms()`" = ergmrs_terms()
    ),
    inputs = list(function() list(label = ""))
  ),
  "Reading input" = list(
    cases = alist(
      "`network`; peer `as.edgelist()`" = pair(ergmrs_network(nw), network::as.edgelist(nw)),
      "igraph" = ergmrs_network(graph),
      "Data frame of numbers; peer igraph" = pair(
        ergmrs_network(ties, nodes, FALSE),
        igraph::graph_from_data_frame(ties, FALSE, nodes)
      ),
      "Data frame of names; peer igraph" = pair(
        ergmrs_network(named_ties, named_nodes, FALSE),
        igraph::graph_from_data_frame(named_ties, FALSE, named_nodes)
      ),
      "Sparse matrix; peer igraph" = pair(
        ergmrs_network(sparse),
        igraph::graph_from_adjacency_matrix(sparse, "undirected")
      )
    ),
    inputs = at_sizes(c(30, 5e4), every_kind)
  ),
  "Reading dense input" = list(
    cases = alist(
      "Matrix; peer igraph" = pair(
        ergmrs_network(dense),
        igraph::graph_from_adjacency_matrix(dense, "undirected")
      )
    ),
    inputs = at_sizes(c(30, 2000), every_kind)
  ),
  "Terms, undirected" = terms_section("undirected"),
  "Terms, directed" = terms_section("directed"),
  "Terms, two-mode" = terms_section("two-mode"),
  "Networks with target statistics" = list(
    cases = alist(
      "`edges + nodematch + concurrent`" = pair(
        ergmrs_san(partners, target.stats = partner_counts, basis = empty),
        san(partners, target.stats = partner_counts, basis = empty)
      ),
      "`edges + triangle + kstar(2)`" = pair(
        ergmrs_san(markov, target.stats = markov_counts, basis = empty),
        san(markov, target.stats = markov_counts, basis = empty)
      )
    ),
    inputs = at_sizes(c(100, 1e4), function(size) {
      list(
        empty = as_statnet(NULL, random_nodes(size), "undirected"),
        partners = ~ edges + nodematch("g") + concurrent,
        partner_counts = c(0.4, 0.3, 0.12) * size,
        markov = ~ edges + triangle + kstar(2),
        markov_counts = c(3, 0.8, 20) * size
      )
    })
  )
)

in_fresh_r <- function(package) {
  code <- shQuote(paste0("library(", package, ")"))
  stopifnot(system2(file.path(R.home("bin"), "Rscript"), c("-e", code), stderr = FALSE) == 0)
}
