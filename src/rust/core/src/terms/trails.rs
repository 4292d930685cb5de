//! Short trails, which the degrees along them count.

use serde::{Deserialize, Serialize};

use super::nodes::profile_of;
use super::partners::end_and_partner;
use super::{Change, Counter, Reach, Toggle};
use crate::graph::Side::{self, In, Out};
use crate::graph::{Dyad, Frame, Graph, Node};

/// Directed paths of two ties between distinct nodes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TwoPaths {}

impl Counter for TwoPaths {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, graph: &Graph, toggle: Toggle, change: &mut Change) {
        let Dyad { tail, head } = toggle.dyad;
        let back = usize::from(graph.has(head, tail));
        change.add(0, (graph.degree(tail, In) + graph.degree(head, Out) - 2 * back) as f64);
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        (graph.degree(node, In) as u64) << 32 | graph.degree(node, Out) as u64
    }
}

/// Trails of three distinct ties. Directed ones, with the middle tie pointing right, are counted
/// as RRR, RRL, LRR and LRL.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ThreeTrails {}

/// The sides of the middle tie's tail and head on which the outer ties lie.
const OUTER_SIDES: [(Side, Side); 4] = [(In, Out), (In, In), (Out, Out), (Out, In)];

impl Counter for ThreeTrails {
    fn bins(&self, frame: Frame) -> usize {
        if frame.directed { 4 } else { 1 }
    }

    fn change(&mut self, graph: &Graph, toggle: Toggle, change: &mut Change) {
        let (frame, dyad) = (graph.frame(), toggle.dyad);
        // Every degree is read as if the toggled tie were absent.
        let degree = |node, side| {
            let holds = node == end_and_partner(dyad, side).0
                || !frame.directed && node == end_and_partner(dyad, side).1;
            (graph.degree(node, side) - usize::from(holds && toggle.tied)) as f64
        };
        // The trails in which the tie is an outer one, at the `middle` side of its end.
        let as_outer = |outer: Side, middle: Side, far: Side| -> f64 {
            let end = end_and_partner(dyad, outer).0;
            let is_toggled =
                |k| dyad == if middle == Out { frame.dyad(end, k) } else { frame.dyad(k, end) };
            let repeats = f64::from(far != middle || !frame.directed);
            let others = graph.neighbours(end, middle).iter().filter(|&&k| !is_toggled(k));
            others.map(|&k| degree(k, far) - repeats).sum()
        };
        let kinds = if frame.directed { &OUTER_SIDES[..] } else { &OUTER_SIDES[3..] };
        for (bin, &(left, right)) in kinds.iter().enumerate() {
            let doubled = (left, right) == (In, Out) && graph.has(dyad.head, dyad.tail);
            let as_middle = degree(dyad.tail, left) * degree(dyad.head, right) - f64::from(doubled);
            change.add(bin, as_middle + as_outer(left, Out, right) + as_outer(right, In, left));
        }
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        let onward = OUTER_SIDES.map(|(near, far)| {
            graph.neighbours(node, near).iter().map(|&k| graph.degree(k, far)).sum::<usize>()
        });
        profile_of((graph.degree(node, Out), graph.degree(node, In), onward))
    }
}
