//! Classes of interchangeable nodes.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::graph::{Dyad, Frame, Node};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Partition {
    frame: Frame,
    class_of: Vec<u32>,
    members: Vec<Vec<Node>>,
}

impl Partition {
    /// One class, or one for each mode.
    pub fn by_mode(frame: Frame) -> Self {
        let first = frame.first_mode.filter(|&first| first > 0).unwrap_or(frame.nodes);
        let modes = [0..first, first..frame.nodes].into_iter().filter(|mode| !mode.is_empty());
        let class_of = (0..frame.nodes).map(|node| u32::from(node >= first)).collect();
        Self { frame, class_of, members: modes.map(Vec::from_iter).collect() }
    }

    /// Splits each class by a key. Classes are numbered in the order of their first members.
    pub fn refined(&self, key: impl Fn(Node) -> u64) -> Self {
        let (mut numbers, mut members) = (FxHashMap::default(), Vec::<Vec<Node>>::new());
        let class_of = (self.class_of.iter().zip(0..))
            .map(|(&class, node)| {
                let number = *numbers.entry((class, key(node))).or_insert_with(|| {
                    members.push(Vec::new());
                    members.len() - 1
                });
                members[number].push(node);
                number as u32
            })
            .collect();
        Self { frame: self.frame, class_of, members }
    }

    /// Puts each class's members in the order of a value.
    pub fn sort_members(&mut self, value: impl Fn(Node) -> f64) {
        let by_value = |&a: &Node, &b: &Node| value(a).total_cmp(&value(b));
        self.members.iter_mut().for_each(|members| members.sort_by(by_value));
    }

    #[inline]
    pub fn classes(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn class_of(&self, node: Node) -> usize {
        self.class_of[node as usize] as usize
    }

    #[inline]
    pub fn members(&self, class: usize) -> &[Node] {
        &self.members[class]
    }

    /// A dyad's two classes, as [`Self::pairs`] lists them.
    #[inline]
    pub fn pair_of(&self, dyad: Dyad) -> (usize, usize) {
        let (a, b) = (self.class_of(dyad.tail), self.class_of(dyad.head));
        if self.frame.directed { (a, b) } else { (a.min(b), a.max(b)) }
    }

    /// The pairs of classes that have a dyad between them.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let classes = self.classes();
        (0..classes)
            .flat_map(move |a| {
                (if self.frame.directed { 0 } else { a }..classes).map(move |b| (a, b))
            })
            .filter(|&pair| self.dyads(pair).next().is_some())
    }

    pub fn dyads(&self, (a, b): (usize, usize)) -> impl Iterator<Item = Dyad> + '_ {
        let (frame, tails, heads) = (self.frame, self.members(a), self.members(b));
        let one_mode = frame.first_mode.is_some() && !frame.can_join(tails[0], heads[0]);
        tails.iter().take(if one_mode { 0 } else { usize::MAX }).flat_map(move |&tail| {
            let keep =
                move |head: &&Node| a != b || tail < **head || frame.directed && tail > **head;
            heads.iter().filter(keep).map(move |&head| frame.dyad(tail, head))
        })
    }

    /// How many dyads lie between one of [`Self::pairs`].
    pub fn dyad_count(&self, (a, b): (usize, usize)) -> u64 {
        let (tails, heads) = (self.members(a).len() as u64, self.members(b).len() as u64);
        if a == b {
            tails * (tails - 1) / if self.frame.directed { 1 } else { 2 }
        } else {
            tails * heads
        }
    }
}
