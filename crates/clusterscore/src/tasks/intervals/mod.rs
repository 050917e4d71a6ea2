//! How sure a score is.

mod bootstrap;
mod grouping;
mod normal;
mod sampled;

pub(super) use bootstrap::{Bootstrap, add_intervals, including};
pub(super) use sampled::estimate_from_sample;
