//! Jobs as bytes, so that other processes can run them.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::runner::Runner;

pub type Bytes = Vec<u8>;

/// What some jobs share, and how one is run, here or on a worker.
pub trait Task: Sync {
    /// Its entry in [`crate::worker::serve`].
    const NAME: &str;
    type Job: Serialize + DeserializeOwned + Send;
    type Done: Serialize + DeserializeOwned + Send;

    fn run(&self, job: Self::Job, runner: &Runner) -> Result<Self::Done>;

    /// The plain data from which [`Self::serve`] builds the task again.
    fn recipe(&self, jobs: &[Self::Job]) -> impl Serialize;

    /// Takes the recipe out of the parcel, builds the task and has the parcel run it.
    fn serve(parcel: Parcel, runner: &Runner) -> Result<Bytes>;
}

/// Takes one parcel to each of some workers, and brings back their answers in order.
pub type Courier = dyn Fn(Vec<Bytes>) -> Result<Vec<Bytes>> + Send + Sync;

pub struct Cluster {
    pub workers: usize,
    /// Jobs that take fewer of a chain's steps in all are not worth the round trip.
    pub least_steps: f64,
    pub courier: Box<Courier>,
}

impl Cluster {
    /// The jobs are dealt out in turn, since their lengths may fall from first to last.
    pub fn run<T: Task>(&self, task: &T, jobs: Vec<T::Job>) -> Result<Vec<T::Done>> {
        let (count, workers) = (jobs.len(), self.workers.min(jobs.len()));
        let shared = pack(&(T::NAME, task.recipe(&jobs)));
        let parcel = |worker| {
            let hand: Vec<&T::Job> = jobs.iter().skip(worker).step_by(workers).collect();
            [&shared[..], &pack(&hand)].concat()
        };
        let parcels = (0..workers).map(parcel).collect();
        drop((shared, jobs));
        let unpack = |answer: Bytes| Ok(Parcel(&answer).take::<Vec<T::Done>>()?.into_iter());
        let answers = (self.courier)(parcels)?.into_iter().map(unpack);
        let mut hands = answers.collect::<Result<Vec<_>>>()?;
        (0..count).map(|job| hands[job % workers].next().ok_or_else(unreadable)).collect()
    }
}

/// What is yet to be read of a task's name, its recipe and some jobs.
pub struct Parcel<'a>(pub &'a [u8]);

impl Parcel<'_> {
    pub fn take<V: DeserializeOwned>(&mut self) -> Result<V> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| unreadable())?;
        self.0 = rest;
        Ok(value)
    }

    pub fn run<T: Task>(mut self, task: &T, runner: &Runner) -> Result<Bytes> {
        let jobs: Vec<T::Job> = self.take()?;
        Ok(pack(&runner.map(jobs, |job| task.run(job, runner))?))
    }
}

fn pack(value: &impl Serialize) -> Bytes {
    postcard::to_allocvec(value).expect("every sequence knows its length")
}

pub fn unreadable() -> Error {
    let message = "A worker of the cluster has another build of ergmrs than this session. Install \
        the same one everywhere, and make the cluster again.";
    Error::refused("cluster", message)
}
