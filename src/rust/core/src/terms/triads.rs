//! The triad census.

use serde::{Deserialize, Serialize};

use super::nodes::profile_of;
use super::{Change, Counter, Reach, Toggle};
use crate::graph::Side::{In, Out};
use crate::graph::{Dyad, Frame, Graph, Node};

/// Undirected triads by their number of ties. Directed ones by Davis and Leinhardt's types: 003,
/// 012, 102, 021D, 021U, 021C, 111D, 111U, 030T, 030C, 201, 120D, 120U, 120C, 210 and 300.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Triads {}

/// By the states of the pairs (a, b), (a, c) and (b, c), in two bits each from the lowest: the
/// tie from the pair's first node, and the tie back.
const TYPES: [u8; 64] = {
    let (mut types, mut code) = ([0; 64], 0);
    while code < 64 {
        types[code] = triad_type(code);
        code += 1;
    }
    types
};

const fn triad_type(code: usize) -> u8 {
    let pairs = [(0, 1), (0, 2), (1, 2)];
    // The one-way ties that each node sends and receives, and the node outside a mutual pair.
    let (mut sent, mut received, mut mutual, mut outsider) = ([0; 3], [0; 3], 0, 0);
    let mut pair = 0;
    while pair < 3 {
        let (a, b) = pairs[pair];
        match code >> (2 * pair) & 3 {
            1 => (sent[a], received[b]) = (sent[a] + 1, received[b] + 1),
            2 => (sent[b], received[a]) = (sent[b] + 1, received[a] + 1),
            3 => (mutual, outsider) = (mutual + 1, 3 - a - b),
            _ => {}
        }
        pair += 1;
    }
    let down = sent[0] == 2 || sent[1] == 2 || sent[2] == 2;
    let up = received[0] == 2 || received[1] == 2 || received[2] == 2;
    let orientation = if down { 0 } else { 2 - up as u8 };
    match (mutual, sent[0] + sent[1] + sent[2]) {
        (0, 0) => 0,
        (0, 1) => 1,
        (1, 0) => 2,
        (0, 2) => 3 + orientation,
        (1, 1) => 6 + received[outsider],
        (0, 3) => 9 - down as u8,
        (2, 0) => 10,
        (1, 2) => 11 + orientation,
        (2, 1) => 14,
        _ => 15,
    }
}

/// How many nodes stand in each state to this one, by the two bits of [`TYPES`]; none is counted
/// in the empty state.
fn pair_states(graph: &Graph, node: Node) -> [usize; 4] {
    let mutual = graph.count_common((node, Out), (node, In));
    [0, graph.degree(node, Out) - mutual, graph.degree(node, In) - mutual, mutual]
}

fn directed_change(graph: &Graph, Dyad { tail, head }: Dyad, change: &mut Change) {
    let state =
        |a, b| usize::from(graph.links(a, Out, b)) | usize::from(graph.links(a, In, b)) << 1;
    // The third nodes, by their states to the tail and to the head.
    let mut thirds = [0; 16];
    for (end, other, shift) in [(tail, head, 0), (head, tail, 2)] {
        let senders = graph.neighbours(end, In).iter().filter(|&&k| !graph.links(end, Out, k));
        for &k in graph.neighbours(end, Out).iter().chain(senders).filter(|&&k| k != other) {
            let far = state(other, k);
            if end == tail || far == 0 {
                thirds[state(end, k) << shift | far << (2 - shift)] += 1;
            }
        }
    }
    thirds[0] = graph.frame().size() - 2 - thirds.iter().sum::<usize>();
    let back = state(tail, head) & 2;
    for (states, &count) in thirds.iter().enumerate().filter(|(_, count)| **count > 0) {
        let code = states << 2 | back;
        change.add(usize::from(TYPES[code]), -(count as f64));
        change.add(usize::from(TYPES[code | 1]), count as f64);
    }
}

impl Counter for Triads {
    fn bins(&self, frame: Frame) -> usize {
        if frame.directed { 16 } else { 4 }
    }

    fn change(&mut self, graph: &Graph, toggle: Toggle, change: &mut Change) {
        if graph.frame().directed {
            return directed_change(graph, toggle.dyad, change);
        }
        let Dyad { tail, head } = toggle.dyad;
        let both = graph.count_common((tail, Out), (head, Out));
        let one = graph.degree(tail, Out) + graph.degree(head, Out) - 2 * (both + toggle.own());
        let neither = graph.frame().size() - 2 - one - both;
        let (neither, one, both) = (neither as f64, one as f64, both as f64);
        for (ties, amount) in [-neither, neither - one, one - both, both].into_iter().enumerate() {
            change.add(ties, amount);
        }
    }

    fn count_empty(&self, frame: Frame, counts: &mut [f64]) {
        let n = u128::from(frame.nodes);
        counts[0] = (n * n.saturating_sub(1) * n.saturating_sub(2) / 6) as f64;
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        profile_of(pair_states(graph, node))
    }
}
