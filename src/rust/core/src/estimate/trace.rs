//! One chain, step by step.

use super::Simulation;
use crate::error::Result;
use crate::random::seeded;
use crate::runner::Runner;
use crate::sampler::{Chain, Sampler};

/// The model's statistics after each of `draws` steps from the start, with no burn-in, thinning or
/// flattening.
pub fn trace(simulation: &Simulation, runner: &Runner) -> Result<Vec<Vec<f64>>> {
    let Simulation { model, space, start, theta, draws, proposal, seed, .. } = *simulation;
    let sampler = Sampler::new(model, space, proposal);
    let mut chain = Chain::new(&sampler, start.clone(), seeded(seed));
    chain.drift = model.count(start, runner)?;
    let kernel = sampler.kernel(model.weights(theta), &chain);
    let step = |_| chain.run(&kernel, 1, runner).map(|()| model.project(&chain.drift, theta));
    (0..draws).map(step).collect()
}
