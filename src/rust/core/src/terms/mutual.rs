//! Pairs of nodes in a directed graph, by which of their two ties are present.

use serde::{Deserialize, Serialize};

use super::nested::change_by;
use super::{Change, Counter, CounterSpec, Reach, Toggle};
use crate::graph::{Frame, Graph, Node};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Mutual {}

impl Counter for Mutual {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, graph: &Graph, Toggle { dyad, .. }: Toggle, change: &mut Change) {
        change.add(0, f64::from(graph.has(dyad.head, dyad.tail)));
    }

    fn reach(&self) -> Reach {
        Reach::Pair
    }

    fn profile(&self, _: &Graph, _: Node) -> u64 {
        0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairState {
    Mutual,
    Asymmetric,
    /// Only the tie from the earlier node to the later one.
    Upper,
    Lower,
}

/// A dyad-independent counter that is the same in both directions, summed over the pairs in
/// one state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PairsSpec {
    pub state: PairState,
    pub of: Box<CounterSpec>,
}

#[derive(Clone)]
pub struct Pairs {
    state: PairState,
    of: Box<dyn Counter>,
    scratch: Change,
}

impl Pairs {
    pub fn new(spec: &PairsSpec) -> Self {
        Self { state: spec.state, of: spec.of.build(), scratch: Change::default() }
    }
}

impl Counter for Pairs {
    fn bins(&self, frame: Frame) -> usize {
        self.of.bins(frame)
    }

    fn change(&mut self, graph: &Graph, toggle: Toggle, change: &mut Change) {
        let dyad = toggle.dyad;
        let back = f64::from(graph.has(dyad.head, dyad.tail));
        let times = match self.state {
            PairState::Mutual => back,
            PairState::Asymmetric => 1.0 - 2.0 * back,
            PairState::Upper => f64::from(dyad.tail < dyad.head) - back,
            PairState::Lower => f64::from(dyad.tail > dyad.head) - back,
        };
        if times != 0.0 {
            self.scratch.clear();
            self.of.change(graph, toggle, &mut self.scratch);
            change_by(change, &self.scratch, times);
        }
    }

    fn reach(&self) -> Reach {
        Reach::Pair
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        match self.state {
            PairState::Mutual | PairState::Asymmetric => self.of.profile(graph, node),
            PairState::Upper | PairState::Lower => u64::from(node),
        }
    }
}
