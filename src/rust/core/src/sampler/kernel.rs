//! What chains share: a model on a space, and its transition rule at given coefficients.

use serde::{Deserialize, Serialize};

use super::births::Births;
use super::cells::Cells;
use super::leap::has_trough;
use super::{Chain, conserving};
use crate::graph::Dyad;
use crate::random::Random;
use crate::space::Space;
use crate::terms::{Model, dot};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Proposal {
    /// Births follow the dyad-independent terms, close two-paths and return ties.
    #[default]
    Mixed,
    /// The classic tie/no-tie sampler: births are uniform.
    Tnt,
}

pub struct Sampler<'a> {
    pub model: &'a Model,
    pub space: &'a Space,
    pub(super) cells: Cells,
    pub proposal: Proposal,
    pub(super) all_free: bool,
    pub(super) conserving: Option<conserving::Moves>,
}

impl<'a> Sampler<'a> {
    pub fn new(model: &'a Model, space: &'a Space, proposal: Proposal) -> Self {
        let cells = Cells::new(model, &space.free);
        let conserving = conserving::Moves::new(model, space, &cells);
        Self { model, space, cells, proposal, all_free: space.free.is_everything(), conserving }
    }

    /// The rule for slot weights from [`Model::weights`], with its moves tuned to the graph that
    /// `typical` holds. The rule is exact whatever that graph is.
    pub fn kernel(&self, weights: Vec<f64>, typical: &Chain) -> Kernel<'_> {
        let mixed = self.proposal == Proposal::Mixed;
        let mut births = Births::new(&self.cells, mixed.then_some(&weights));
        if mixed {
            births.tune(&self.cells, typical.graph(), typical.free_ties());
        }
        let tuning = self.conserving.as_ref().map(|moves| moves.tune(self, &weights, typical));
        let stride =
            (u64::MAX as f64 / (typical.free_ties().len() as f64 + std::f64::consts::E)) as u64;
        // Barriers come with ways across of their own.
        let leaps = !self.model.has_barriers()
            && self
                .cells
                .live
                .histograms(self.model.frame())
                .any(|slots| has_trough(&weights[slots]));
        let (scores, row_scores) = (Vec::new(), Vec::new());
        let mut kernel = Kernel {
            sampler: self,
            weights: Vec::new(),
            scores,
            row_scores,
            stride,
            leaps,
            births,
            tuning,
        };
        kernel.reweigh(weights);
        kernel
    }
}

pub struct Kernel<'a> {
    pub sampler: &'a Sampler<'a>,
    pub(super) weights: Vec<f64>,
    /// The weights, and after them the rise from each to the next: see [`Change::abbreviate`].
    ///
    /// [`Change::abbreviate`]: crate::terms::Change::abbreviate
    pub(super) scores: Vec<f64>,
    pub(super) row_scores: Vec<f64>,
    /// How far each step moves a chain's phase.
    pub(super) stride: u64,
    pub(super) leaps: bool,
    pub(super) births: Births,
    pub(super) tuning: Option<conserving::Tuning>,
}

impl Kernel<'_> {
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Makes moves that keep the number of ties reversible: ties no longer take turns.
    pub fn reversible(self) -> Self {
        Self { stride: 0, ..self }
    }

    /// Makes the rule exact for other weights, and leaves its moves tuned to the old ones.
    pub fn reweigh(&mut self, weights: impl IntoIterator<Item = f64>) {
        self.weights.clear();
        self.weights.extend(weights);
        self.scores.clone_from(&self.weights);
        self.scores.extend(self.weights.windows(2).map(|pair| pair[1] - pair[0]));
        self.row_scores.clear();
        self.row_scores.extend(self.sampler.cells.rows.iter().map(|row| dot(row, &self.weights)));
    }

    /// The free ones of so many dyads, drawn as the dyad-independent terms favour, each with
    /// the number of dyads that it stands for.
    pub fn sample_dyads(&self, draws: u64, random: &mut Random) -> Vec<(Dyad, f64)> {
        let Sampler { cells, all_free, space, .. } = self.sampler;
        let drawn = self.births.spread_plain(cells, draws, random).into_iter();
        let chance = |dyad| self.births.plain_chance(cells, dyad, cells.row_of(dyad));
        let free = drawn.filter(|&dyad| *all_free || space.free.contains(dyad));
        free.map(|dyad| (dyad, 1.0 / (chance(dyad) * draws as f64))).collect()
    }
}
