//! Single passes over R's own vectors, where a job would spend its time on copying them.

use std::slice::from_raw_parts;

use ergmrs_core::graph::listed_shell_indices;
use extendr_api::prelude::{GetSexp, Length, Robj, Rtype, Types, extendr, extendr_module};
use extendr_ffi::DATAPTR_RO;

use crate::value::Value;

/// `ends` holds the ties' tails and then their heads, numbered from 1.
#[extendr]
fn peel_ties(nodes: i32, ends: Robj) -> Robj {
    let ends = ends.as_real_slice().expect("doubles");
    let (tails, heads) = ends.split_at(ends.len() / 2);
    let ties = tails.iter().zip(heads).map(|(&tail, &head)| (tail as u32 - 1, head as u32 - 1));
    Value::from(listed_shell_indices(nodes as u32, ties)).into_r()
}

/// The places, from 0, of the numbers or logicals that are not zero; NA is among them.
#[extendr]
fn nonzero_places(values: Robj) -> Vec<f64> {
    /// `T` must be the type in which R stores `values`.
    unsafe fn places<T: Default + PartialEq>(values: &Robj) -> Vec<f64> {
        // SAFETY: a vector that is not empty holds this many. extendr's own slices are writable,
        // for which R would copy a matrix that was only given another attribute.
        let values: &[T] = unsafe { from_raw_parts(DATAPTR_RO(values.get()).cast(), values.len()) };
        let kept = values.iter().enumerate().filter(|(_, value)| **value != T::default());
        kept.map(|(place, _)| place as f64).collect()
    }
    // SAFETY: R stores doubles as f64, and integers and logicals as i32.
    match values.rtype() {
        _ if values.is_empty() => Vec::new(),
        Rtype::Doubles => unsafe { places::<f64>(&values) },
        Rtype::Integers | Rtype::Logicals => unsafe { places::<i32>(&values) },
        _ => unreachable!("R checks the type"),
    }
}

extendr_module! {
    mod scans;
    fn peel_ties;
    fn nonzero_places;
}
