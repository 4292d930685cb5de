//! The neighbours that two nodes have in common, by whichever storage is quickest for the graph.

use super::bits::for_each_in_word;
use super::lists::SHORT;
use super::{Graph, Node, Side};

/// A node's neighbours on one side.
type Neighbours = (Node, Side);

pub trait Overlaps: Copy {
    fn count_common(self, a: Neighbours, b: Neighbours) -> usize;

    fn for_each_common(self, a: Neighbours, b: Neighbours, visit: impl FnMut(Node));

    /// Visits the middles of the two-paths between two nodes of a directed graph, whatever the
    /// ties' directions. Each comes with a number of paths, and may come again with more.
    #[inline]
    fn for_each_between(self, a: Node, b: Node, mut visit: impl FnMut(Node, u32)) {
        for first in [Side::Out, Side::In] {
            for second in [Side::Out, Side::In] {
                self.for_each_common((a, first), (b, second), |middle| visit(middle, 1));
            }
        }
    }
}

/// Evaluates `$body` with the graph's quickest [`Overlaps`]. The body is compiled for each, so a
/// hot loop chooses once and its bit rows have a fixed length.
macro_rules! with_overlaps {
    ($graph:expr, |$overlaps:ident| $body:expr) => {
        $crate::graph::with_overlaps!($graph, $overlaps, $body, 1 2 4 8)
    };
    ($graph:expr, $overlaps:ident, $body:expr, $($words:literal)*) => {
        match $graph.words() {
            $($words => {
                let $overlaps = $graph.bit_rows::<$words>();
                $body
            })*
            _ => {
                let $overlaps = $graph.neighbour_lists();
                $body
            }
        }
    };
}
pub(crate) use with_overlaps;

#[derive(Clone, Copy)]
pub struct BitRows<'a, const WORDS: usize> {
    rows: &'a [[u64; WORDS]],
    first_in_row: usize,
}

#[derive(Clone, Copy)]
pub struct NeighbourLists<'a>(&'a Graph);

impl Graph {
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.bits.words
    }

    /// The rows must have so many [`Self::words`].
    #[inline(always)]
    pub fn bit_rows<const WORDS: usize>(&self) -> BitRows<'_, WORDS> {
        BitRows { rows: self.bits.rows(), first_in_row: self.row(0, Side::In) }
    }

    #[inline(always)]
    pub fn neighbour_lists(&self) -> NeighbourLists<'_> {
        NeighbourLists(self)
    }

    #[inline]
    pub fn count_common(&self, a: Neighbours, b: Neighbours) -> usize {
        with_overlaps!(self, |overlaps| overlaps.count_common(a, b))
    }

    pub fn for_each_common(&self, a: Neighbours, b: Neighbours, visit: impl FnMut(Node)) {
        with_overlaps!(self, |overlaps| overlaps.for_each_common(a, b, visit))
    }
}

impl<const WORDS: usize> BitRows<'_, WORDS> {
    #[inline(always)]
    fn row(self, (node, side): Neighbours) -> [u64; WORDS] {
        self.rows[node as usize + if side == Side::In { self.first_in_row } else { 0 }]
    }

    /// Finding the occupied words first saves a branch on each, which would often be guessed wrong.
    #[inline(always)]
    fn for_each(words: [u64; WORDS], mut visit: impl FnMut(Node)) {
        let mut occupied = 0;
        (0..WORDS).for_each(|index| occupied |= u32::from(words[index] != 0) << index);
        while occupied != 0 {
            let index = occupied.trailing_zeros();
            for_each_in_word(index, words[index as usize % WORDS], &mut visit);
            occupied &= occupied - 1;
        }
    }
}

