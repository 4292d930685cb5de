//! The dyads whose ends are near each other, in the sense of a counter's [`Reach`].

use crate::error::Result;
use crate::graph::Side::{In, Out};
use crate::graph::{Dyad, Graph, Node};
use crate::runner::Runner;
use crate::terms::Reach;

/// Dyads are visited in batches, so that their lists can be fetched so many visits ahead.
const BATCH: usize = 256;
pub const AHEAD: usize = 8;

/// Visits each once.
#[inline]
pub fn for_each_near(
    graph: &Graph,
    reach: Reach,
    runner: &Runner,
    mut visit: impl FnMut(Dyad),
) -> Result<()> {
    let (frame, mut found) = (graph.frame(), Vec::new());

    let mut seen_from = vec![Node::MAX; frame.size()];
    for tail in 0..frame.nodes {
        runner.check()?;
        let soon = graph.neighbours((tail + 2).min(frame.nodes - 1), Out);
        soon.iter().for_each(|&head| graph.prefetch(Dyad { tail, head }));
        let mut note = |nodes: &[Node]| {
            for &head in nodes {
                let first = std::mem::replace(&mut seen_from[head as usize], tail) != tail;
                if first & (frame.directed | (tail < head)) & frame.can_join(tail, head) {
                    found.push(Dyad { tail, head });
                }
            }
        };
        note(graph.neighbours(tail, Out));
        if reach >= Reach::Pair {
            note(graph.senders(tail));
        }
        if reach >= Reach::TwoPaths {
            for &middle in graph.neighbours(tail, Out).iter().chain(graph.senders(tail)) {
                note(graph.neighbours(middle, Out));
                note(graph.senders(middle));
            }
        }
        if found.len() >= BATCH || tail + 1 == frame.nodes {
            for (place, &dyad) in found.iter().enumerate() {
                found.get(place + AHEAD).inspect(|&&dyad| graph.prefetch(dyad));
                visit(dyad);
            }
            found.clear();
        }
    }
    Ok(())
}

#[inline]
pub fn is_near(graph: &Graph, reach: Reach, Dyad { tail, head }: Dyad) -> bool {
    let sides = [(Out, Out), (Out, In), (In, Out), (In, In)];
    let sides = &sides[..if graph.frame().directed { 4 } else { 1 }];
    graph.has(tail, head)
        || reach >= Reach::Pair && graph.has(head, tail)
        || reach >= Reach::TwoPaths
            && sides.iter().any(|&(a, b)| graph.count_common((tail, a), (head, b)) > 0)
}
