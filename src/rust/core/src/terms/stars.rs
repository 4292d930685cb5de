//! The attributes of each node's neighbours. That node is a star's centre and they are its
//! leaves; `ends` says which end of a tie is the centre.

use serde::{Deserialize, Serialize};

use super::dyadic::Mixing;
use super::nodes::{Cells, Ends, Shared, profile_of};
use super::{Change, Counter, Reach, Toggle};
use crate::graph::{Dyad, Frame, Graph, Node};

fn all_leaves(ends: Ends, graph: &Graph, centre: Node) -> impl Iterator<Item = Node> {
    let is_centre = ends.nodes(graph.frame()).contains(&centre);
    ends.others(graph, centre, Dyad { tail: centre, head: centre }).filter(move |_| is_centre)
}

fn star_profile(ends: Ends, cells: &Cells, graph: &Graph, node: Node) -> u64 {
    let mut levels: Vec<usize> =
        all_leaves(ends, graph, node).filter_map(|leaf| cells.columns.of(leaf)).collect();
    levels.sort_unstable();
    profile_of((cells.profile(node), levels))
}

/// A weight for the number of leaves that a centre has of one level, summed over both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeafCounts {
    pub ends: Ends,
    /// The centre picks the row, and the leaves the column.
    pub table: Mixing,
    /// By number of leaves. The first is 0, and the last serves all greater numbers.
    pub weights: Shared<f64>,
}

impl Counter for LeafCounts {
    fn bins(&self, frame: Frame) -> usize {
        self.table.bins(frame)
    }

    fn change(&mut self, graph: &Graph, toggle: Toggle, change: &mut Change) {
        let (levels, last) = (&self.table.cells.columns, self.weights.len() - 1);
        self.ends.for_each(toggle.dyad, |centre, leaf| {
            let Some(bin) = self.table.bin_of(centre, leaf) else { return };
            let others = self.ends.others(graph, centre, toggle.dyad);
            let alike =
                others.filter(|&other| levels.of(other) == levels.of(leaf)).take(last).count();
            if alike < last {
                change.add(bin, self.weights[alike + 1] - self.weights[alike]);
            }
        });
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        star_profile(self.ends, &self.table.cells, graph, node)
    }
}

/// Two-stars by the centre's level, which varies fastest, and then by the leaves' two levels
/// in the order 00, 01, 11, 02, and so on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeafPairs {
    pub ends: Ends,
    /// Rows for the centres, and columns for the leaves.
    pub cells: Cells,
}

impl Counter for LeafPairs {
    fn bins(&self, _: Frame) -> usize {
        let levels = self.cells.columns.count();
        self.cells.rows.count() * levels * (levels + 1) / 2
    }

    fn change(&mut self, graph: &Graph, toggle: Toggle, change: &mut Change) {
        let Cells { rows, columns } = &self.cells;
        self.ends.for_each(toggle.dyad, |centre, leaf| {
            let Some((row, a)) = rows.of(centre).zip(columns.of(leaf)) else { return };
            for b in self.ends.others(graph, centre, toggle.dyad).filter_map(|k| columns.of(k)) {
                let pair = a.max(b) * (a.max(b) + 1) / 2 + a.min(b);
                change.add(row + rows.count() * pair, 1.0);
            }
        });
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        star_profile(self.ends, &self.cells, graph, node)
    }
}

/// The range of the leaves' values, summed over the centres. A node of a directed graph is the
/// centre of two stars: of the ties that it sends, and of those that it receives.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LeafRanges {
    pub ends: Ends,
    pub value: Vec<f64>,
}

impl LeafRanges {
    fn extremes(&self, leaves: impl Iterator<Item = Node>) -> Option<(f64, f64)> {
        let values = leaves.map(|leaf| (self.value[leaf as usize], self.value[leaf as usize]));
        values.reduce(|(low, high), (value, _)| (low.min(value), high.max(value)))
    }
}

impl Counter for LeafRanges {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, graph: &Graph, Toggle { dyad, .. }: Toggle, change: &mut Change) {
        self.ends.for_each(dyad, |centre, leaf| {
            let end = if centre == dyad.tail { Ends::Tail } else { Ends::Head };
            if let Some((low, high)) = self.extremes(end.others(graph, centre, dyad)) {
                let value = self.value[leaf as usize];
                change.add(0, (low - value).max(value - high).max(0.0));
            }
        });
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        let extremes = [Ends::Tail, Ends::Head].map(|end| {
            let counts = self.ends == Ends::Both || self.ends == end;
            let extremes = self.extremes(all_leaves(end, graph, node).filter(|_| counts));
            extremes.map(|(low, high)| (low.to_bits(), high.to_bits()))
        });
        profile_of((self.value[node as usize].to_bits(), extremes))
    }
}