impl<const WORDS: usize> Overlaps for BitRows<'_, WORDS> {
    #[inline(always)]
    fn count_common(self, a: Neighbours, b: Neighbours) -> usize {
        let (a, b, mut count) = (self.row(a), self.row(b), 0);
        (0..WORDS).for_each(|index| count += (a[index] & b[index]).count_ones());
        count as usize
    }

    #[inline(always)]
    fn for_each_common(self, a: Neighbours, b: Neighbours, visit: impl FnMut(Node)) {
        let (a, b) = (self.row(a), self.row(b));
        Self::for_each(std::array::from_fn(|index| a[index] & b[index]), visit);
    }

    #[inline(always)]
    fn for_each_between(self, a: Node, b: Node, mut visit: impl FnMut(Node, u32)) {
        let (a_out, a_in) = (self.row((a, Side::Out)), self.row((a, Side::In)));
        let (b_out, b_in) = (self.row((b, Side::Out)), self.row((b, Side::In)));
        Self::for_each(
            std::array::from_fn(|index| {
                (a_out[index] | a_in[index]) & (b_out[index] | b_in[index])
            }),
            #[inline(always)]
            |middle| {
                let index = middle as usize / 64 % WORDS;
                let is_mutual = |out: u64, into: u64| ((out & into) >> (middle % 64)) as u32 & 1;
                let doublings =
                    is_mutual(a_out[index], a_in[index]) + is_mutual(b_out[index], b_in[index]);
                visit(middle, 1 << doublings);
            },
        );
    }
}

impl NeighbourLists<'_> {
    /// If both lists are short, the places in the second of the nodes in the first.
    #[inline(always)]
    fn common_places(self, a: Neighbours, b: Neighbours) -> Option<u64> {
        let (lists, first, second) = (&self.0.lists, self.0.row(a.0, a.1), self.0.row(b.0, b.1));
        if lists.len(first).max(lists.len(second)) > SHORT {
            return None;
        }
        Some(lists.common_places(first, second))
    }

    fn for_each_common_of_hub(self, a: Neighbours, b: Neighbours, visit: &mut dyn FnMut(Node)) {
        let (graph, (few, many)) = (self.0, self.shorter_first(a, b));
        if let Some(words) = self.common_words(few, many) {
            let occupied = words.zip(0..).filter(|&(word, _)| word != 0);
            return occupied.for_each(|(word, index)| for_each_in_word(index, word, visit));
        }
        let nodes = graph.neighbours(few.0, few.1).iter();
        nodes.filter(|&&node| graph.links(many.0, many.1, node)).for_each(|&node| visit(node));
    }

    fn count_common_of_hub(self, a: Neighbours, b: Neighbours) -> usize {
        let (graph, (few, many)) = (self.0, self.shorter_first(a, b));
        if let Some(words) = self.common_words(few, many) {
            return words.map(|word| word.count_ones() as usize).sum();
        }
        let nodes = graph.neighbours(few.0, few.1).iter();
        nodes.filter(|&&node| graph.links(many.0, many.1, node)).count()
    }

    /// None unless there are bit rows, and they are shorter than either list.
    #[inline(always)]
    fn common_words(self, few: Neighbours, many: Neighbours) -> Option<impl Iterator<Item = u64>> {
        let graph = self.0;
        (1..=graph.degree(few.0, few.1))
            .contains(&graph.bits.words)
            .then(|| graph.bits.common(graph.row(few.0, few.1), graph.row(many.0, many.1)))
    }

    #[inline(always)]
    fn shorter_first(self, a: Neighbours, b: Neighbours) -> (Neighbours, Neighbours) {
        if self.0.degree(a.0, a.1) <= self.0.degree(b.0, b.1) { (a, b) } else { (b, a) }
    }
}

impl Overlaps for NeighbourLists<'_> {
    #[inline(always)]
    fn count_common(self, a: Neighbours, b: Neighbours) -> usize {
        match self.common_places(a, b) {
            Some(places) => places.count_ones() as usize,
            None => self.count_common_of_hub(a, b),
        }
    }

    #[inline(always)]
    fn for_each_common(self, a: Neighbours, b: Neighbours, mut visit: impl FnMut(Node)) {
        let Some(mut places) = self.common_places(a, b) else {
            return self.for_each_common_of_hub(a, b, &mut visit);
        };
        while places != 0 {
            visit(self.0.neighbours(b.0, b.1)[places.trailing_zeros() as usize]);
            places &= places - 1;
        }
    }
}
