# Times the calls that should work on a very large network. Run from the repository's root:
#
#   Rscript bench/million.R [nodes, by default 1e6] [a pattern that picks the calls]
#
# Each call runs in a process of its own, on one thread. Its peak memory, read from Linux's /proc,
# includes R and the input.
timing <- new.env()
sys.source("bench/timing.R", timing)
arguments <- commandArgs(TRUE)
nodes <- as.numeric(c(arguments, 1e6)[1])

# Mean degree 6: five ties in six are drawn alone, mostly within one of four groups, and the sixth
# belongs to a triangle.
make_input <- function(nodes) {
  set.seed(1)
  anyone <- function(count) sample.int(nodes, count, replace = TRUE)
  partner <- function(of) {
    other <- anyone(length(of))
    alike <- stats::runif(length(of)) < 0.3
    (other - alike * (other - of) %% 4 - 1) %% nodes + 1
  }
  lone <- anyone(2.5 * nodes)
  corner <- anyone(nodes / 6)
  second <- partner(corner)
  third <- partner(corner)
  from <- c(lone, corner, corner, second)
  to <- c(partner(lone), second, third, third)
  simple <- from != to & !duplicated(pmin(from, to) * nodes + pmax(from, to))
  list(
    ties = data.frame(from = from[simple], to = to[simple]),
    people = data.frame(name = seq_len(nodes), group = letters[seq_len(nodes) %% 4 + 1])
  )
}

measure <- function(call, kind, file) {
  suppressPackageStartupMessages(library(ergmrs))
  timing <- new.env()
  sys.source("bench/timing.R", timing)
  input <- readRDS(file)
  scope <- list2env(list(
    model = ~ edges + nodematch("group") + gwesp(0.25, fixed = TRUE),
    control = control.ergmrs(seed = 1, threads = 1)
  ))
  if (kind == "igraph") {
    nodes <- nrow(input$people)
    graph <- igraph::make_graph(t(as.matrix(input$ties)), nodes, directed = FALSE)
    scope$nw <- igraph::set_vertex_attr(graph, "group", value = input$people$group)
    rm(input, graph)
  } else {
    delayedAssign("nw", ergmrs_network(input$ties, input$people, FALSE), assign.env = scope)
    nodes <- nrow(input$people)
  }
  # These give about the input's numbers of ties, matches and triangles.
  scope$coefs <- c(log(3.65 / nodes), 0.9, (log(nodes) - 5) / 3)
  run <- timing$timed(eval(call, scope))
  if (run$failed) {
    stop(run$value)
  }
  peak <- grep("^VmHWM", readLines("/proc/self/status"), value = TRUE)
  c(signif(run$cpu, 2), round(as.numeric(gsub("\\D", "", peak)) / 1024))
}

calls <- alist(
  `ergmrs_stats()` = ergmrs_stats(model, nw),
  `shell_index()` = shell_index(nw),
  `MPLE, with Godambe's errors` = ergmrs(model, basis = nw, estimate = "MPLE", control = control),
  `ergmrs_simulate(), one network` = ergmrs_simulate(model, coefs, basis = nw, control = control)
)
calls <- calls[grepl(c(arguments[-1], "")[1], names(calls))]
file <- tempfile(fileext = ".rds")
saveRDS(make_input(nodes), file, compress = FALSE)
rows <- lapply(calls, function(call) {
  unlist(lapply(c("igraph", "data frame"), \(kind) callr::r(measure, list(call, kind, file))))
})
table <- data.frame(names(calls), do.call(rbind, rows))
names(table) <- c("Call", "igraph: CPU s", "Peak MB", "Data frame: CPU s", "Peak MB")
timing$print_markdown(table)
