//! The dyads that may change.

use serde::{Deserialize, Serialize};

use crate::graph::{Dyad, Frame, Graph, Node, Side};
use crate::terms::Partition;

/// Whole blocks of dyads, between classes of nodes, less a list; or only those of a list.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FreeDyads {
    frame: Frame,
    blocks: Partition,
    /// By pair of blocks, in both orders if undirected.
    open: Vec<bool>,
    listed: Listed,
    count: u64,
}

/// Listed dyads all lie in open blocks.
#[derive(Debug, Clone, Serialize, Deserialize)]
enum Listed {
    None,
    Fixed(Graph),
    Only(Graph),
}

impl FreeDyads {
    pub fn all(frame: Frame) -> Self {
        let blocks = Partition::by_mode(frame);
        let open = vec![true; blocks.classes().pow(2)];
        Self { frame, blocks, open, listed: Listed::None, count: frame.dyad_count() }
    }

    /// Keeps the dyads that pass `is_free`, which may depend only on their ends' keys.
    pub fn within_blocks(
        &self,
        key: impl Fn(Node) -> u64,
        mut is_free: impl FnMut(Dyad) -> bool,
    ) -> Self {
        let blocks = self.blocks.refined(key);
        let classes = blocks.classes();
        let (mut open, mut count) = (vec![false; classes * classes], 0);
        for pair @ (a, b) in blocks.pairs() {
            if blocks.dyads(pair).next().is_some_and(|dyad| self.is_open(dyad) && is_free(dyad)) {
                open[a * classes + b] = true;
                open[b * classes + a] |= !self.frame.directed;
                count += blocks.dyad_count(pair);
            }
        }
        let narrowed = Self { frame: self.frame, blocks, open, listed: Listed::None, count };
        match &self.listed {
            Listed::None => narrowed,
            Listed::Fixed(fixed) => narrowed.without(fixed.ties()),
            Listed::Only(only) => narrowed.only(only.ties()),
        }
    }

    pub fn without(&self, dyads: impl IntoIterator<Item = Dyad>) -> Self {
        let mut narrowed = self.clone();
        for dyad in dyads {
            if narrowed.contains(dyad) {
                if let Listed::None = narrowed.listed {
                    narrowed.listed = Listed::Fixed(Graph::empty(self.frame));
                }
                if let Listed::Fixed(list) | Listed::Only(list) = &mut narrowed.listed {
                    list.toggle(dyad);
                }
                narrowed.count -= 1;
            }
        }
        // Draws from a block would mostly hit fixed dyads.
        if narrowed.fixed_listed().is_some_and(|fixed| fixed.tie_count() as u64 > narrowed.count) {
            return narrowed.only(narrowed.iter());
        }
        narrowed
    }

    pub fn only(&self, dyads: impl IntoIterator<Item = Dyad>) -> Self {
        let mut only = Graph::empty(self.frame);
        for dyad in dyads {
            if self.contains(dyad) && !only.has(dyad.tail, dyad.head) {
                only.add(dyad);
            }
        }
        let (blocks, open) = (self.blocks.clone(), self.open.clone());
        Self {
            frame: self.frame,
            blocks,
            open,
            count: only.tie_count() as u64,
            listed: Listed::Only(only),
        }
    }

    pub fn frame(&self) -> Frame {
        self.frame
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    pub fn is_everything(&self) -> bool {
        self.count == self.frame.dyad_count()
    }

    #[inline]
    pub fn contains(&self, dyad: Dyad) -> bool {
        match &self.listed {
            Listed::None => self.is_open(dyad),
            Listed::Fixed(fixed) => self.is_open(dyad) && !fixed.has(dyad.tail, dyad.head),
            Listed::Only(only) => only.has(dyad.tail, dyad.head),
        }
    }

    pub fn blocks(&self) -> &Partition {
        &self.blocks
    }

    /// Whether the dyad's block is free, lists aside.
    #[inline]
    pub fn is_open(&self, dyad: Dyad) -> bool {
        let (a, b) = (self.blocks.class_of(dyad.tail), self.blocks.class_of(dyad.head));
        self.open[a * self.blocks.classes() + b]
    }

    /// The free dyads, if they are given by a list.
    pub fn only_listed(&self) -> Option<&Graph> {
        if let Listed::Only(only) = &self.listed { Some(only) } else { None }
    }

    /// The dyads of open blocks that a list fixes.
    pub fn fixed_listed(&self) -> Option<&Graph> {
        if let Listed::Fixed(fixed) = &self.listed { Some(fixed) } else { None }
    }

    /// By node, the number of its free dyads on one side.
    pub fn degrees(&self, side: Side) -> Vec<u64> {
        let nodes = 0..self.frame.nodes;
        if let Some(only) = self.only_listed() {
            return nodes.map(|node| only.degree(node, side) as u64).collect();
        }
        let classes = || (0..self.blocks.classes()).map(|class| self.blocks.members(class));
        let open_dyads = |own: &[Node], others: &[Node]| {
            let (a, b) = (own[0], others[others.len() - 1]);
            let dyad =
                if side == Side::Out { self.frame.dyad(a, b) } else { self.frame.dyad(b, a) };
            let open = self.frame.can_join(a, b) && self.is_open(dyad);
            if open { others.len() - usize::from(others[0] == a) } else { 0 }
        };
        let open: Vec<usize> =
            classes().map(|own| classes().map(|others| open_dyads(own, others)).sum()).collect();
        let fixed = |node| self.fixed_listed().map_or(0, |fixed| fixed.degree(node, side));
        nodes.map(|node| (open[self.blocks.class_of(node)] - fixed(node)) as u64).collect()
    }

    pub fn iter(&self) -> Box<dyn Iterator<Item = Dyad> + '_> {
        if let Some(only) = self.only_listed() {
            return Box::new(only.ties());
        }
        let open = self.blocks.pairs().filter(|(a, b)| self.open[a * self.blocks.classes() + b]);
        Box::new(open.flat_map(|pair| self.blocks.dyads(pair)).filter(|&dyad| self.contains(dyad)))
    }
}
