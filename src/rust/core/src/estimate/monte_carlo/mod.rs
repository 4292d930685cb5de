//! Monte Carlo maximum likelihood.
//!
//! Rounds of sampling alternate with steps of the coefficients. Far from the estimate the rounds
//! are short and the steps are damped. Near it, every round is kept, reweighted and pooled, until
//! each coefficient's Monte Carlo error is small enough.

mod approach;
pub(super) mod ensemble;
mod far_mass;
mod landmarks;
mod log_likelihood;
mod node;
pub(super) mod pool;
pub(super) mod round;
pub(super) mod sandwich;
pub(super) mod start;
mod steer;

use self::approach::Approach;
use self::ensemble::Ensemble;
use self::pool::{Estimate, Pool};
use self::round::Round;
use self::start::Start;
use super::coefs::Coefs;
use super::comparisons::Comparisons;
use super::{Failure, Fit, LogLik, Method, Options, Outcome, Problem, Sample, Trouble};
use crate::error::Result;
use crate::random::seeded;
use crate::runner::Runner;
use crate::sampler::Sampler;

/// A round is near if its mean lies within this squared distance of the observed statistics.
pub(super) const NEAR: f64 = 1.5;
/// How often near rounds may fail to pin a maximum down.
const MOST_STRAYS: u32 = 20;

pub fn fit(problem: &Problem, options: &Options, runner: &Runner) -> Result<Outcome> {
    let mut random = seeded(options.seed);
    let imputations = (!problem.missing.is_empty()).then(|| problem.imputations());
    let spaces = std::iter::once(&problem.space).chain(&imputations);
    let samplers: Vec<Sampler> =
        spaces.map(|space| Sampler::new(&problem.model, space, options.proposal)).collect();
    let start = match Start::find(problem, options, &samplers[0], &mut random, runner)? {
        Ok(start) => start,
        Err(failure) => return Ok(Err(failure)),
    };
    let mut search = Search {
        problem,
        ensembles: samplers
            .iter()
            .map(|sampler| Ensemble::new(problem, sampler, &mut random))
            .collect(),
        coefs: start.coefs.clone(),
        approach: Approach::new(problem, &start),
        start: &start,
        pool: Pool::default(),
        earlier: Vec::new(),
        has_landmarks: false,
        samples: Vec::new(),
    };
    let mut fit = match search.run(options, runner)? {
        Ok(fit) => fit,
        Err(trouble) => {
            let trouble =
                if search.is_outweighed(None, runner)? { Trouble::Degenerate } else { trouble };
            return Ok(Err(Failure {
                trouble,
                theta: search.coefs.theta,
                samples: search.samples,
            }));
        }
    };
    if options.log_likelihood {
        runner.report("Integrating the log-likelihood".into());
        let path = log_likelihood::Path::new(problem, &start, &search.ensembles, &fit.theta);
        fit.log_likelihood =
            Some(path.integrate(options.precision, search.pool.steps(), &mut random, runner)?);
    }
    if search.is_outweighed(fit.log_likelihood, runner)? {
        fit.method = Method::Local;
    }
    Ok(Ok(fit))
}

struct Search<'a> {
    problem: &'a Problem,
    /// Chains on the whole space and, if dyads are missing, chains on those alone.
    ensembles: Vec<Ensemble<'a>>,
    coefs: Coefs,
    start: &'a Start,
    approach: Approach<'a>,
    pool: Pool,
    /// The draws of rounds that are not pooled, as witnesses of what graphs are possible.
    earlier: Vec<Comparisons>,
    has_landmarks: bool,
    /// The latest samples, to show if the fit fails.
    samples: Vec<Sample>,
}

