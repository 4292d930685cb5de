//! How a statistic weighs the bins of a counter.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// One bin.
    Bin(u32),
    /// The bins from `from` and below `to`, which may be infinite.
    Range {
        from: f64,
        to: f64,
    },
    /// Bin k weighs k choose this.
    Choose(u32),
    /// Bin k weighs k to this power.
    Power(f64),
    /// Bin k weighs k less one, and bin 0 nothing.
    BeyondFirst,
    /// Bins past the table's end weigh nothing.
    Table(Vec<f64>),
    Fixed {
        curve: Curve,
        decay: f64,
    },
    /// Takes two coefficients: the statistic's own, and then the curve's decay.
    Curved(Curve),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Curve {
    /// Hunter's geometric weights.
    Geometric,
    /// The alternating k-stars of Snijders and others; the decay is their lambda.
    AlternatingStars,
}

impl Curve {
    pub fn weight(self, bin: usize, decay: f64) -> f64 {
        // The sum of ratio^i over i < bin, for ratio = 1 - gap; stable as the gap closes.
        let series = |gap: f64| {
            if gap < 0.5 {
                -(bin as f64 * (-gap).ln_1p()).exp_m1() / gap
            } else {
                (1.0 - (1.0 - gap).powi(bin as i32)) / gap
            }
        };
        match self {
            Self::Geometric => series((-decay).exp().max(1e-300)),
            Self::AlternatingStars => decay * (bin as f64 - series(1.0 / decay)),
        }
    }

    /// The weight's derivative by the decay.
    pub fn slope(self, bin: usize, decay: f64) -> f64 {
        const STEP: f64 = 1e-5;
        (self.weight(bin, decay + STEP) - self.weight(bin, decay - STEP)) / (2.0 * STEP)
    }

    /// Where an estimated decay may lie. Past the upper end the weights hardly change.
    pub fn decay_range(self) -> (f64, f64) {
        match self {
            Self::Geometric => (0.0, 8.0),
            Self::AlternatingStars => (1.0, 3000.0),
        }
    }
}

impl Shape {
    /// The bins that can weigh anything, of a counter with so many.
    pub fn span(&self, bins: usize) -> std::ops::Range<usize> {
        let (from, to) = match self {
            Self::Bin(bin) => (*bin as usize, *bin as usize + 1),
            Self::Range { from, to } => (from.ceil() as usize, to.ceil() as usize),
            Self::Table(weights) => (0, weights.len()),
            _ => (0, bins),
        };
        from..to.min(bins)
    }

    /// The weight of a bin within the span; `estimated_decay` serves curved shapes.
    pub fn weight(&self, bin: usize, estimated_decay: f64) -> f64 {
        match self {
            Self::Bin(_) | Self::Range { .. } => 1.0,
            Self::Choose(k) if *k as usize > bin => 0.0,
            Self::Choose(k) => {
                (0..*k as usize).fold(1.0, |ways, i| ways * (bin - i) as f64 / (i + 1) as f64)
            }
            Self::Power(power) => (bin as f64).powf(*power),
            Self::BeyondFirst => bin.saturating_sub(1) as f64,
            Self::Table(weights) => weights[bin],
            Self::Fixed { curve, decay } => curve.weight(bin, *decay),
            Self::Curved(curve) => curve.weight(bin, estimated_decay),
        }
    }
}
