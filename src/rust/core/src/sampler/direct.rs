//! Exact draws from a model whose dyads are independent, with no chain.

use rand_distr::{Distribution, Exp1};

use super::Sampler;
use super::cells::Cell;
use crate::error::{Error, Result};
use crate::graph::{Dyad, Graph};
use crate::random::Random;
use crate::runner::Runner;
use crate::terms::dot;

const MOST_TIES: f64 = 2e8;

pub struct Direct<'a> {
    sampler: &'a Sampler<'a>,
    /// By row: a dyad stays untied with the chance `exp(-hazard)`.
    hazards: Vec<f64>,
    /// The ties on fixed dyads, and their counts.
    fixed: Graph,
    counts: Vec<f64>,
    pub expected_ties: f64,
}

impl<'a> Direct<'a> {
    /// Whether each dyad is free of the others, and its odds are those of its cell.
    pub fn suits(sampler: &Sampler) -> bool {
        sampler.cells.live.is_empty()
            && !sampler.space.conserved.anything()
            && !sampler.model.has_barriers()
    }

    /// The dyads that are not free are as in `start`.
    pub fn new(sampler: &'a Sampler<'a>, weights: &[f64], start: &Graph) -> Result<Self> {
        let hazard = |log_odds: f64| log_odds.max(0.0) + (-log_odds.abs()).exp().ln_1p();
        let hazards: Vec<f64> =
            sampler.cells.rows.iter().map(|row| hazard(dot(row, weights))).collect();
        let expected = |cell: &Cell| -cell.size * (-hazards[cell.row as usize]).exp_m1();
        let expected_ties: f64 = sampler.cells.cells.iter().map(expected).sum();
        if expected_ties > MOST_TIES {
            let message = format!(
                "These coefficients give networks of about {expected_ties:.1e} ties, and the limit \
                 is 200,000,000. Lower the coefficient of `edges`."
            );
            return Err(Error::refused("limit", message));
        }
        let fixed = start.ties().filter(|&tie| !sampler.space.free.contains(tie));
        let fixed = Graph::new(start.frame(), fixed);
        Ok(Self { sampler, hazards, counts: sampler.model.counts(&fixed), fixed, expected_ties })
    }

    /// A graph and its counts. Skips from tie to tie, so that untied dyads cost nothing.
    pub fn draw(&self, random: &mut Random, runner: &Runner) -> Result<(Graph, Vec<f64>)> {
        let (cells, free) = (&self.sampler.cells, &self.sampler.space.free);
        let (mut graph, mut counts) = (self.fixed.clone(), self.counts.clone());
        let mut wait: f64 = Exp1.sample(random);
        for cell in &cells.cells {
            let (hazard, before) = (self.hazards[cell.row as usize], graph.tie_count());
            let (places, mut place) = (self.places(cell), 0);
            while wait < (places - place) as f64 * hazard {
                runner.check()?;
                place = (place + (wait / hazard) as usize).min(places - 1);
                if let Some(dyad) = self.dyad_at(cell, place).filter(|&dyad| free.contains(dyad)) {
                    graph.add(dyad);
                }
                (place, wait) = (place + 1, Exp1.sample(random));
            }
            wait -= (places - place) as f64 * hazard;
            let ties = (graph.tie_count() - before) as f64;
            if ties > 0.0 {
                for entry in cells.rows.row(cell.row as usize) {
                    counts[entry.index as usize] += ties * entry.value;
                }
            }
        }
        runner.check().map(|()| (graph, counts))
    }

    /// A block is walked as a rectangle, which holds each of its dyads once and perhaps more.
    fn places(&self, Cell { pair: (a, b), listed, .. }: &Cell) -> usize {
        let size = |&class| self.sampler.cells.classes.members(class).len();
        if listed.is_empty() { size(a) * size(b) } else { listed.len() }
    }

    fn dyad_at(&self, Cell { pair: (a, b), listed, .. }: &Cell, place: usize) -> Option<Dyad> {
        if !listed.is_empty() {
            return Some(listed[place]);
        }
        let (classes, frame) = (&self.sampler.cells.classes, self.fixed.frame());
        let (tails, heads) = (classes.members(*a), classes.members(*b));
        let (tail, head) = (tails[place / heads.len()], heads[place % heads.len()]);
        (a != b || tail < head || frame.directed && tail > head).then(|| frame.dyad(tail, head))
    }
}
