//! Limits on nodes' degrees.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::graph::{Dyad, Graph, Node, Side};
use crate::terms::Toggle;

/// The fewest and the most ties that each node may have with some of the others.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// Whether it counts the ties that a node receives. False in an undirected graph.
    pub incoming: bool,
    /// By node, whether ties with it count. All do if this is None.
    pub alters: Option<Vec<bool>>,
    pub min: Vec<u32>,
    pub max: Vec<u32>,
}

impl Limit {
    #[inline(always)]
    fn counts(&self, alter: Node) -> bool {
        self.alters.as_ref().is_none_or(|alters| alters[alter as usize])
    }

    #[inline(always)]
    fn degree(&self, graph: &Graph, node: Node, side: Side) -> u32 {
        let tied = graph.neighbours(node, side);
        let count = |alters: &Vec<bool>| tied.iter().filter(|&&to| alters[to as usize]).count();
        self.alters.as_ref().map_or(tied.len(), count) as u32
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Bounds(pub Vec<Limit>);

impl Bounds {
    /// By how many ties a node is outside its limits on one side, after any `pending` toggle of
    /// its own.
    #[inline(always)]
    pub fn excess_at(&self, graph: &Graph, node: Node, side: Side, pending: Option<Toggle>) -> u32 {
        let excess = |limit: &Limit| {
            let mut degree = limit.degree(graph, node, side);
            if let Some(Toggle { dyad, tied }) = pending
                && limit.counts(dyad.tail ^ dyad.head ^ node)
            {
                degree = if tied { degree - 1 } else { degree + 1 };
            }
            degree.saturating_sub(limit.max[node as usize])
                + limit.min[node as usize].saturating_sub(degree)
        };
        self.on(graph, side).map(excess).sum()
    }

    pub fn excess(&self, graph: &Graph) -> u32 {
        let sides = &[Side::Out, Side::In][..1 + usize::from(graph.frame().directed)];
        let on = |&side| {
            (0..graph.frame().nodes).map(move |node| self.excess_at(graph, node, side, None))
        };
        sides.iter().flat_map(on).sum()
    }

    pub fn count_alters(&self) -> bool {
        self.0.iter().any(|limit| limit.alters.is_some())
    }

    /// Whether two limits on one side count sets of alters that are neither nested nor disjoint.
    pub fn cross(&self) -> bool {
        let sets =
            || self.0.iter().filter_map(|limit| Some((limit.incoming, limit.alters.as_ref()?)));
        sets().any(|(side, a)| {
            sets().filter(|other| other.0 == side).any(|(_, b)| {
                let occurs = |pair| a.iter().zip(b).any(|found| found == pair);
                occurs((&true, &true)) && occurs((&true, &false)) && occurs((&false, &true))
            })
        })
    }

    /// If not, single toggles lead from any graph to the emptiest or the fullest.
    pub fn are_two_sided(&self) -> bool {
        let binds = |limit: &Limit| limit.max.iter().any(|&max| (max as usize) < limit.max.len());
        self.0.iter().any(binds) && self.0.iter().any(|limit| limit.min.iter().any(|&min| min > 0))
    }

    /// About what share of the dyads have room for a birth, and what share of these ties may die.
    pub fn room(&self, graph: &Graph, ties: &[Dyad]) -> (f64, f64) {
        let share = |node: Node, side, has_room: &dyn Fn(&Limit, u32) -> bool| {
            mean(
                self.on(graph, side)
                    .map(|limit| f64::from(has_room(limit, limit.degree(graph, node, side)))),
            )
        };
        let below_max =
            |node, side| share(node, side, &|limit, degree| degree < limit.max[node as usize]);
        let above_min = |node, side| {
            share(node, side, &|limit, degree| degree.max(1) > limit.min[node as usize])
        };
        let frame = graph.frame();
        let open = |nodes: Range<Node>, side| {
            mean(nodes.clone().step_by(1 + nodes.len() / 300).map(|node| below_max(node, side)))
        };
        let births = open(0..frame.first_mode.unwrap_or(frame.nodes), Side::Out)
            * open(frame.first_mode.unwrap_or(0)..frame.nodes, Side::In);
        let ties = ties.iter().step_by(1 + ties.len() / 300);
        (
            births,
            mean(ties.map(|tie| above_min(tie.tail, Side::Out) * above_min(tie.head, Side::In))),
        )
    }

    #[inline(always)]
    fn on(&self, graph: &Graph, side: Side) -> impl Iterator<Item = &Limit> {
        let incoming = graph.frame().directed && side == Side::In;
        self.0.iter().filter(move |limit| limit.incoming == incoming)
    }
}

/// Drawn a little towards 1, so that it is never 0.
fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.01, 0.01), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
