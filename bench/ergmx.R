# Runs ergmx, a Python package, on models of the suite. The Python that PYTHON names, or else
# python3, needs `pip install ergmx igraph pandas`.
#
#   Rscript bench/ergmx.R [model ...]
#
# prints the CPU seconds of a fit with its log-likelihood and summary, there and in ergmrs.

export_network <- function(nw, stem) {
  names <- setdiff(network::list.vertex.attributes(nw), "na")
  nodes <- sapply(names, network::get.vertex.attribute, x = nw, simplify = FALSE)
  size <- network::network.size(nw)
  first_mode <- if (network::is.bipartite(nw)) nw$gal$bipartite else size
  nodes$second_mode <- seq_len(size) > first_mode
  ties <- lapply(list(nw, is.na(nw)), network::as.edgelist)
  ends <- do.call(rbind, ties)
  missing <- rep(c(FALSE, TRUE), vapply(ties, nrow, 1L))
  ties <- data.frame(tail = ends[, 1], head = ends[, 2], na = missing)
  utils::write.csv(nodes, paste0(stem, "-nodes.csv"), row.names = FALSE)
  utils::write.csv(ties, paste0(stem, "-ties.csv"), row.names = FALSE)
}

export_models <- function(models, folder) {
  rows <- lapply(names(models), function(name) {
    model <- models[[name]]
    nw <- eval(model$formula[[2]], environment(model$formula))
    export_network(nw, file.path(folder, name))
    data.frame(
      model = name,
      directed = network::is.directed(nw),
      formula = deparse1(model$formula[[3]]),
      constraints = if (is.null(model$constraints)) "" else deparse1(model$constraints[[2]])
    )
  })
  utils::write.csv(do.call(rbind, rows), file.path(folder, "models.csv"), row.names = FALSE)
}

# A data frame of model, seed and CPU seconds. The task "bayes" leaves its draws in `folder`.
time_ergmx <- function(models, task = "fit", seeds = 1:3, folder = withr::local_tempdir()) {
  export_models(models, folder)
  arguments <- c("bench/time_ergmx.py", task, shQuote(folder), seeds)
  utils::read.csv(text = system2(Sys.getenv("PYTHON", "python3"), arguments, stdout = TRUE))
}

if (sys.nframe() == 0) {
  source("bench/models.R")
  chosen <- commandArgs(trailingOnly = TRUE)
  chosen <- if (length(chosen)) match.arg(chosen, names(models), TRUE) else names(models)
  timing <- new.env()
  sys.source("bench/timing.R", timing)
  rows <- lapply(chosen, function(name) {
    ours <- timing$median_of(lapply(1:10, timing$time_fit, model = models[[name]]))
    peer <- stats::median(time_ergmx(models[name])$cpu, na.rm = TRUE)
    message(name, ": ", peer)
    data.frame(Model = name, ergmrs = ours, ergmx = peer, Ratio = peer / ours)
  })
  table <- do.call(rbind, rows)
  timing$print_markdown(timing$rounded(table))
  cat("\nGeometric mean of the ratios:", round(timing$geometric_mean(table$Ratio), 1), "\n")
}
