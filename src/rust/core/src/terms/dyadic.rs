//! Dyad-independent counters of categorical attributes. A negative level is not counted.

use serde::{Deserialize, Serialize};

use super::nodes::{Cells, Ends, Shared};
use super::{Change, Counter, Reach, Toggle};
use crate::graph::{Dyad, Frame, Graph, Node};

#[derive(Clone)]
pub struct Edges;

impl Counter for Edges {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, _: &Graph, _: Toggle, change: &mut Change) {
        change.add(0, 1.0);
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, _: &Graph, _: Node) -> u64 {
        0
    }
}

/// Ties between nodes of one class, by the level of that class.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Matches {
    pub class: Vec<u32>,
    pub level: Vec<i32>,
    pub levels: u32,
}

impl Counter for Matches {
    fn bins(&self, _: Frame) -> usize {
        self.levels as usize
    }

    fn change(&mut self, _: &Graph, Toggle { dyad, .. }: Toggle, change: &mut Change) {
        let (tail, head) = (dyad.tail as usize, dyad.head as usize);
        if self.class[tail] == self.class[head] && self.level[tail] >= 0 {
            change.add(self.level[tail] as usize, 1.0);
        }
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, _: &Graph, node: Node) -> u64 {
        if self.level[node as usize] < 0 { u64::MAX } else { u64::from(self.class[node as usize]) }
    }

    fn singled_out(&self, frame: Frame, most: usize) -> Option<Vec<Dyad>> {
        let mut nodes: Vec<Node> =
            (0..frame.nodes).filter(|&node| self.level[node as usize] >= 0).collect();
        nodes.sort_by_key(|&node| self.class[node as usize]);
        let classes = || nodes.chunk_by(|&a, &b| self.class[a as usize] == self.class[b as usize]);
        let pairs = |class: &'_ [Node]| class.len() * (class.len() - 1);
        (classes().map(pairs).sum::<usize>() <= most).then(|| {
            let dyads = classes().flat_map(|class| {
                class
                    .iter()
                    .flat_map(move |&tail| class.iter().map(move |&head| Dyad { tail, head }))
            });
            dyads.filter(|&dyad| frame.has(dyad)).collect()
        })
    }
}

/// Ends of ties, by their nodes' levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EndLevels {
    pub ends: Ends,
    pub level: Vec<i32>,
    pub levels: u32,
}

impl Counter for EndLevels {
    fn bins(&self, _: Frame) -> usize {
        self.levels as usize
    }

    fn change(&mut self, _: &Graph, toggle: Toggle, change: &mut Change) {
        self.ends.for_each(toggle.dyad, |node, _| {
            if let Ok(level) = usize::try_from(self.level[node as usize]) {
                change.add(level, 1.0);
            }
        });
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, _: &Graph, node: Node) -> u64 {
        self.level[node as usize] as u64
    }
}

/// Ties by the cell of their ends' levels.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mixing {
    pub cells: Cells,
    /// By cell; negative if the cell is not counted.
    pub bin: Shared<i32>,
    pub bins: u32,
    /// Whether a tie also counts from its head to its tail.
    pub both_ways: bool,
}

impl Mixing {
    #[inline]
    pub fn bin_of(&self, row: Node, column: Node) -> Option<usize> {
        usize::try_from(self.bin[self.cells.of(row, column)?]).ok()
    }
}

impl Counter for Mixing {
    fn bins(&self, _: Frame) -> usize {
        self.bins as usize
    }

    fn change(&mut self, _: &Graph, toggle: Toggle, change: &mut Change) {
        let ends = if self.both_ways { Ends::Both } else { Ends::Tail };
        ends.for_each(toggle.dyad, |row, column| {
            if let Some(bin) = self.bin_of(row, column) {
                change.add(bin, 1.0);
            }
        });
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, _: &Graph, node: Node) -> u64 {
        self.cells.profile(node)
    }
}
