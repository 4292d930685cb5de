//! Exact fits and draws for any model, where the graphs are few enough to visit them all.
//!
//! These are also the networks that chains serve worst: their statistics are often at or near a
//! bound, and their models often have two modes.

mod census;
mod walk;

use std::ops::ControlFlow;

use nalgebra::DMatrix;

use self::census::Census;
use self::walk::{Bits, Walk};
use super::coefs::Coefs;
use super::exact::breaks_offsets;
use super::maximise::maximise;
use super::{Failure, Fit, LogLik, Method, Options, Outcome, Problem, Simulation, Trouble};
use crate::error::Result;
use crate::graph::Graph;
use crate::random::{seeded, uniform};
use crate::runner::Runner;
use crate::space::Space;
use crate::terms::Entry;

/// The memory that an enumerated fit reports, which asks for enumerated draws in turn.
pub const NO_MEMORY: f64 = 0.0;

/// Change statistics cost more in a large network, of which only a few dyads may be free.
fn is_small(space: &Space) -> bool {
    let most_dyads = if space.free.frame().nodes <= 12 { 21 } else { 16 };
    space.degeneracy.is_none() && space.free.count() <= most_dyads
}

/// None if there are too many graphs, or too many that differ.
pub fn fit(problem: &Problem, options: &Options, runner: &Runner) -> Result<Option<Outcome>> {
    if options.force_sampling || !is_small(&problem.space) {
        return Ok(None);
    }
    Census::take(problem, runner)?
        .map(|census| solve(problem, options, &census, runner))
        .transpose()
}

fn solve(
    problem: &Problem,
    options: &Options,
    census: &Census,
    runner: &Runner,
) -> Result<Outcome> {
    let (model, mut coefs) = (&problem.model, Coefs::new(problem, options));
    coefs.sees_every_graph = true;
    let failure = |trouble, coefs: Coefs| {
        Ok(Err(Failure { trouble, theta: coefs.theta, samples: Vec::new() }))
    };
    let mut tables = census.tables(problem, &coefs.theta);
    if breaks_offsets(problem, &coefs, &tables.all) {
        return failure(Trouble::Impossible, coefs);
    }
    let asked = coefs.free.clone();
    let information = tables.all.moments(model, &coefs.theta).information;
    coefs.settle(problem, &asked, &information, &[&tables.all]);
    let maximum = loop {
        let maximum = maximise(model, &coefs.theta, &coefs.free, 1e-14, runner, |theta| {
            tables.moments(model, theta)
        })?;
        coefs.theta.clone_from(&maximum.theta);
        if !problem.missing.is_empty() {
            tables = census.tables(problem, &coefs.theta);
        }
        let information = tables.all.moments_above(model, &coefs.theta, 1e-8).information;
        if !coefs.settle(problem, &asked, &information, &[&tables.all]) {
            break maximum;
        }
    };
    let (factor, definite) = maximum.moments.factor(&coefs.interior(problem));
    // Only target statistics that no mixture of graphs can have make a likelihood pass 1.
    let value = maximum.moments.value;
    let is_sound = maximum.converged && definite && factor.dropped.is_empty() && value < 1e-6;
    if !is_sound || coefs.runs_off_along_a_curve(problem) {
        return failure(Trouble::Unsettled, coefs);
    }
    Ok(Ok(Box::new(Fit {
        method: Method::Exact,
        standing: coefs.standing(problem),
        covariance: factor.inverse(),
        monte_carlo_covariance: DMatrix::zeros(model.coefs(), model.coefs()),
        log_likelihood: Some(LogLik { value, error: 0.0, absolute: true }),
        sample: Some(census.quantiles(model, &mut tables.all, &coefs.theta)),
        theta: coefs.theta,
        shells: None,
    })))
}

/// Whether the simulation is from an enumerated fit.
pub fn serves(simulation: &Simulation) -> bool {
    simulation.memory == Some(NO_MEMORY) && is_small(simulation.space)
}

/// Independent draws, which no valley between modes and no bound can hold back.
pub fn simulate<T: Send>(
    simulation: &Simulation,
    runner: &Runner,
    keep: impl Fn(&Graph, &[f64]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let Simulation { model, space, start, theta, draws, seed, .. } = *simulation;
    let (weights, mut walk) = (model.weights(theta), Walk::new(model, space, start));
    let (mut graphs, mut scores): (Vec<Bits>, Vec<f64>) = Default::default();
    let add = |score: f64, entry: &Entry| score + entry.value * weights[entry.index as usize];
    let _finished = walk.run(runner, add, |walk, score| {
        graphs.push(walk.toggled);
        scores.push(score);
        ControlFlow::Continue(())
    })?;
    let (top, mut total) = (scores.iter().copied().fold(f64::MIN, f64::max), 0.0);
    for score in &mut scores {
        total += (*score - top).exp();
        *score = total;
    }
    let (mut random, mut graph, mut toggled) = (seeded(seed), start.clone(), 0);
    let draw = |_| {
        runner.check()?;
        let point = total * uniform(&mut random);
        let drawn = graphs[scores.partition_point(|&below| below <= point)];
        let differing = drawn ^ std::mem::replace(&mut toggled, drawn);
        for (_, &dyad) in walk.dyads.iter().enumerate().filter(|(bit, _)| differing >> bit & 1 == 1)
        {
            graph.toggle(dyad);
        }
        keep(&graph, &model.count(&graph, runner)?)
    };
    (0..draws).map(draw).collect()
}

#[cfg(test)]
mod tests;
