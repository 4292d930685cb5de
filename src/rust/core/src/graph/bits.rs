//! Sets of nodes as rows of bits.

use serde::{Deserialize, Serialize};

use super::Node;

/// A row is one word, or else whole blocks of so many, which are handled without a loop.
const BLOCK: usize = 4;
/// Up to this many nodes the rows fit in the processor's cache, and a word has a bit for each of
/// a row's words.
pub const MOST_NODES: usize = 4096;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Bits {
    bits: Vec<u64>,
    /// In each row; 0 if there are too many nodes to keep bits.
    pub words: usize,
}

impl Bits {
    pub fn new(rows: usize, nodes: usize) -> Self {
        let words = match nodes {
            0..=64 => 1,
            65..=MOST_NODES => nodes.div_ceil(64 * BLOCK) * BLOCK,
            _ => 0,
        };
        Self { bits: vec![0; rows * words], words }
    }

    #[inline(always)]
    pub fn has(&self, row: usize, node: Node) -> bool {
        self.bits[row * self.words + node as usize / 64] >> (node % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn flip(&mut self, row: usize, node: Node) {
        if self.words > 0 {
            self.bits[row * self.words + node as usize / 64] ^= 1 << (node % 64);
        }
    }

    #[inline(always)]
    pub fn count_common(&self, a: usize, b: usize) -> usize {
        let count = |(a, b): (&u64, &u64)| (a & b).count_ones() as usize;
        match self.words {
            1 => count((&self.bits[a], &self.bits[b])),
            BLOCK => self.row(a, BLOCK).iter().zip(self.row(b, BLOCK)).map(count).sum(),
            words => self.row(a, words).iter().zip(self.row(b, words)).map(count).sum(),
        }
    }

    /// Visits the nodes that are in one of the rows `a` and in one of the rows `b`.
    #[inline(always)]
    pub fn for_each_common<const N: usize>(
        &self,
        a: [usize; N],
        b: [usize; N],
        mut visit: impl FnMut(Node),
    ) {
        let common = |words: usize| {
            let (a, b) = (a.map(|row| self.row(row, words)), b.map(|row| self.row(row, words)));
            move |index: usize| {
                let union = |rows: [&[u64]; N]| rows.iter().fold(0, |all, row| all | row[index]);
                union(a) & union(b)
            }
        };
        // A branch on each word would often be guessed wrong.
        let occupied = |words: usize| {
            let word = common(words);
            (0..words).fold(0, |occupied, index| occupied | u64::from(word(index) != 0) << index)
        };
        let mut occupied = match self.words {
            1 => occupied(1),
            BLOCK => occupied(BLOCK),
            words => occupied(words),
        };
        while occupied != 0 {
            let index = occupied.trailing_zeros();
            let mut word = common(self.words)(index as usize);
            occupied &= occupied - 1;
            loop {
                visit(index * 64 + word.trailing_zeros());
                word &= word - 1;
                if word == 0 {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn row(&self, row: usize, words: usize) -> &[u64] {
        &self.bits[row * words..][..words]
    }
}
