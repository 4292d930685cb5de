# Ten models with other terms, constraints and networks than those of the suite, in its form.
# They show what tuning on the suite is worth elsewhere. Source bench/models.R first.

utils::data("molecule", package = "ergm", envir = globalenv())

# Partnerships among 2,000 people, who favour their own age and group.
partners <- local({
  set.seed(2, kind = "Mersenne-Twister", sample.kind = "Rejection")
  age <- stats::runif(2000, 18, 60)
  group <- sample(letters[1:3], 2000, replace = TRUE)
  odds <- outer(group, group, "==") * 1.5 - abs(outer(age, age, "-")) / 5 - 6.7
  ties <- which(upper.tri(odds) & stats::runif(length(odds)) < stats::plogis(odds), arr.ind = TRUE)
  nw <- network::network.initialize(2000, directed = FALSE)
  nw <- network::add.edges(nw, ties[, 1], ties[, 2])
  network::set.vertex.attribute(nw, c("age", "group"), list(age, group))
  nw
})

# 600 people in 150 households of four, who know each other and a few others.
village <- local({
  set.seed(3, kind = "Mersenne-Twister", sample.kind = "Rejection")
  house <- rep(1:150, each = 4)
  place <- matrix(stats::runif(300), 150)[house, ]
  odds <- outer(house, house, "==") * 3 - 8 * as.matrix(stats::dist(place)) - 3.2
  tied <- upper.tri(odds) & stats::runif(length(odds)) < stats::plogis(odds)
  nw <- network::network(tied | t(tied), directed = FALSE)
  network::set.vertex.attribute(nw, "house", house)
  network::set.network.attribute(nw, "distance", unname(as.matrix(stats::dist(place))))
  nw
})

further_models <- list(
  business = list(
    formula = flobusiness ~ edges + edgecov(flomarriage) + nodecov("wealth") + gwesp(0.25, TRUE)
  ),
  tailors = list(
    formula = kapferer2 ~ edges + gwesp(0.25, fixed = TRUE) + gwnsp(0.25, fixed = TRUE)
  ),
  monks_bounded = list(
    formula = samplk2 ~ edges + mutual + edgecov(samplk1) + ttriple + ctriple,
    constraints = ~ bd(maxout = 4)
  ),
  molecule = list(formula = molecule ~ edges + kstar(2) + cycle(5)),
  regulation = list(
    formula = ecoli1 ~ edges + nodeofactor("self") + gwidegree(0.5, TRUE) + odegree(0:1)
  ),
  mesa_degrees = list(
    formula = faux.mesa.high ~ nodematch("Grade") + nodematch("Sex") + gwesp(0.25, fixed = TRUE),
    constraints = ~degrees
  ),
  mesa_edges = list(
    formula = faux.mesa.high ~ nodemix("Sex") + absdiffcat("Grade") + concurrent + isolates,
    constraints = ~edges
  ),
  clubs_chosen = list(
    formula = clubs ~ nodematch("town") + b2star(2) + gwb1dsp(0.25, fixed = TRUE),
    constraints = ~b1degrees
  ),
  partners = list(
    formula = partners ~ edges + nodematch("group") + absdiff("age") + concurrent + degree(3)
  ),
  village = list(
    formula = village ~ edges + nodematch("house") + edgecov("distance") + gwesp(0.25, TRUE)
  )
)
