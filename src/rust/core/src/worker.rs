//! What a cluster's worker does with a parcel.

use crate::bayes::ExchangeLeg;
use crate::checking::{Draws, Predictive};
use crate::error::Result;
use crate::estimate::RoundTask;
use crate::parcel::{Bytes, Parcel, Task, unreadable};
use crate::runner::Runner;

pub fn serve(parcel: &[u8], runner: &Runner) -> Result<Bytes> {
    let mut parcel = Parcel(parcel);
    match parcel.take::<String>()?.as_str() {
        RoundTask::NAME => RoundTask::serve(parcel, runner),
        Draws::NAME => Draws::serve(parcel, runner),
        Predictive::NAME => Predictive::serve(parcel, runner),
        ExchangeLeg::NAME => ExchangeLeg::serve(parcel, runner),
        _ => Err(unreadable()),
    }
}
