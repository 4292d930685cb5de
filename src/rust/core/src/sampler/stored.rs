//! A chain is stored without its counters, which follow from its graph.

use super::{Chain, Sampler};

impl Chain {
    /// Makes a chain that was read from bytes ready to run.
    ///
    /// A counter that keeps a graph of its own sums in an order that depends on its past. So a job
    /// that may travel calls this wherever it runs, and gives the same bits everywhere.
    pub fn attach(&mut self, sampler: &Sampler) {
        if self.counters.is_empty() {
            self.counters = sampler.cells.live.clone();
        }
        self.counters.attach(&self.graph);
    }
}
