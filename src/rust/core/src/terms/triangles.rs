//! Triangles; in a directed graph, transitive and cyclic triples.

use serde::{Deserialize, Serialize};

use super::nodes::Levels;
use super::{Change, Counter, Reach, Toggle};
use crate::graph::Side::{In, Out};
use crate::graph::{Frame, Graph, Node};

/// Bin 0 counts triangles or transitive triples, and bin 1 cyclic triples.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Triangles {
    /// Groups by the tail's level, for graphs whose ties stay within levels.
    pub by: Option<Levels>,
}

impl Counter for Triangles {
    fn bins(&self, frame: Frame) -> usize {
        1 + usize::from(frame.directed)
    }

    fn groups(&self) -> usize {
        self.by.as_ref().map_or(1, Levels::count)
    }

    fn change(&mut self, graph: &Graph, Toggle { dyad, .. }: Toggle, change: &mut Change) {
        let Some(group) = self.by.as_ref().map_or(Some(0), |by| by.of(dyad.tail)) else { return };
        let common = |tail, head| graph.count_common((dyad.tail, tail), (dyad.head, head)) as u32;
        if graph.frame().directed {
            change.add(2 * group, f64::from(common(Out, In) + common(Out, Out) + common(In, In)));
            change.add(2 * group + 1, f64::from(common(In, Out)));
        } else {
            change.add(group, f64::from(common(Out, Out)));
        }
    }

    fn reach(&self) -> Reach {
        Reach::TwoPaths
    }

    fn profile(&self, _: &Graph, _: Node) -> u64 {
        0
    }
}
