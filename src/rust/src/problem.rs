//! A network, a model and its constraints, as R sends them.

use ergmrs_core::error::Result;
use ergmrs_core::estimate::Problem;
use ergmrs_core::runner::Runner;
use ergmrs_core::terms::{Model, TermSpec};
use serde::Deserialize;

use crate::input::NetworkInput;
use crate::space::SpaceInput;

#[derive(Deserialize)]
pub struct ProblemInput {
    pub network: NetworkInput,
    pub terms: Vec<TermSpec>,
    pub space: SpaceInput,
    /// Statistics to match in place of the network's own; NaN for offsets.
    pub target: Option<Vec<f64>>,
}

impl ProblemInput {
    pub fn problem(&self, runner: &Runner) -> Result<Problem> {
        let frame = self.network.frame;
        let model = Model::with_barriers(frame, &self.terms, &self.space.barriers);
        let (space, missing) =
            (self.space.space(&self.network)?, self.network.missing.dyads(frame));
        let mut problem =
            Problem::new(model, space, self.network.graph(), missing.collect(), runner)?;
        if let Some(target) = &self.target {
            problem.aim_at(target);
        }
        Ok(problem)
    }
}
