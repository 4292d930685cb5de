//! Dyad-independent sums of a value over the ties.

use serde::{Deserialize, Serialize};

use super::nodes::{Cells, Ends, Shared};
use super::{Change, Counter, Reach, Toggle};
use crate::graph::{Dyad, Frame, Graph, Node};

/// The sum of a node value over the ends of ties.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct EndValues {
    pub ends: Ends,
    pub value: Vec<f64>,
}

impl Counter for EndValues {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, _: &Graph, toggle: Toggle, change: &mut Change) {
        let mut sum = 0.0;
        self.ends.for_each(toggle.dyad, |node, _| sum += self.value[node as usize]);
        change.add(0, sum);
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, _: &Graph, node: Node) -> u64 {
        self.value[node as usize].to_bits()
    }

    fn position(&self, node: Node) -> Option<f64> {
        Some(self.value[node as usize])
    }
}

/// What is made of the tail's value less the head's.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difference {
    Identity,
    Abs,
    Posonly,
    Negonly,
    /// 1 if its size is at most this.
    Within(f64),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Differences {
    pub value: Vec<f64>,
    pub difference: Difference,
    /// The power 0 takes the sign.
    pub power: f64,
}

impl Counter for Differences {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, _: &Graph, Toggle { dyad, .. }: Toggle, change: &mut Change) {
        let gap = self.value[dyad.tail as usize] - self.value[dyad.head as usize];
        let gap = match self.difference {
            Difference::Identity => gap,
            Difference::Abs => gap.abs(),
            Difference::Posonly => gap.max(0.0),
            Difference::Negonly => gap.min(0.0),
            Difference::Within(cutoff) => f64::from(gap.abs() <= cutoff),
        };
        let value = match self.power {
            1.0 => gap,
            2.0 => gap * gap,
            0.0 => f64::from(gap > 0.0) - f64::from(gap < 0.0),
            power => gap.powf(power),
        };
        change.add(0, value);
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, graph: &Graph, node: Node) -> u64 {
        let symmetric = matches!(self.difference, Difference::Abs | Difference::Within(_));
        // Otherwise the nodes' order says which end is the tail.
        if symmetric || graph.frame().directed || graph.frame().first_mode.is_some() {
            self.value[node as usize].to_bits()
        } else {
            u64::from(node)
        }
    }

    fn position(&self, node: Node) -> Option<f64> {
        Some(self.value[node as usize])
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DyadValues {
    /// A value for each cell; symmetric if the network is undirected and has one mode.
    Table { cells: Cells, values: Shared<f64> },
    /// Values for some dyads, sorted by tail and head, and one for all the rest.
    Listed {
        /// By tail, where its dyads start in the lists, and then the lists' length.
        starts: Shared<u32>,
        heads: Shared<Node>,
        values: Shared<f64>,
        rest: f64,
        /// By node, how many of the listed dyads hold it.
        listings: Shared<u32>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Covariate {
    pub values: DyadValues,
    /// The empty graph's sum.
    pub empty: f64,
}

impl Covariate {
    #[inline]
    fn value(&self, Dyad { tail, head }: Dyad) -> f64 {
        match &self.values {
            DyadValues::Table { cells, values } => {
                cells.of(tail, head).map_or(0.0, |cell| values[cell])
            }
            DyadValues::Listed { starts, heads, values, rest, .. } => {
                let (from, to) =
                    (starts[tail as usize] as usize, starts[tail as usize + 1] as usize);
                heads[from..to].binary_search(&head).map_or(*rest, |place| values[from + place])
            }
        }
    }
}

impl Counter for Covariate {
    fn bins(&self, _: Frame) -> usize {
        1
    }

    fn change(&mut self, _: &Graph, toggle: Toggle, change: &mut Change) {
        change.add(0, self.value(toggle.dyad));
    }

    fn count_empty(&self, _: Frame, counts: &mut [f64]) {
        counts[0] = self.empty;
    }

    fn reach(&self) -> Reach {
        Reach::Dyad
    }

    fn profile(&self, _: &Graph, node: Node) -> u64 {
        match &self.values {
            DyadValues::Table { cells, .. } => cells.profile(node),
            DyadValues::Listed { listings, .. } if listings[node as usize] == 0 => u64::MAX,
            DyadValues::Listed { .. } => u64::from(node),
        }
    }

    fn singled_out(&self, frame: Frame, most: usize) -> Option<Vec<Dyad>> {
        let DyadValues::Listed { starts, heads, .. } = &self.values else {
            return (frame.dyad_count() <= most as u64).then(|| frame.dyads().collect());
        };
        let listed = starts.windows(2).zip(0..).flat_map(|(ends, tail)| {
            heads[ends[0] as usize..ends[1] as usize].iter().map(move |&head| Dyad { tail, head })
        });
        (heads.len() <= most).then(|| listed.filter(|&dyad| frame.has(dyad)).collect())
    }
}
