//! Damped steps towards the estimate, and the way back from one that went too far.

use nalgebra::DVector;

use super::round::Round;
use super::start::Start;
use crate::estimate::coefs::Coefs;
use crate::estimate::maximise::{Moments, between, stepped};
use crate::estimate::{Problem, Trouble};
use crate::terms::dot;

const MOST_ESCAPES: u32 = 20;
const LEAST_RADIUS: f64 = 0.03;
/// The most that one step may change the log-odds of any move from the observed graph.
const MOST_LOG_ODDS: f64 = 2.5;

pub struct Approach<'a> {
    problem: &'a Problem,
    start: &'a Start,
    /// The longest step allowed, as [`Self::length`] measures it.
    radius: f64,
    /// The last coefficients that behaved, and the gradient there.
    anchor: Option<(Vec<f64>, DVector<f64>)>,
    escapes: u32,
    escapes_in_a_row: u32,
}

impl<'a> Approach<'a> {
    pub fn new(problem: &'a Problem, start: &'a Start) -> Self {
        Self { problem, start, radius: 2.0, anchor: None, escapes: 0, escapes_in_a_row: 0 }
    }

    /// Sizes the first step by the doubt about the coefficients that it starts from.
    pub fn begin_within(&mut self, doubts: &[DVector<f64>]) {
        let longest = doubts.iter().map(|doubt| self.length(doubt)).reduce(f64::max);
        self.radius = longest.map_or(self.radius, |longest| longest.max(LEAST_RADIUS));
    }

    pub fn suspect_degeneracy(&mut self) {
        self.escapes = self.escapes.max(3);
    }

    pub fn escapes(&self) -> u32 {
        self.escapes
    }

    /// Chains that ran away more than once explain any other trouble.
    pub fn blame(&self, otherwise: Trouble) -> Trouble {
        if self.escapes > 1 { Trouble::Degenerate } else { otherwise }
    }

    /// The likelihood is concave, so a slope that has turned steeply down shows a loss.
    pub fn overshot(&self, round: &Round) -> bool {
        self.anchor.as_ref().is_some_and(|(theta, gradient)| {
            let step = between(theta, &round.theta);
            let spread = step.dot(&(&round.moments.information * &step)).max(0.0).sqrt();
            step.dot(&round.moments.gradient) < -2.0 * step.dot(gradient).abs() - 1.2 * spread
        })
    }

    /// The squared length of Newton's step, in standard errors.
    pub fn distance(&self, coefs: &Coefs, round: &Round) -> f64 {
        let moments = self.regularised(round);
        moments.step(&self.problem.model, &coefs.theta, &coefs.free).dot(&moments.gradient)
    }

    /// The next coefficients. From a `near` round the step is Newton's own.
    pub fn step(&mut self, coefs: &Coefs, round: &Round, near: bool) -> Vec<f64> {
        let mut moments = self.regularised(round);
        if let Some((theta, gradient)) = &self.anchor {
            let (last, fall) = (between(theta, &round.theta), gradient - &moments.gradient);
            // Steps grow while the likelihood still rises along them, and shrink once they pass its top.
            let growth = if last.dot(&moments.gradient) > 0.0 { 2.0 } else { 0.6 };
            self.radius = (growth * self.length(&last)).max(0.4 * self.radius).max(LEAST_RADIUS);
            // The slope may fall far faster between two rounds than at either, as at a phase
            // transition. The BFGS update takes that in.
            let foreseen = &moments.information * &last;
            if !near && last.dot(&fall) > 1.5 * last.dot(&foreseen) && last.dot(&foreseen) > 0.0 {
                moments.information += &fall * fall.transpose() / last.dot(&fall)
                    - &foreseen * foreseen.transpose() / last.dot(&foreseen);
            }
        }
        let step = moments.step(&self.problem.model, &coefs.theta, &coefs.free);
        let within_radius = if near { 1.0 } else { self.radius / self.length(&step) };
        let share =
            (MOST_LOG_ODDS / self.log_odds(&coefs.theta, &step)).min(within_radius).min(1.0);
        self.anchor = Some((round.theta.clone(), moments.gradient));
        self.escapes_in_a_row = 0;
        stepped(&self.problem.model, &coefs.theta, &(share * step))
    }

    /// A statistic that never moved in a sample is given about the most variance that it can have.
    fn regularised(&self, round: &Round) -> Moments {
        let mut moments = round.moments.clone();
        let precisions = self.start.units.map(|unit| 0.1 * unit * unit / round.size);
        moments.penalise(&precisions, &(0.0 * &precisions));
        moments
    }

    pub fn retreat(&mut self, coefs: &mut Coefs, escaped: bool) -> Result<(), Trouble> {
        self.escapes += u32::from(escaped);
        self.escapes_in_a_row += u32::from(escaped);
        if self.escapes > MOST_ESCAPES {
            return Err(Trouble::Degenerate);
        }
        // An anchor that is escaped from again and again was itself on its way out.
        if self.escapes_in_a_row > 2 {
            self.anchor = None;
        }
        let (safe, share) =
            self.anchor.as_ref().map_or((&self.start.independent, 0.4), |(theta, _)| (theta, 0.6));
        let mut back = between(&coefs.theta, safe);
        for k in 0..back.len() {
            back[k] *= f64::from(coefs.free[k] && coefs.recession[k] == 0.0);
        }
        if self.anchor.is_some() {
            self.radius = ((1.0 - share) * self.length(&back)).max(LEAST_RADIUS);
        }
        coefs.theta = stepped(&self.problem.model, &coefs.theta, &(share * back));
        Ok(())
    }

    /// In the pseudo-likelihood's standard errors, which no slow chain can distort.
    fn length(&self, step: &DVector<f64>) -> f64 {
        step.dot(&(&self.start.response * step)).max(0.0).sqrt()
    }

    fn log_odds(&self, theta: &[f64], step: &DVector<f64>) -> f64 {
        let model = &self.problem.model;
        let weights: Vec<f64> =
            model.loadings(theta).iter().map(|row| dot(row, step.as_slice())).collect();
        let moves = self.start.neighbours.rows().iter().map(|row| dot(row, &weights).abs());
        let alone = (0..step.len()).map(|k| match model.decay_of(k) {
            Some(_) => 4.0 * step[k].abs() / theta[k].max(1.0),
            None => f64::from(!self.start.moves[k]) * step[k].abs() * self.start.units[k],
        });
        moves.chain(alone).fold(0.0, f64::max)
    }
}