impl Search<'_> {
    /// Whether far denser graphs hold most of the mass at the present coefficients.
    fn is_outweighed(&self, log_likelihood: Option<LogLik>, runner: &Runner) -> Result<bool> {
        let problem = self.problem;
        // A fit is no less likely than the one without dependence, which bounds the normaliser.
        let known = log_likelihood
            .map(|found| found.value - 3.0 * found.error)
            .or(self.start.independent_log_likelihood);
        let Some(log_likelihood) = known.filter(|_| problem.toggles_freely()) else {
            return Ok(false);
        };
        let log_normaliser = problem.missing.len() as f64 * std::f64::consts::LN_2 - log_likelihood;
        let [weights, independent] =
            [&self.coefs.theta, &self.start.independent].map(|theta| problem.model.weights(theta));
        let mut random = self.ensembles[0].chains[0].random.clone();
        far_mass::outweighs(problem, &weights, &independent, log_normaliser, &mut random, runner)
    }
    /// The pool's estimate. A first claim that it is infinite is tried again with more witnesses.
    fn estimate(&mut self, runner: &Runner) -> Result<Option<Estimate>> {
        let (problem, before) = (self.problem, self.coefs.clone());
        let neighbours = problem.excess.is_none().then_some(&self.start.neighbours);
        let witnesses = self.earlier.iter().chain(neighbours).collect();
        let estimate = self.pool.estimate(problem, &mut self.coefs, witnesses, runner)?;
        if self.coefs.recession == before.recession
            || std::mem::replace(&mut self.has_landmarks, true)
        {
            return Ok(estimate);
        }
        self.earlier.push(landmarks::landmarks(problem, &mut self.ensembles[0].chains[0].random));
        self.coefs = before;
        self.estimate(runner)
    }

    fn run(
        &mut self,
        options: &Options,
        runner: &Runner,
    ) -> Result<std::result::Result<Box<Fit>, Trouble>> {
        let problem = self.problem;
        let pilot = 24.0 + 4.0 * self.coefs.free.iter().filter(|&&free| free).count() as f64;
        let doubts =
            steer::steer(problem, self.start, &mut self.ensembles, &mut self.coefs, runner)?;
        self.approach.begin_within(&doubts);
        let (sweep, mut spent, mut strays) = (self.ensembles[0].sweep(), 0.0, 0);
        let (mut wanted, mut moved) = (pilot, 2.0);
        let mut suspected = false;
        // A setback is most often the work of a round too short for its chains' memory.
        let (mut care, mut last_distance) = (1.0f64, f64::INFINITY);
        for number in 1..=options.most_rounds {
            // A finer precision is the user's own wish for more work.
            let planned =
                (wanted * self.ensembles[0].coef_memory).max(12.0 * self.ensembles[0].memory);
            spent += planned * (options.precision / 0.04).min(1.0).powi(2);
            if !suspected && spent > 1500.0 * sweep.max(1500.0) && self.pool.latest_size() == 0.0 {
                suspected = true;
                if self.is_outweighed(None, runner)? {
                    self.approach.suspect_degeneracy();
                }
            }
            if spent > self.approach.patience(sweep) {
                return Ok(Err(self.approach.blame(Trouble::SlowMixing)));
            }
            let mut round =
                Round::draw(problem, &mut self.ensembles, &self.coefs, wanted, moved, runner)?;
            self.samples.drain(..self.samples.len().saturating_sub(5));
            self.samples.push(round.sample(problem));
            let distance = self.approach.distance(&self.coefs, &round);
            // Chains stuck at an extreme say which way to go, but not how far.
            let stuck =
                distance > 400.0 && round.is_remote(problem) && number <= options.most_rounds / 3;
            if round.escaped || stuck || self.approach.overshot(&round) {
                runner.report(format!("Round {number}: the step went too far; backing off"));
                if let Err(trouble) = self.approach.retreat(&mut self.coefs, round.escaped) {
                    return Ok(Err(trouble));
                }
                if round.escaped || round.is_remote(problem) {
                    self.ensembles.iter_mut().for_each(Ensemble::restart);
                }
                self.ensembles[0].lengthen_cheap_rounds();
                care = (care * if round.escaped { 1.0 } else { 1.5 }).min(6.0);
                (wanted, moved) = (care * pilot, 3.0);
                continue;
            }
            let memories = round.time(problem, &self.coefs, &mut self.ensembles);
            if distance > NEAR {
                self.ensembles.iter_mut().for_each(Ensemble::discount_drift);
            } else if self.ensembles.iter().any(Ensemble::is_too_slow) {
                return Ok(Err(self.approach.blame(Trouble::SlowMixing)));
            }
            let step = self.approach.step(&self.coefs, &round, distance <= NEAR);
            if distance > last_distance.max(NEAR) {
                self.ensembles[0].lengthen_cheap_rounds();
                care = (1.5 * care).min(6.0);
            }
            (wanted, moved, last_distance) = (care * pilot, distance.sqrt(), distance);
            if distance > NEAR {
                runner
                    .report(format!("Round {number}: {moved:.1} standard errors to go{memories}"));
                self.earlier.extend(round.into_draws());
                self.coefs.theta = step;
                continue;
            }
            // A straight step leaves the curved valleys that decays make.
            let guess = if problem.model.is_curved() { &self.coefs.theta } else { &step };
            self.earlier.extend(self.pool.admit(round, guess));
            let Some(estimate) = self.estimate(runner)? else {
                runner.report(format!(
                    "Round {number}: the sample does not yet surround the network{memories}"
                ));
                strays += 1;
                if strays > MOST_STRAYS {
                    break;
                }
                wanted = (1.5 * self.pool.latest_size()).clamp(pilot, 8.0 * pilot);
                continue;
            };
            runner.report(format!(
                "Round {number}: Monte Carlo error {:.3} standard errors{memories}",
                estimate.error
            ));
            let next = self.pool.next_size(&estimate, options.precision, &self.ensembles[0]);
            if next == 0.0 {
                if !self.pool.stays_on_face(problem, &self.coefs) {
                    break;
                }
                return Ok(Ok(Box::new(Fit {
                    method: Method::MonteCarlo,
                    theta: self.coefs.theta.clone(),
                    standing: self.coefs.standing(problem),
                    covariance: estimate.covariance,
                    monte_carlo_covariance: estimate.monte_carlo_covariance,
                    log_likelihood: None,
                    sample: Some(self.pool.largest_sample(problem)),
                    shells: None,
                })));
            }
            wanted = next.max(pilot);
        }
        Ok(Err(self.approach.blame(Trouble::Unsettled)))
    }
}
