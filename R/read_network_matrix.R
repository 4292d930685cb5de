# Networks given as adjacency matrices, and the tables that describe their nodes.

# The cells that are not zero: their rows `i`, columns `j` and values `x`.
matrix_cells <- function(x) {
  if (inherits(x, "Matrix")) {
    cells <- Matrix::mat2triplet(methods::as(x, "generalMatrix"), uniqT = TRUE)
    cells$x <- cells[["x"]] %||% rep(1, length(cells$i))
    return(without_cells(cells, which(cells$x == 0)))
  }
  if (!is.numeric(x) && !is.logical(x)) {
    refuse("network", "An adjacency matrix must be numeric or logical.")
  }
  places <- .Call(wrap__nonzero_places, x)
  list(i = places %% nrow(x) + 1, j = places %/% nrow(x) + 1, x = x[places + 1])
}

without_cells <- function(cells, places) if (length(places)) lapply(cells, `[`, -places) else cells

# Whether the cells mirror each other, missing ones too.
are_symmetric <- function(cells) {
  by_row <- order(cells$i, cells$j, method = "radix")
  by_column <- order(cells$j, cells$i, method = "radix")
  all(cells$i[by_row] == cells$j[by_column]) &&
    all(cells$j[by_row] == cells$i[by_column]) &&
    (!anyNA(cells$x) || identical(is.na(cells$x[by_row]), is.na(cells$x[by_column])))
}

read_adjacency <- function(x) {
  options <- reading_options(x)
  square <- nrow(x) == ncol(x)
  incidence <- !square || isTRUE(options$bipartite)
  if (!square && (isFALSE(options$bipartite) || any(options$first_mode != nrow(x)))) {
    refuse("network", "A matrix that is not square is two-mode, and its rows are the first mode.")
  }
  if (
    square &&
      all(names(options) %in% c("nodes", "simplify")) &&
      names_two_sets(rownames(x), colnames(x))
  ) {
    refuse(
      "network",
      "The matrix is square, but its rows and columns have different names. Say whether they are ",
      "different nodes, with `ergmrs_network(x, bipartite = TRUE)` or `FALSE`."
    )
  }
  nodes <- if (incidence) sum(dim(x)) else nrow(x)
  check_node_count(nodes)
  # Matrix can tell a symmetric one at once, and then half of it will do.
  halved <- inherits(x, "sparseMatrix") &&
    !incidence &&
    !isTRUE(options$directed) &&
    identical(rownames(x), colnames(x)) &&
    Matrix::isSymmetric(x, tol = 0, checkDN = FALSE)
  cells <- matrix_cells(if (halved) Matrix::triu(x) else x)
  if (any(cells$x != 1, na.rm = TRUE) || anyNA(cells$x) && any(is.nan(cells$x))) {
    refuse(
      "network",
      "The matrix holds values other than 0, 1 and NA, and valued ties are not supported. ",
      "Choose which count as ties, as in `x > 0`."
    )
  }
  if (incidence) {
    cells$j <- cells$j + nrow(x)
    names <- c(rownames(x), colnames(x))
    directed <- FALSE
  } else {
    names <- rownames(x) %||% colnames(x)
    cells$j <- match_names(colnames(x), names)[cells$j] %||% cells$j
    diagonal <- which(cells$i == cells$j)
    cells <- without_cells(cells, diagonal[is.na(cells$x[diagonal])])
    symmetric <- halved || are_symmetric(cells)
    directed <- (options$directed %||% !symmetric) && (is.null(options$first_mode) || !symmetric)
    if (!directed && symmetric && !halved) {
      cells <- without_cells(cells, which(cells$i > cells$j))
    }
  }
  names <- if (length(names) == nodes) names
  new_network(
    nodes = nodes,
    directed = directed,
    first_mode = if (incidence) nrow(x) else options$first_mode,
    tails = cells$i,
    heads = cells$j,
    unknown = is.na(cells$x),
    attributes = matrix_attributes(options$nodes, names, nodes),
    source = x
  )
}

# Names such as read.csv() makes up for columns do not count.
names_two_sets <- function(rows, columns) {
  length(rows) &&
    !all(grepl("^[VX][0-9]+$", columns)) &&
    !any(c(rows, make.names(rows)) %in% columns)
}

matrix_attributes <- function(nodes, names, count) {
  if (is.null(nodes)) {
    return(list(vertex.names = names))
  }
  attributes <- node_table(nodes)
  ids <- attributes$vertex.names
  if (length(ids) != count) {
    refuse("network", "The matrix has ", count, " nodes, but `nodes` has ", length(ids), ".")
  }
  if (is.null(names)) {
    return(attributes)
  }
  places <- match_ids(names, ids)
  in_place <- isTRUE(all(places == match_ids(names, names)))
  if (!in_place && (anyNA(places) || anyDuplicated(places))) {
    refuse("network", "The first column of `nodes` must hold the matrix's names, each once.")
  }
  if (in_place) attributes else lapply(attributes, `[`, places)
}

node_table <- function(nodes) {
  if (is.data.frame(nodes) && length(nodes)) {
    attributes <- as.list(nodes)
    ids <- attributes[["name"]] %||% attributes[["vertex.names"]] %||% attributes[[1]]
    attributes <- attributes[lengths(attributes) == nrow(nodes)]
    return(replace(attributes, "vertex.names", list(plain_ids(ids))))
  }
  if (is.numeric(nodes) && length(nodes) == 1) {
    check_node_count(check_number(nodes))
    nodes <- seq_len(check_count(nodes))
  }
  list(vertex.names = plain_ids(nodes))
}

plain_ids <- function(ids) {
  if (!is.atomic(ids) || !is.null(dim(ids)) || is.complex(ids) || is.raw(ids)) {
    refuse("network", "Nodes must be identified by numbers or names.")
  }
  ids <- if (is.object(ids) && !identical(class(ids), "AsIs")) as.character(ids) else as.vector(ids)
  if (is.character(ids)) enc2utf8(ids) else ids
}

# As match(), but the number 100000 is not the text "1e+05".
match_ids <- function(ids, among) {
  if (is.character(ids) == is.character(among)) {
    match(ids, among)
  } else {
    match(id_text(ids), id_text(among))
  }
}

id_text <- function(ids) if (is.double(ids)) sprintf("%.15g", ids) else as.character(ids)
