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

mod base;
mod dataset;
mod evidence;
mod geometry;
mod labels;
mod metrics;
mod table;
mod tasks;

pub use base::advice::{Advice, LibraryWording, Remedy, Setting, Task, Wording};
pub use base::error::{Error, ErrorKind, Result};
pub use base::job::{Job, Progress};
pub use base::note::{Note, Worded};
pub use base::origin::Origin;
pub use base::side::{Side, Sides};
// For the workspace's other crates.
#[doc(hidden)]
pub use base::{job, parallel, words};
pub use dataset::{Aligned, Clustering, Missing, Noise, Repeats, Rules, align};
pub use evidence::totals::PairCounts;
pub use labels::{Column, Label, LabelList, Labels, OwnedLabel, ToLabel};
pub use metrics::catalogue::{Better, Family, Metric, Parameters, Selection};
pub use table::{Contingency, Tally};
pub use tasks::evaluate::{Evaluation, Options, Score, Scores, evaluate};
pub use tasks::{diarization, sweep};

/// Why a score is what it is, and how sure it is.
pub mod analysis {
    pub use crate::dataset::Sampling;
    pub use crate::tasks::compare::{ClassChange, Comparison, Difference, Verdict};
    pub use crate::tasks::explain::baselines::Baseline;
    pub use crate::tasks::explain::faults::{Fault, Faults, Part};
    pub use crate::tasks::explain::items::{ItemScore, ItemScores};
    pub use crate::tasks::explain::{ExplainOptions, Explanation, Rank, Slice};
    pub use crate::tasks::intervals::bootstrap::Confidence;
}

/// Scoring a clustering without truth, from the points themselves.
///
/// ```
/// use clusterscore::internal::{Distance, InternalOptions, Points, Space};
/// use clusterscore::Clustering;
///
/// let points = Points::from_f64(&[0.0, 1.0, 10.0, 11.0][..], 1)?;
/// let space = Space::new(&points, Distance::Euclidean)?;
/// let rating = space.rate(&Clustering::new("run", &[0, 0, 1, 1]), &InternalOptions::default())?;
/// assert_eq!(rating.scores["calinski_harabasz"], 200.0);
/// # Ok::<(), clusterscore::Error>(())
/// ```
pub mod internal {
    pub use crate::geometry::{Distance, Neighbours, Points, Space, silhouettes_of_block};
    pub use crate::tasks::internal::{ClusterRating, InternalOptions, PointRating, Rating};
}

/// Parts for those who write readers and engine bindings.
pub mod building {
    pub use crate::base::advice::with_advice;
    pub use crate::base::choice::UnknownChoice;
    pub use crate::base::error::Cause;
    pub use crate::base::origin::RowUnit;
    pub use crate::dataset::{Census, IdIndex, Items, counts_from};
    pub use crate::evidence::table_stats::CellKind;
    pub use crate::labels::{Chunked, Dictionary, Location, spelling};
    pub use crate::metrics::catalogue::NOTATION;
    pub use crate::table::{Counting, MOST_ITEMS, count_of};
    pub use crate::tasks::summary::Summary;
}
