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
        if self.words == 1 {
            return (self.bits[a] & self.bits[b]).count_ones() as usize;
        }
        let mut count = 0;
        for (a, b) in self.blocks(a).iter().zip(self.blocks(b)) {
            (0..BLOCK).for_each(|word| count += (a[word] & b[word]).count_ones());
        }
        count as usize
    }

    /// A bit for each word in which one of the rows `a` meets one of the rows `b`. Finding them
    /// first saves a branch on each word, which would often be guessed wrong.
    #[inline(always)]
    fn common_words<const N: usize>(&self, a: [usize; N], b: [usize; N]) -> u64 {
        if self.words == 1 {
            return u64::from(self.common_word(a, b, 0) != 0);
        }
        let mut occupied = 0;
        for block in 0..self.words / BLOCK {
            let union = |rows: [usize; N]| {
                let mut union = [0; BLOCK];
                for row in rows {
                    let words = &self.bits[row * self.words + block * BLOCK..][..BLOCK];
                    (0..BLOCK).for_each(|word| union[word] |= words[word]);
                }
                union
            };
            let (a, b, mut flags) = (union(a), union(b), 0);
            (0..BLOCK).for_each(|word| flags |= u64::from(a[word] & b[word] != 0) << word);
            occupied |= flags << (block * BLOCK);
        }
        occupied
    }

    /// Visits the nodes that are in one of the rows `a` and in one of the rows `b`.
    #[inline(always)]
    pub fn for_each_common<const N: usize>(
        &self,
        a: [usize; N],
        b: [usize; N],
        mut visit: impl FnMut(Node),
    ) {
        let mut occupied = self.common_words(a, b);
        while occupied != 0 {
            let index = occupied.trailing_zeros();
            let mut word = self.common_word(a, b, index as usize);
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
    fn common_word<const N: usize>(&self, a: [usize; N], b: [usize; N], index: usize) -> u64 {
        let (mut first, mut second) = (0, 0);
        for (a, b) in a.into_iter().zip(b) {
            first |= self.bits[a * self.words + index];
            second |= self.bits[b * self.words + index];
        }
        first & second
    }

    #[inline(always)]
    fn blocks(&self, row: usize) -> &[[u64; BLOCK]] {
        self.bits[row * self.words..][..self.words].as_chunks().0
    }
}
