//! How good a clustering is, why, and whether a new one is really better.
//!
//! ```
//! let truth = ["ann", "ann", "ann", "bob", "bob", "cy"];
//! let pred = [0, 0, 1, 1, 1, -1];
//! let scores = clusterscore::evaluate(&truth, &pred)?;
//! assert_eq!(scores["pairwise_f"], 0.5);
//! # Ok::<(), clusterscore::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Score against the truth | [`evaluate`], or [`Options::evaluate`] |
//! | Score in batches, or see the table | [`Tally`], [`Contingency`] |
//! | Join by item id; allow overlaps | [`align`] |
//! | Find what is to blame; compare runs | [`Aligned::explain`], [`Aligned::compare`] |
//! | Score every threshold of a graph | [`sweep`] |
//! | Score without truth | [`internal`] |
//! | Score who spoke when | [`diarization`] |
//! | Set threads, watch progress, cancel | [`Job`] |
//!
//! The truth always comes before the prediction. This crate only computes: it reads no files and prints nothing.

mod align;
pub mod analysis;
mod buckets;
mod catalogue;
pub mod diarization;
mod error;
mod evaluation;
mod external;
mod fixed;
pub mod internal;
mod labels;
mod statistics;
mod summary;
pub mod sweep;
mod table;
mod union_find;

// For the workspace's other crates.
#[doc(hidden)]
pub mod job;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod words;

pub use align::{Aligned, Clustering, Repeats, align};
pub use catalogue::{Better, Family, Metric, Parameters, Selection};
pub use error::{Error, ErrorKind, Result};
pub use evaluation::{Evaluation, Options, Score, Scores, evaluate};
pub use job::{Job, Progress};
pub use labels::{Column, Label, LabelList, Labels, Origin, ToLabel};
pub use statistics::PairCounts;
pub use table::{Contingency, Missing, Noise, Rules, Side, Tally};

/// Parts for those who write readers and engine bindings.
pub mod building {
    pub use crate::align::{IdIndex, counts_from};
    pub use crate::catalogue::NOTATION;
    pub use crate::external::CellKind;
    pub use crate::labels::{Chunked, Dictionary};
    pub use crate::summary::{Census, Summary};
    pub use crate::table::{Counting, MOST_ITEMS, count_of};
}
