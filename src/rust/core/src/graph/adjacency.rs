//! A simple graph that is cheap to toggle and to query.

use serde::{Deserialize, Serialize};

use super::bits::Bits;
use super::lists::{Lists, SHORT};
use super::{Dyad, Frame, Node};

/// Bit rows of up to so many words are quicker to intersect than lists of any length.
const FEW_WORDS: usize = 8;

/// Which of a node's ties are meant. In an undirected graph both mean all of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Out,
    In,
}

impl Side {
    pub fn opposite(self) -> Self {
        if self == Self::Out { Self::In } else { Self::Out }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Graph {
    frame: Frame,
    tie_count: usize,
    /// Out-neighbours by node and then, if directed, in-neighbours; in no order.
    lists: Lists,
    first_in_row: usize,
    /// The same rows, unless the graph is large.
    bits: Bits,
}

impl Graph {
    pub fn empty(frame: Frame) -> Self {
        let first_in_row = if frame.directed { frame.size() } else { 0 };
        let rows = first_in_row + frame.size();
        let (lists, bits) = (Lists::new(rows), Bits::new(rows, frame.size()));
        Self { frame, tie_count: 0, lists, first_in_row, bits }
    }

    /// The ties must be distinct dyads of the frame.
    pub fn new(frame: Frame, ties: impl IntoIterator<Item = Dyad>) -> Self {
        let mut graph = Self::empty(frame);
        ties.into_iter().for_each(|tie| graph.add(tie));
        graph
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        self.frame
    }

    #[inline]
    pub fn tie_count(&self) -> usize {
        self.tie_count
    }

    pub fn ties(&self) -> impl Iterator<Item = Dyad> + '_ {
        (0..self.frame.nodes).flat_map(move |tail| {
            let heads = self.neighbours(tail, Side::Out).iter();
            heads
                .filter(move |&&head| self.frame.directed || tail < head)
                .map(move |&head| Dyad { tail, head })
        })
    }

    #[inline]
    pub fn neighbours(&self, node: Node, side: Side) -> &[Node] {
        self.lists.get(self.row(node, side))
    }

    #[inline]
    pub fn degree(&self, node: Node, side: Side) -> usize {
        self.lists.len(self.row(node, side))
    }

    /// A node's in-neighbours if the graph is directed, else none: with its out-neighbours
    /// these are the other ends of all its ties.
    #[inline]
    pub fn senders(&self, node: Node) -> &[Node] {
        if self.frame.directed { self.neighbours(node, Side::In) } else { &[] }
    }

    /// How many ties a node has, whatever their directions.
    #[inline(always)]
    pub fn tie_ends(&self, node: Node) -> usize {
        let received = if self.frame.directed { self.degree(node, Side::In) } else { 0 };
        self.degree(node, Side::Out) + received
    }

    #[inline(always)]
    pub fn has(&self, from: Node, to: Node) -> bool {
        self.links(from, Side::Out, to)
    }

    /// Whether `other` is a neighbour of `node` on that side.
    #[inline(always)]
    pub fn links(&self, node: Node, side: Side, other: Node) -> bool {
        let row = self.row(node, side);
        if self.bits.words > 0 {
            self.bits.has(row, other)
        } else if self.lists.len(row) <= SHORT {
            self.lists.places_of(row, &[other]) != 0
        } else {
            self.links_from_hub(node, side, other)
        }
    }

    /// Visits the nodes that neighbour both `a` and `b` on the given sides.
    #[inline(always)]
    pub fn for_each_common(&self, a: (Node, Side), b: (Node, Side), mut visit: impl FnMut(Node)) {
        let (first, second) = (self.row(a.0, a.1), self.row(b.0, b.1));
        if self.has_few_words() {
            self.bits.for_each_common([first], [second], visit);
        } else if let Some(mut places) = self.common_places(first, second) {
            while places != 0 {
                visit(self.lists.get(second)[places.trailing_zeros() as usize]);
                places &= places - 1;
            }
        } else {
            self.for_each_common_of_hub(a, b, &mut visit);
        }
    }

    #[inline(always)]
    pub fn count_common(&self, a: (Node, Side), b: (Node, Side)) -> usize {
        let (first, second) = (self.row(a.0, a.1), self.row(b.0, b.1));
        if self.has_few_words() {
            self.bits.count_common(first, second)
        } else if let Some(places) = self.common_places(first, second) {
            places.count_ones() as usize
        } else {
            self.count_common_of_hub(a, b)
        }
    }

    /// Visits the middles of the two-paths between two nodes, whatever the ties' directions.
    /// Each comes with a number of paths, and may come again with more.
    #[inline(always)]
    pub fn for_each_between(&self, a: Node, b: Node, mut visit: impl FnMut(Node, u32)) {
        const SIDES: [Side; 2] = [Side::Out, Side::In];
        if !self.frame.directed {
            self.for_each_common(
                (a, Side::Out),
                (b, Side::Out),
                #[inline(always)]
                |middle| visit(middle, 1),
            );
        } else if self.has_few_words() {
            let [a, b] = [a, b].map(|node| SIDES.map(|side| self.row(node, side)));
            self.bits.for_each_common(
                a,
                b,
                #[inline(always)]
                |middle| {
                    let ties = |[out, into]: [usize; 2]| {
                        u32::from(self.bits.has(out, middle))
                            + u32::from(self.bits.has(into, middle))
                    };
                    visit(middle, ties(a) * ties(b));
                },
            );
        } else {
            for (first, second) in SIDES.into_iter().flat_map(|a| SIDES.map(|b| (a, b))) {
                self.for_each_common((a, first), (b, second), |middle| visit(middle, 1));
            }
        }
    }

    /// Says that the dyad's ends will soon be looked at. In a large graph a step would otherwise
    /// spend most of its time waiting for them.
    #[inline(always)]
    pub fn prefetch(&self, dyad: Dyad) {
        self.entries(dyad).into_iter().for_each(|(row, _)| self.lists.prefetch(row));
    }

    /// The tie must be absent.
    #[inline(always)]
    pub fn add(&mut self, tie: Dyad) {
        debug_assert!(self.frame.can_join(tie.tail, tie.head) && !self.has(tie.tail, tie.head));
        for (row, node) in self.entries(tie) {
            self.lists.push(row, node);
            self.bits.flip(row, node);
        }
        self.tie_count += 1;
    }

    /// The tie must be present.
    #[inline(always)]
    pub fn remove(&mut self, tie: Dyad) {
        debug_assert!(self.has(tie.tail, tie.head));
        for (row, node) in self.entries(tie) {
            self.lists.remove(row, node);
            self.bits.flip(row, node);
        }
        self.tie_count -= 1;
    }

    pub fn toggle(&mut self, dyad: Dyad) {
        if self.has(dyad.tail, dyad.head) { self.remove(dyad) } else { self.add(dyad) }
    }

    #[inline]
    fn row(&self, node: Node, side: Side) -> usize {
        node as usize + if side == Side::In { self.first_in_row } else { 0 }
    }

    #[inline]
    fn entries(&self, tie: Dyad) -> [(usize, Node); 2] {
        [(self.row(tie.tail, Side::Out), tie.head), (self.row(tie.head, Side::In), tie.tail)]
    }

    #[inline(always)]
    fn has_few_words(&self) -> bool {
        (1..=FEW_WORDS).contains(&self.bits.words)
    }

    /// If both lists are short, the places in the second of the nodes in the first.
    #[inline(always)]
    fn common_places(&self, first: usize, second: usize) -> Option<u64> {
        let (sought, len) = (self.lists.get(first), self.lists.len(second));
        if sought.len().max(len) > SHORT {
            return None;
        }
        Some(self.lists.places_of(second, sought))
    }

    /// Only at a hub is a visit to the other end's list worth its cache miss.
    fn links_from_hub(&self, hub: Node, side: Side, other: Node) -> bool {
        let near = self.neighbours(hub, side);
        if self.degree(other, side.opposite()) < near.len() {
            self.neighbours(other, side.opposite()).contains(&hub)
        } else {
            near.contains(&other)
        }
    }

    fn for_each_common_of_hub(
        &self,
        a: (Node, Side),
        b: (Node, Side),
        visit: &mut dyn FnMut(Node),
    ) {
        let (few, many) = self.shorter_first(a, b);
        if self.prefers_bits(few) {
            return self.bits.for_each_common([self.row(a.0, a.1)], [self.row(b.0, b.1)], visit);
        }
        let nodes = self.neighbours(few.0, few.1).iter();
        nodes.filter(|&&node| self.links(many.0, many.1, node)).for_each(|&node| visit(node));
    }

    fn count_common_of_hub(&self, a: (Node, Side), b: (Node, Side)) -> usize {
        let (few, many) = self.shorter_first(a, b);
        if self.prefers_bits(few) {
            return self.bits.count_common(self.row(a.0, a.1), self.row(b.0, b.1));
        }
        let nodes = self.neighbours(few.0, few.1).iter();
        nodes.filter(|&&node| self.links(many.0, many.1, node)).count()
    }

    #[inline(always)]
    fn prefers_bits(&self, (node, side): (Node, Side)) -> bool {
        (1..=self.degree(node, side)).contains(&self.bits.words)
    }

    #[inline(always)]
    fn shorter_first(&self, a: (Node, Side), b: (Node, Side)) -> ((Node, Side), (Node, Side)) {
        if self.degree(a.0, a.1) <= self.degree(b.0, b.1) { (a, b) } else { (b, a) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::random::{below, seeded};

    #[test]
    fn every_storage_agrees_with_a_set_of_ties() {
        let mut random = seeded(1);
        for nodes in [50, 200, 400, 700, 5000] {
            for frame in [Frame::undirected(nodes), Frame::directed(nodes)] {
                let count = nodes.min(100) as usize;
                let busy: Vec<Node> =
                    (0..count).map(|i| i as Node * (nodes / count as Node)).collect();
                let (mut graph, mut ties) = (Graph::empty(frame), HashSet::new());
                for _ in 0..6000 {
                    // Squaring makes hubs of the first nodes.
                    let a = busy[below(&mut random, count).pow(2) / count];
                    let b = busy[below(&mut random, count)];
                    let dyad = frame.dyad(a, b);
                    if a != b
                        && (ties.insert(dyad) || below(&mut random, 4) == 0 && ties.remove(&dyad))
                    {
                        graph.toggle(dyad);
                    }
                    let has = |a, b| ties.contains(&frame.dyad(a, b));
                    let between: Vec<Node> =
                        busy.iter().copied().filter(|&k| has(a, k) && has(k, b)).collect();
                    let mut found = Vec::new();
                    graph.for_each_common((a, Side::Out), (b, Side::In), |k| found.push(k));
                    found.sort();
                    assert_eq!(found, between);
                    assert_eq!(graph.count_common((a, Side::Out), (b, Side::In)), between.len());
                    assert_eq!(graph.has(a, b), has(a, b));
                    let links =
                        |a, b| u32::from(has(a, b)) + u32::from(frame.directed && has(b, a));
                    let mut paths = 0;
                    graph.for_each_between(a, b, |k, count| paths += (k + 1) * count);
                    assert_eq!(
                        paths,
                        busy.iter().map(|&k| (k + 1) * links(a, k) * links(k, b)).sum()
                    );
                }
                assert_eq!(graph.ties().collect::<HashSet<_>>(), ties);
            }
        }
    }
}
