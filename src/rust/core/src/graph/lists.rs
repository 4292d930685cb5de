//! Short lists of nodes, laid out so that searching one costs no branch and one cache miss.

use serde::{Deserialize, Serialize};
use wide::bytemuck::{cast_slice, cast_slice_mut};
use wide::{u32x4, u32x16};

use super::Node;

/// So many places are searched at once.
const CHUNK: usize = 12;
/// The longest list whose places fit in a word.
pub const SHORT: usize = 5 * CHUNK;
/// Each list has a line of cells: its length, how far its nodes have moved from their first
/// place, their room there, a spare cell, and that first place. So zeros are an empty list.
const LINE: usize = 16;
const FIRST_PLACE: usize = LINE - CHUNK;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lists {
    /// The lines, and then the nodes of lists that outgrew theirs. This type makes each
    /// line one of the cache's own.
    lines: Vec<u32x16>,
}

impl Lists {
    pub fn new(lists: usize) -> Self {
        Self { lines: vec![u32x16::ZERO; lists] }
    }

    #[inline(always)]
    pub fn len(&self, list: usize) -> usize {
        self.cells()[list * LINE] as usize
    }

    #[inline(always)]
    pub fn get(&self, list: usize) -> &[Node] {
        let (start, len) = self.span(list);
        &self.cells()[start..start + len]
    }

    /// A bit for each place that holds one of the `sought`. The list must be [`SHORT`].
    #[inline(always)]
    pub fn places_of(&self, list: usize, sought: &[Node]) -> u64 {
        let (start, len) = self.span(list);
        let (mut places, mut done) = (self.search_chunk(start, sought), CHUNK);
        while done < len {
            places |= self.search_chunk(start + done, sought) << done;
            done += CHUNK;
        }
        places & ((1 << len) - 1)
    }

    #[inline(always)]
    pub fn push(&mut self, list: usize, node: Node) {
        let (mut start, len) = self.span(list);
        if len >= CHUNK.max(self.cells()[list * LINE + 2] as usize) {
            start = self.grow(list);
        }
        self.cells_mut()[start + len] = node;
        self.cells_mut()[list * LINE] += 1;
    }

    /// The node must be listed. The last takes its place.
    #[inline(always)]
    pub fn remove(&mut self, list: usize, node: Node) {
        let (start, len) = self.span(list);
        // Places past the end hold old nodes, but those come after the one that is sought.
        let mut first = start;
        let place = loop {
            match self.search_chunk(first, &[node]) {
                0 => first += CHUNK,
                places => break first + places.trailing_zeros() as usize,
            }
        };
        self.cells_mut()[place] = self.cells()[start + len - 1];
        self.cells_mut()[list * LINE] -= 1;
    }

    /// Starts to bring a list into the cache.
    #[inline(always)]
    pub fn prefetch(&self, list: usize) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has this instruction, and it reads nothing.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(self.lines.as_ptr().wrapping_add(list).cast());
        }
    }

    #[inline(always)]
    fn cells(&self) -> &[u32] {
        cast_slice(&self.lines)
    }

    #[inline(always)]
    fn cells_mut(&mut self) -> &mut [u32] {
        cast_slice_mut(&mut self.lines)
    }

    #[inline(always)]
    fn span(&self, list: usize) -> (usize, usize) {
        let line = &self.cells()[list * LINE..list * LINE + 2];
        (list * LINE + FIRST_PLACE + line[1] as usize, line[0] as usize)
    }

    /// Moves a full list to twice the room, and returns its new start.
    #[cold]
    fn grow(&mut self, list: usize) -> usize {
        let ((old, len), start) = (self.span(list), self.cells().len());
        self.lines.resize((start + 2 * len).div_ceil(LINE), u32x16::ZERO);
        self.cells_mut().copy_within(old..old + len, start);
        let moved =
            u32::try_from(start - list * LINE - FIRST_PLACE).expect("the lists fit in 16 GB");
        self.cells_mut()[list * LINE + 1..][..2].copy_from_slice(&[moved, 2 * len as u32]);
        start
    }

    #[inline(always)]
    fn search_chunk(&self, start: usize, sought: &[Node]) -> u64 {
        let nodes: &[Node; CHUNK] = self.cells()[start..].first_chunk().expect("room is in chunks");
        let mut hits = [u32x4::ZERO; CHUNK / 4];
        for &node in sought {
            for (hits, &lane) in hits.iter_mut().zip(nodes.as_chunks().0) {
                *hits |= u32x4::new(lane).simd_eq(u32x4::splat(node));
            }
        }
        let [low, middle, high] = hits;
        u64::from(low.to_bitmask() | middle.to_bitmask() << 4 | high.to_bitmask() << 8)
    }
}
