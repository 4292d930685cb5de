//! Chains that stay warm from round to round.

use super::NEAR;
use super::controls::{Controls, Correction, DRAWS_PER_CONTROL, Pulls};
use super::fence::Fence;
use super::run::Run;
use super::spread::record_all;
use crate::error::Result;
use crate::estimate::Problem;
use crate::estimate::comparisons::Comparisons;
use crate::random::{Random, split};
use crate::runner::Runner;
use crate::sampler::{Chain, Kernel, Sampler};
use crate::terms::dot;

/// Fixed, so that results do not depend on the machine.
pub const CHAINS: usize = 4;

pub struct Ensemble<'a> {
    pub sampler: &'a Sampler<'a>,
    pub chains: Vec<Chain>,
    /// At the observed graph.
    origin: Chain,

    /// Steps for each effective draw of the slowest statistic, and of the slowest coefficient.
    pub memory: f64,
    pub coef_memory: f64,
    /// The steps from which those were measured, since the coefficients last moved far.
    timed_steps: f64,
    /// By what factor control variates last cut the variance, and whether they are worth their cost.
    pub gain: f64,
    pub controlled: bool,
    /// The fewest steps that each chain takes in a round.
    least_steps: f64,
}

#[derive(Default)]
pub struct Draws {
    pub comparisons: Comparisons,
    pub ties: Vec<f64>,
    pub interval: u64,
    /// A chain settled among far denser graphs than the observed one, and the run was cut short.
    pub escaped: bool,
    /// By draw, if they were measured; and what that cost, beside the steps themselves.
    pub pulls: Vec<Pulls>,
    pub pull_cost: f64,
    pub correction: Option<Correction>,
}

impl<'a> Ensemble<'a> {
    pub fn new(problem: &Problem, sampler: &'a Sampler<'a>, random: &mut Random) -> Self {
        let mut origin = Chain::new(sampler, problem.observed.clone(), split(random));
        if let Some(excess) = &problem.excess {
            origin.drift.clone_from(excess);
        }
        // Missing dyads start untied, so their chains begin with no free ties to go by.
        let share = sampler.space.free.count() as f64 / problem.space.free.count().max(1) as f64;
        let sweep = (origin.sweep() as f64).max(2.0 * share * problem.observed.tie_count() as f64);
        Self {
            sampler,
            chains: (0..CHAINS).map(|_| origin.fork(random)).collect(),
            origin,
            timed_steps: 0.0,
            gain: 1.0,
            controlled: problem.sums_over_dyads(),
            memory: 6.0 * sweep,
            coef_memory: 3.0 * sweep,
            least_steps: 0.0,
        }
    }

    pub fn restart(&mut self) {
        self.chains.iter_mut().for_each(|chain| *chain = self.origin.fork(&mut chain.random));
    }

    pub fn sweep(&self) -> f64 {
        self.chains[0].sweep().max(self.origin.sweep()) as f64
    }

    /// Takes in what a round of so many steps measured.
    pub fn note_memories(&mut self, memory: f64, coef_memory: f64, steps: f64) {
        self.timed_steps += steps;
        self.memory += (memory - self.memory) * steps / self.timed_steps;
        self.coef_memory += (coef_memory - self.coef_memory) * steps / self.timed_steps;
    }

    /// On a small network a round long enough to cross between modes costs next to nothing.
    pub fn lengthen_cheap_rounds(&mut self) {
        self.least_steps = (2.0 * self.least_steps).clamp(1000.0, 40_000.0);
    }

    /// Far from the estimate chains drift, which looks like a long memory and is not worth waiting out.
    pub fn discount_drift(&mut self) {
        self.memory = self.memory.min(100.0 * self.sweep().max(100.0));
        self.coef_memory = self.coef_memory.min(25.0 * self.sweep().max(100.0));
    }

    /// A fit would take some hundred times this many steps.
    pub fn is_too_slow(&self) -> bool {
        self.memory > (2000.0 * self.sweep()).max(1e6)
    }

    /// About `wanted` effective draws, after the coefficients `moved` so many standard errors.
    pub fn draw(
        &mut self,
        problem: &Problem,
        theta: &[f64],
        wanted: f64,
        moved: f64,
        runner: &Runner,
    ) -> Result<Draws> {
        if moved * moved > NEAR {
            self.timed_steps = 0.0;
        }
        let weights = problem.model.weights(theta);
        let kernel = self.sampler.kernel(weights.clone(), &self.chains[0]);
        let plain_interval = (self.coef_memory / 2.5)
            .max(self.memory / 12.0)
            .max(self.sweep() / 2.0)
            .max(self.least_steps / 400.0);
        let steps = (wanted * self.coef_memory.max(plain_interval) / CHAINS as f64)
            .max(3.0 * self.memory)
            .max(self.least_steps);
        let (spacing, pull_cost) = Controls::spacing(&self.chains[0], &kernel, self.memory);
        // A round that counts on its pulls needs enough of them to regress on.
        let for_pulls = spacing * (2 * DRAWS_PER_CONTROL * theta.len() / CHAINS) as f64;
        let steps = if self.gain > 3.0 { steps.max(for_pulls) } else { steps };
        // Where pulls explain nearly all, the run is as short as it may be, and fewer will do.
        let widening = (self.gain / 6.0).sqrt().min(steps / for_pulls).clamp(1.0, 2.5);
        let pull_interval = (spacing * widening).max(self.least_steps / 400.0);
        let pulls = (CHAINS as f64 * steps / pull_interval) as usize;
        let controlled = self.controlled && pulls >= DRAWS_PER_CONTROL * theta.len();
        let interval = if controlled { pull_interval } else { plain_interval };
        let run = Run {
            burn_in: (self.memory * 1.4 * (moved - 0.4).max(0.0).ln_1p()) as u64,
            draws: ((steps / interval).ceil() as usize).max(8),
            interval: interval as u64,
            fence: self.fence(&kernel),
            rounding: problem.counts.iter().map(|count| 1e-11 * count.abs()).collect(),
            controls: controlled.then(|| {
                Controls::new(
                    problem,
                    &problem.model.loadings(theta),
                    theta.len(),
                    pulls / (2 * DRAWS_PER_CONTROL),
                )
            }),
        };
        let records = record_all(&run, &kernel, &mut self.chains, runner)?;
        let mut all =
            Draws { interval: run.interval, pull_cost: pull_cost / interval, ..Draws::default() };
        for record in records {
            for drift in record.drifts.iter() {
                all.comparisons.push(drift.iter().copied(), -dot(drift, &weights));
            }
            all.ties.extend(record.ties);
            all.pulls.extend(record.pulls);
            all.escaped |= record.escaped;
        }
        all.comparisons.end_group(1.0);
        Ok(all)
    }

    pub fn fence(&self, kernel: &Kernel) -> Fence {
        Fence::around(&self.origin, kernel)
    }
}
