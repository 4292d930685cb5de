//! The pseudo-likelihood's score: where resampling every dyad would take the counts, on average.
//!
//! Its mean under the model is zero, and it follows the counts closely, so it makes a good
//! control variate. Toggles that would break a bound on degrees are left out. Where the number of
//! ties is kept, no toggle is allowed, and there is no pull.

use super::chain::expand;
use super::far::FarDyads;
use super::near::{AHEAD, for_each_near, is_near};
use super::{Chain, Kernel};
use crate::error::Result;

use crate::graph::{Dyad, Graph, Side};
use crate::random::below;
use crate::runner::Runner;
use crate::terms::{Accumulator, Change, Counters, Entry, Reach, SparseRows, Toggle, dot};

/// Which dyads a pull visits one by one. Each way gives the same mean.
enum Visit {
    All,
    /// The others are counted by kind.
    Near(Box<FarDyads>),
    /// The others are sampled, which adds noise.
    Favoured(Reach),
}

impl Chain {
    /// About how many dyads [`Self::pull`] visits.
    pub fn pull_cost(&self, kernel: &Kernel) -> f64 {
        let near = |reach| {
            self.sweep() / 2 + if reach == Reach::TwoPaths { two_paths(&self.graph) / 2 } else { 0 }
        };
        let all = kernel.sampler.space.free.count();
        let visits = match self.plan_visit(kernel) {
            Visit::All => all,
            Visit::Near(_) => near(self.counters.reach()) + u64::from(self.graph.frame().nodes),
            Visit::Favoured(reach) => near(reach) + self.sweep(),
        };
        visits.min(all) as f64
    }

    /// By slot.
    pub fn pull(&mut self, kernel: &Kernel, runner: &Runner) -> Result<Vec<f64>> {
        let (cells, free) = (&kernel.sampler.cells, &kernel.sampler.space.free);
        let (visit, reach, far_draws) =
            (self.plan_visit(kernel), self.counters.reach(), self.sweep());
        let Self { graph, counters, change, random, pending, pending_rows, drift, .. } = self;
        change.abbreviate(drift.len());

        let mut sum =
            Sum { kernel, graph, counters, change, by_slot: pending, by_row: pending_rows };
        let is_free = |dyad| kernel.sampler.all_free || free.contains(dyad);
        match visit {
            Visit::All if kernel.sampler.all_free => {
                graph.frame().dyads().for_each(|dyad| sum.add(dyad, cells.row_of(dyad), 1.0));
            }
            Visit::All => free.iter().for_each(|dyad| sum.add(dyad, cells.row_of(dyad), 1.0)),
            Visit::Near(mut far) => {
                for_each_near(graph, reach, runner, |dyad| {
                    if is_free(dyad) {
                        let row = cells.row_of(dyad);
                        far.strike(dyad, row);
                        sum.add(dyad, row, 1.0);
                    }
                })?;
                far.kinds(graph, reach).for_each(|(dyad, counts)| sum.add_kind(dyad, counts));
            }
            Visit::Favoured(reach) => {
                for_each_near(graph, reach, runner, |dyad| {
                    if is_free(dyad) {
                        sum.add(dyad, cells.row_of(dyad), 1.0);
                    }
                })?;
                let drawn: Vec<_> = kernel.sample_dyads(far_draws, random).collect();
                for (place, &(dyad, weight)) in drawn.iter().enumerate() {
                    drawn.get(place + AHEAD).inspect(|(dyad, _)| graph.prefetch(*dyad));
                    if !is_near(graph, reach, dyad) {
                        sum.add(dyad, cells.row_of(dyad), weight);
                    }
                }
            }
        }
        let mut pull = vec![0.0; drift.len()];
        change.abbreviate(0);
        expand(pending, &mut pull);
        cells.expand(pending_rows, &mut pull);
        Ok(pull)
    }

