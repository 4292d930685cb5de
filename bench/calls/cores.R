# Sections of bench/calls.R: shells and fibers. Fits of the shell model are in bench/shells.R.

core_sections <- list(
  "Shells of an igraph graph" = list(
    cases = alist(
      "`shell_index()`; peer `coreness()`" = pair(shell_index(graph), igraph::coreness(graph)),
      "`shell_distribution()`" = pair(shell_distribution(graph), table(igraph::coreness(graph))),
      "`graph_degeneracy()`" = pair(graph_degeneracy(graph), max(igraph::coreness(graph)))
    ),
    inputs = at_sizes(c(30, 1e6), function(size) list(graph = igraph::sample_gnm(size, 3 * size)))
  ),
  "Fibers" = list(
    cases = alist(
      "`fiber_test()`" = fiber_test(nw, threads = 1),
      "`fiber_test(given = ~degrees)`" = fiber_test(nw, given = ~degrees, threads = 1),
      "`fiber_test(given = ~edges)`" = fiber_test(nw, given = ~edges, threads = 1),
      "`fiber_sample(nsim = 100)`" = fiber_sample(nw, 100, threads = 1),
      "... of statistics" = fiber_sample(nw ~ edges + triangles, 100, threads = 1),
      "`fiber_bounds()`" = fiber_bounds(nw),
      "`plot_shells()`; peer `plot.network()`" = pair(plot_shells(nw), plot(nw))
    ),
    inputs = list(
      function() list(label = "`karate`", nw = ergmrs::karate),
      function() list(label = "`magnolia`", nw = get("faux.magnolia.high"))
    )
  ),
  "Counting, for degeneracy 3" = list(
    cases = alist(
      "`fiber_size()`" = fiber_size(counts, threads = 1),
      "`support_size()`" = support_size(sum(counts), 3, threads = 1),
      "`shell_polytope()` and `is_interior()`" = is_interior(shell_polytope(sum(counts), 3), counts)
    ),
    inputs = at_sizes(c(20, 80), function(size) list(counts = c(1, 2, 2, 5) * size / 10))
  )
)
