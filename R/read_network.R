MOST_NODES <- 1e7

# The form in which the package holds every kind of input:
#   frame       nodes, directed, first_mode (NULL unless two-mode)
#   ties        tails and heads, sorted; tail < head if undirected
#   missing     the same, for dyads whose state is unknown
#   attributes  a named list of node attributes, among them vertex.names
#   named       whether those names do more than count the nodes
#   covariates  a named list of the network's own attributes
#   order       each node's place in the source, if the first mode had to be moved to the front
#   tie_places  each tie's place in the source
#   source      the user's object
read_network <- function(x) {
  UseMethod("read_network")
}

#' @export
read_network.default <- function(x) {
  if (is.matrix(x) || inherits(x, "Matrix")) {
    return(if (is_edge_list(x)) read_edge_list(x) else read_adjacency(x))
  }
  if (is.list(x) && length(x) && inherits(x[[1]], c("network", "igraph"))) {
    refuse("unsupported", "Models of several networks are not supported. Give one network.")
  }
  refuse(
    "network",
    c("Expected a network, not an object of class ", enumerate(class(x)), ". Give a `network`, "),
    "an igraph graph, an adjacency matrix, or ties and nodes joined by `ergmrs_network()`."
  )
}

#' @export
read_network.ergmrs_network <- function(x) x

#' @export
read_network.data.frame <- function(x) read_edge_list(x)

#' @export
read_network.network <- function(x) {
  if (inherits(x, c("networkDynamic", "combined_networks"))) {
    refuse("unsupported", "Temporal and multi-network models are not supported. Give one network.")
  }
  if (!is.list(x) || !is.list(x$gal) || !isTRUE(length(x$val) == x$gal$n)) {
    refuse("network", "This is not a plain `network` object. Convert it to one first.")
  }
  if (isTRUE(x$gal$hyper)) {
    refuse("network", "The network is a hypergraph. Ties must join exactly two nodes.")
  }
  # Reading the lists directly is many times faster than network's accessors.
  edges <- statnet_edges(x)
  attributes <- lapply(by_name(x$val), simplify_values)
  new_network(
    nodes = x$gal$n,
    directed = x$gal$directed,
    first_mode = if (is.numeric(x$gal$bipartite) && x$gal$bipartite > 0) x$gal$bipartite,
    tails = unlist(edges$outl, use.names = FALSE),
    heads = unlist(edges$inl, use.names = FALSE),
    unknown = simplify_values(by_name(edges$atl)$na),
    attributes = attributes[names(attributes) != "na"],
    source = x,
    covariates = x$gal
  )
}

by_name <- function(records) .Call(wrap__fields_by_name, as.list(records))

# A deleted tie leaves NULL in its place.
statnet_edges <- function(x) by_name(x$mel[lengths(x$mel, use.names = FALSE) > 0])

simplify_values <- function(values) {
  sizes <- lengths(values)
  if (any(sizes > 1)) {
    return(values)
  }
  simple <- unlist(values, recursive = FALSE, use.names = FALSE) %||% NA
  if (all(sizes == 1)) {
    simple[seq_along(sizes)]
  } else {
    simple[ifelse(sizes == 1, cumsum(sizes), NA_integer_)]
  }
}

#' @export
read_network.igraph <- function(x) {
  check_node_count(igraph::vcount(x))
  ends <- igraph::as_edgelist(x, names = FALSE)
  attributes <- igraph::vertex_attr(x)
  attributes$vertex.names <- attributes[["name"]] %||% attributes[["vertex.names"]]
  covariates <- igraph::graph_attr(x)
  second <- attributes[["type"]]
  two_mode <- is.logical(second) &&
    !anyNA(second) &&
    !isFALSE(covariates[["bipartite"]]) &&
    any(second) &&
    !all(second) &&
    all(second[ends[, 1]] != second[ends[, 2]])
  new_network(
    nodes = igraph::vcount(x),
    directed = igraph::is_directed(x),
    first_mode = if (two_mode) !second,
    tails = ends[, 1],
    heads = ends[, 2],
    unknown = tie_attribute(x, "na"),
    attributes = attributes,
    source = x,
    covariates = covariates
  )
}

# A value for each tie of the source, in its order; NULL if there is no such attribute.
tie_attribute <- function(source, name) {
  if (inherits(source, "network")) {
    values <- by_name(statnet_edges(source)$atl)[[name]]
    if (!is.null(values)) simplify_values(values)
  } else if (inherits(source, "igraph")) {
    # Asking for the attribute by name would first list every edge, which is slow.
    igraph::edge_attr(source)[[name]]
  } else if (is.data.frame(source)) {
    source[[name]]
  }
}

# The parts of a network that the core reads.
core_network <- function(nw) unclass(nw)[c("frame", "ties", "missing")]
