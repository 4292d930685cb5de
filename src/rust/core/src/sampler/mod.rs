//! Markov chains on graphs.
//!
//! A [`Sampler`] holds what depends only on the model and the space, a [`Kernel`] what depends on
//! the coefficients too, and a [`Chain`] one graph on its way.

mod alias;
pub mod anneal;
mod births;
mod cells;
mod chain;
mod conserving;
mod direct;
mod far;
mod judge;
mod kernel;
mod leap;
pub mod mixing;
pub mod near;
mod pull;
mod shortlist;
mod stored;
mod tally;
mod toggle;
mod upcoming;

pub use chain::Chain;
pub use direct::Direct;
pub use judge::{Judge, Metropolis, Move};
pub use kernel::{Kernel, Proposal, Sampler};
pub use pull::Puller;

#[cfg(test)]
pub(crate) mod tests;
