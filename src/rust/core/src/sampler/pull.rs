//! The pseudo-likelihood's score: where resampling every dyad would take the counts, on average.
//!
//! Its mean under the model is zero, and it follows the counts closely, so it makes a good
//! control variate. That holds only where nothing is conserved.

use super::chain::expand;
use super::far::FarDyads;
use super::near::{for_each_near, is_near};
use super::{Chain, Kernel};
use crate::error::Result;

use crate::graph::{Dyad, Graph};
use crate::runner::Runner;
use crate::terms::{Change, Counters, Reach, Toggle, dot};

/// Which dyads a pull visits one by one. Each way gives the same mean.
enum Visit {
    All,
    /// The others are counted by kind.
    Near(Box<FarDyads>),
    /// The others are sampled, which adds noise.
    Favoured(Reach),
}

impl Chain {
    /// About how many dyads [`Self::pull`] visits, and whether it is free of sampling noise.
    pub fn pull_cost(&self, kernel: &Kernel) -> (f64, bool) {
        let near = |reach| {
            self.sweep() / 2 + if reach == Reach::TwoPaths { two_paths(&self.graph) / 2 } else { 0 }
        };
        let all = kernel.sampler.space.free.count();
        let (visits, exact) = match self.plan_visit(kernel) {
            Visit::All => (all, true),
            Visit::Near(_) => (near(self.counters.reach()) + self.graph.frame().nodes as u64, true),
            Visit::Favoured(reach) => (near(reach) + self.sweep(), false),
        };
        (visits.min(all) as f64, exact)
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
                for (dyad, chance) in (0..far_draws).filter_map(|_| kernel.draw_dyad(random)) {
                    if is_free(dyad) && !is_near(graph, reach, dyad) {
                        sum.add(dyad, cells.row_of(dyad), 1.0 / (chance * far_draws as f64));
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
fn chance(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

fn two_paths(graph: &Graph) -> u64 {
    let degrees = (0..graph.frame().nodes).map(|node| graph.tie_ends(node));
    degrees.map(|degree| (degree * degree) as u64).sum()
}