    /// Visits a sample of the free ties: how many like it would go if all were resampled, and what
    /// its going changes in the sums of slots that `loadings` define. Deaths balance births, so on
    /// average the products of those changes give the pseudo-likelihood's information.
    pub fn sample_deaths(
        &mut self,
        kernel: &Kernel,
        (loadings, sums): (&SparseRows, usize),
        mut visit: impl FnMut(f64, &[Entry]),
    ) {
        let mut sum = Accumulator::new(sums);
        let stride = (self.free_ties().len() / 64).clamp(1, 4);
        for place in
            (self.fixed_ties + below(&mut self.random, stride)..self.ties.len()).step_by(stride)
        {
            let toggle = Toggle { dyad: self.ties[place], tied: true };
            if !keeps_bounds(kernel, &self.graph, toggle) {
                continue;
            }
            self.change.clear();
            self.counters.change(&self.graph, toggle, &mut self.change);
            self.add_row(kernel, kernel.sampler.cells.row_of(toggle.dyad));
            loadings.project(self.change.entries(), &mut sum);
            visit(stride as f64 * chance(dot(self.change.entries(), &kernel.weights)), sum.take());
        }
    }

    fn plan_visit(&self, kernel: &Kernel) -> Visit {
        let (free, sweep) = (&kernel.sampler.space.free, self.sweep());
        if free.count() <= 3 * sweep || free.only_listed().is_some() && free.count() <= 20 * sweep {
            return Visit::All;
        }
        if let Some(far) = FarDyads::new(kernel.sampler, &self.counters, &self.graph, 8 * sweep) {
            return Visit::Near(Box::new(far));
        }
        // The dyads that births favour have too much weight to be left to a sample.
        Visit::Favoured(match kernel.births.mix {
            mix if mix.closing > 0.0 => Reach::TwoPaths,
            mix if mix.returning > 0.0 => Reach::Pair,
            _ => Reach::Dyad,
        })
    }
}

struct Sum<'a> {
    kernel: &'a Kernel<'a>,
    graph: &'a Graph,
    counters: &'a mut Counters,
    change: &'a mut Change,
    /// Abbreviated.
    by_slot: &'a mut [f64],
    by_row: &'a mut [f64],
}

impl Sum<'_> {
    #[inline(always)]
    fn add(&mut self, dyad: Dyad, row: usize, weight: f64) {
        let toggle = Toggle::of(self.graph, dyad);
        if !keeps_bounds(self.kernel, self.graph, toggle) {
            return;
        }
        let sign = if toggle.tied { -1.0 } else { 1.0 };
        let share = weight * chance(self.score(toggle) + sign * self.kernel.row_scores[row]);
        self.by_row[row] += sign * share;
        self.add_change(share);
    }

    /// Untied dyads that change the live counters as `example` does, counted by row.
    fn add_kind(&mut self, example: Dyad, counts: &[f64]) {
        let (score, mut total) = (self.score(Toggle { dyad: example, tied: false }), 0.0);
        for (row, &count) in counts.iter().enumerate().filter(|(_, count)| **count > 0.0) {
            let share = count * chance(score + self.kernel.row_scores[row]);
            self.by_row[row] += share;
            total += share;
        }
        self.add_change(total);
    }

    #[inline(always)]
    fn score(&mut self, toggle: Toggle) -> f64 {
        self.change.clear();
        self.counters.change(self.graph, toggle, self.change);
        dot(self.change.entries(), &self.kernel.scores)
    }

    #[inline(always)]
    fn add_change(&mut self, share: f64) {
        let entries = self.change.entries().iter();
        entries.for_each(|entry| self.by_slot[entry.index as usize] += share * entry.value);
    }
}

#[inline(always)]
fn keeps_bounds(kernel: &Kernel, graph: &Graph, toggle: Toggle) -> bool {
    let space = kernel.sampler.space;
    let fits = |node, side| space.bounds.excess_at(graph, node, side, Some(toggle)) == 0;
    !space.conserved.bounded
        || fits(toggle.dyad.tail, Side::Out) && fits(toggle.dyad.head, Side::In)
}

#[inline(always)]
fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn two_paths(graph: &Graph) -> u64 {
    let degrees = (0..graph.frame().nodes).map(|node| graph.tie_ends(node));
    degrees.map(|degree| (degree * degree) as u64).sum()
}
