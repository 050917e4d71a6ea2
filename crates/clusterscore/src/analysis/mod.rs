//! Why a score is what it is, and how sure it is.

mod compare;
pub(crate) mod context;
mod credit;
mod explain;
mod faults;
mod grouping;
pub(crate) mod interval;
mod items;
pub(crate) mod sampled;

pub use compare::{ClassChange, Comparison, Difference, Verdict};
pub use context::Baseline;
pub use explain::{ExplainOptions, Explanation, Rank, Slice};
pub use faults::{Fault, Faults, Part};
pub use interval::Confidence;
pub use items::{ItemScore, ItemScores};
pub use sampled::Sampling;
