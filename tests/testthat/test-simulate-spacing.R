test_that("successive draws correlate about as much as was asked", {
  formula <- karate ~ edges + gwesp(0.25, TRUE)
  found <- function(seed, correlation) {
    control <- seeded(seed, correlation = correlation)
    draws <- ergmrs_simulate(formula, c(-3.3, 1.1), 1000, "stats", control = control)
    max(diag(cor(draws[-1, ], draws[-1000, ])))
  }
  for (correlation in c(0.1, 0.7)) {
    expect_lt(abs(mean(vapply(1:8, found, 0, correlation)) - correlation), 0.1)
  }
  expect_error(control.ergmrs(correlation = 1), "`correlation`", class = "ergmrs_argument")
})

test_that("a first draw is far from the observed network however short the spacing", {
  fit <- ergmrs(samplk3 ~ edges + mutual + gwesp(0.25, TRUE), control = seeded())
  shared <- function(seed, correlation) {
    drawn <- simulate(fit, seed = seed, control = control.ergmrs(correlation = correlation))
    sum(as.matrix(drawn) * as.matrix(samplk3))
  }
  # Nodes are exchangeable, so an independent draw shares 56 * 56 / 306 ties on average.
  expect_equal(mean(vapply(1:100, shared, 0, 0.99)), 56^2 / 306, tolerance = 0.12)
})

test_that("a burn-in from an empty network reaches the model", {
  nw <- network::network.initialize(3000)
  weights <- proportions(c(1, 2 * exp(-7.5), exp(-15 + 7.5)))
  pairs <- choose(3000, 2)
  drawn <- vapply(
    1:4,
    \(seed) ergmrs_simulate(nw ~ edges + mutual, c(-7.5, 7.5), output = "stats", seed = seed)[2],
    0
  )
  expect_lt(abs(mean(drawn) - pairs * weights[3]), 4 * sqrt(pairs * weights[3] / 4))
})

test_that("direct draws give each dyad its own chance, and keep fixed dyads", {
  worlds <- list(
    universe(5, FALSE, 0, "12"),
    universe(4, TRUE, 0, "12"),
    universe(6, FALSE, 3, "14")
  )
  for (world in worlds) {
    nw <- world$draw(2)
    seen <- as.matrix(nw, expand.bipartite = TRUE)[world$pairs(TRUE)]
    first <- seq_along(seen) <= 3
    cases <- list(
      list(~., TRUE),
      list(~ fixallbut(world$pairs(!first)), !first),
      list(~ fixallbut(world$pairs(first)), first),
      list(~ fixedas(absent = world$pairs(seq_along(seen) == 2)), seq_along(seen) != 2)
    )
    for (case in cases) {
      formula <- nw ~ edges + nodematch("kind")
      drawn <- ergmrs_simulate(formula, c(-1, 2), 2000, "edgelist", case[[1]], seed = 1)
      keys <- paste(world$dyads$tail, world$dyads$head)
      tied <- vapply(drawn, \(ties) keys %in% paste(ties[, 1], ties[, 2]), logical(length(keys)))
      chances <- ifelse(rep_len(case[[2]], length(seen)), plogis(2 * world$dyads$alike - 1), seen)
      errors <- sqrt(chances * (1 - chances) / 2000)
      expect_true(all(abs(rowMeans(tied) - chances) <= 4 * errors))
      expect_equal(var(colSums(tied)), sum(chances * (1 - chances)), tolerance = 0.12)
      recount <- cbind(colSums(tied), colSums(tied * world$dyads$alike))
      expect_equal(attr(drawn, "stats"), recount, ignore_attr = TRUE)
    }
  }
})

test_that("coefficients that would fill a huge network are refused", {
  nw <- ergmrs_network(data.frame(from = 1, to = 2), data.frame(id = 1:1e5), directed = FALSE)
  expect_error(ergmrs_simulate(nw ~ edges, 0, output = "stats"), class = "ergmrs_limit")
})
