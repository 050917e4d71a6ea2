//! How sure a score is.

pub(crate) mod bootstrap;
mod grouping;
pub(crate) mod sampled;
