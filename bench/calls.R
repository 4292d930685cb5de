# Times each call of the package, on a small and a large input, beside its peer where there is one.
# Run from the repository's root with ergmrs, ergm and igraph installed:
#
#   Rscript bench/calls.R [a pattern that picks sections, such as "terms|input"]
#
# Times are CPU milliseconds for one call on one thread, averaged over at least 0.15 s of calls.
# Fits are in bench/fits.R, and posteriors in bench/bayes.R.

suppressMessages({
  library(ergm)
  library(ergmrs)
})
timing <- new.env()
sys.source("bench/timing.R", timing)
bench <- new.env()
# A collection before each batch would take longer than the calls, in a process this large.
bench$seconds_each <- function(run) {
  now <- function() sum(proc.time()[c(1, 2, 4, 5)])
  start <- now()
  calls <- 0
  while (now() - start < 0.15) {
    suppressWarnings(suppressMessages(
      for (call in 0:calls) {
        run()
      }
    ))
    calls <- 2 * calls + 1
  }
  (now() - start) / calls
}
for (file in c("models.R", file.path("calls", c("networks.R", "fitted.R", "cores.R")))) {
  sys.source(file.path("bench", file), bench)
}
grDevices::pdf(NULL)

milliseconds <- function(code, scope) {
  run <- function() eval(code, scope)
  set.seed(1)
  # The first call may load code, which matters only if it is quick.
  first <- timing$timed(run())
  if (first$failed) {
    stop("In ", deparse1(code), ": ", conditionMessage(first$value))
  }
  1000 * if (first$cpu > 1) first$cpu else bench$seconds_each(run)
}

# A case is our call, or a `pair()` of ours and the peer's, or `figures()` that are not times.
measure <- function(case, scope) {
  kind <- deparse1(case[[1]])
  if (kind == "figures") {
    return(eval(case[[2]], scope))
  }
  calls <- if (kind == "pair") as.list(case)[-1] else list(case)
  times <- c(vapply(calls, milliseconds, 1, scope), NA)
  c(times[1:2], times[2] / times[1])
}

shown <- function(x) ifelse(is.na(x), "", prettyNum(signif(x, 2), ",", scientific = FALSE))

# A section has `cases`, and one or two `inputs`: functions that each list what the cases use, and
# give it a `label`.
section_rows <- function(title, section) {
  by_input <- lapply(section$inputs, function(make) {
    set.seed(1)
    scope <- list2env(suppressMessages(make()), parent = bench)
    figures <- vapply(section$cases, measure, numeric(3), scope)
    rbind(c(scope$label, "", ""), t(shown(figures)))
  })
  blank <- matrix("", length(section$cases) + 1, 3)
  cells <- do.call(cbind, c(by_input, list(blank))[1:2])
  cbind(c(paste0("**", title, "**"), names(section$cases)), cells)
}

sections <- c(bench$network_sections, bench$fitted_sections, bench$core_sections)
sections <- sections[grepl(c(commandArgs(TRUE), "")[1], names(sections), ignore.case = TRUE)]
print_rows <- function(rows) writeLines(paste("|", apply(rows, 1, paste, collapse = " | "), "|"))
header <- c("Call", "Small: ergmrs", "Peer", "Ratio", "Large: ergmrs", "Peer", "Ratio")
print_rows(rbind(header, c("---", rep("--:", 6))))
for (title in names(sections)) {
  print_rows(section_rows(title, sections[[title]]))
  message(title, ": ", round(sum(proc.time()[c(1, 2, 4, 5)])), " CPU seconds so far")
}
