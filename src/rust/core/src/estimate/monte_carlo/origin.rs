//! The log-likelihood where a path to the estimate begins.

use super::ensemble::Ensemble;
use super::start::Start;
use crate::error::Result;
use crate::estimate::{LogLik, Problem};
use crate::random::Random;
use crate::runner::Runner;
use crate::terms::{Change, Reach, Toggle, dot};

pub struct Origin<'a> {
    pub problem: &'a Problem,
    pub start: &'a Start,
    pub ensembles: &'a [Ensemble<'a>],
    /// The coefficients, and the slot weights that they give.
    pub theta: &'a [f64],
    pub weights: &'a [f64],
    /// What a bound on degeneracy adds to the dyad-independent log-likelihood.
    pub gain: Option<LogLik>,
}

impl Origin<'_> {
    pub fn log_likelihood(
        &self,
        precision: f64,
        random: &mut Random,
        runner: &Runner,
    ) -> Result<LogLik> {
        if !self.problem.sums_over_dyads() && self.gain.is_none() {
            let finite = self.theta.iter().all(|coef| coef.is_finite());
            let value = self.problem.null_log_likelihood().filter(|_| finite);
            return Ok(LogLik {
                value: value.unwrap_or(0.0),
                error: 0.0,
                absolute: value.is_some(),
            });
        }
        let mut base = match self.start.independent_log_likelihood.filter(|_| self.gain.is_none()) {
            Some(value) => LogLik { value, error: 0.0, absolute: true },
            None => self.sum_over_dyads(random, runner)?,
        };
        if let Some(gain) = self.gain {
            (base.value, base.error) = (base.value + gain.value, base.error.hypot(gain.error));
        }
        let excess = self.problem.excess.iter().flatten();
        base.value -= excess.zip(self.weights).map(|(excess, weight)| excess * weight).sum::<f64>();
        let bounded = self.ensembles.iter().filter(|_| self.problem.space.conserved.bounded);
        for (Ensemble { sampler, .. }, sign) in bounded.zip([-1.0, 1.0]) {
            let (origin, graph, share) = (self.weights, &self.problem.observed, precision / 2.0);
            let (log_share, variance) =
                sampler.log_share_within_bounds(origin, graph, share, random, runner)?;
            base.value += sign * log_share;
            base.error = base.error.hypot(variance.sqrt());
        }
        Ok(base)
    }

    /// The dyad-independent log-likelihood without a table: dyad by dyad, or from a sample of
    /// the untied ones if there are too many.
    fn sum_over_dyads(&self, random: &mut Random, runner: &Runner) -> Result<LogLik> {
        let (graph, free) = (&self.problem.observed, self.problem.informative());
        let mut counters =
            self.problem.model.counters().select(|_, counter| counter.reach() == Reach::Dyad);
        counters.attach(graph);
        let mut change = Change::default();
        let mut term = |dyad| {
            runner.check()?;
            change.clear();
            counters.change(graph, Toggle::of(graph, dyad), &mut change);
            let score = dot(change.entries(), self.weights);
            Ok(-score.max(0.0) - (-score.abs()).exp().ln_1p())
        };
        let draws = 1_000_000 + 100 * graph.tie_count() as u64;
        if free.count() <= draws {
            return Ok(LogLik {
                value: free.iter().map(term).sum::<Result<f64>>()?,
                error: 0.0,
                absolute: true,
            });
        }
        let tied =
            graph.ties().filter(|&tie| free.contains(tie)).map(&mut term).sum::<Result<f64>>()?;
        let kernel =
            self.ensembles[0].sampler.kernel(self.weights.to_vec(), &self.ensembles[0].chains[0]);
        let (mut total, mut squares) = (0.0, 0.0);
        for (dyad, weight) in kernel.sample_dyads(draws, random) {
            if free.contains(dyad) && !graph.has(dyad.tail, dyad.head) {
                let value = term(dyad)? * weight;
                (total, squares) = (total + value, squares + value * value);
            }
        }
        Ok(LogLik {
            value: tied + total,
            error: (squares - total * total / draws as f64).max(0.0).sqrt(),
            absolute: true,
        })
    }
}
