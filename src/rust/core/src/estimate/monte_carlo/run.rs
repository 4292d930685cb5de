//! One chain's part of a round: plain data in and out.

use serde::{Deserialize, Serialize};

use super::controls::{Controls, Pulls};
use super::fence::Fence;
use crate::error::Result;
use crate::runner::Runner;
use crate::sampler::{Chain, Kernel};
use crate::terms::{Entry, SparseRows};

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub burn_in: u64,
    pub draws: usize,
    pub interval: u64,
    pub fence: Fence,
    /// By slot, the drift that is only rounding error.
    pub rounding: Vec<f64>,
    pub controls: Option<Controls>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    /// Each draw's drift, and its number of ties.
    pub drifts: SparseRows,
    pub ties: Vec<f64>,
    pub pulls: Vec<Pulls>,
    pub escaped: bool,
}

impl Run {
    pub fn record(&self, chain: &mut Chain, kernel: &Kernel, runner: &Runner) -> Result<Record> {
        let (mut record, mut fence) = (Record::default(), self.fence);
        let mut inside = fence.run(chain, kernel, self.burn_in, runner)?;
        for _ in 0..self.draws {
            inside = inside && fence.run(chain, kernel, self.interval, runner)?;
            let drift = chain.drift.iter().zip(0..).map(|(&value, index)| Entry { index, value });
            record
                .drifts
                .push(drift.filter(|at| at.value.abs() > self.rounding[at.index as usize]));
            record.ties.push(chain.graph().tie_count() as f64);
            if let Some(controls) = self.controls.as_ref().filter(|_| fence.steps_outside == 0) {
                record.pulls.push(Pulls::measure(controls, chain, kernel, runner)?);
            }
        }
        record.escaped = !inside || 2 * fence.steps_outside >= self.draws as u64 * self.interval;
        Ok(record)
    }
}
