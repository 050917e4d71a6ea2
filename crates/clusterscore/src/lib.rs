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
//! | Score links, blocking or judged pairs | [`PairList`] |
//! | Find what is to blame; compare runs | [`Aligned::explain`], [`Aligned::compare`], [`Aligned::report`] |
//! | Fail a build on a low score | [`Limit`], [`Comparison::regressions`](analysis::Comparison::regressions) |
//! | Score every threshold of a graph | [`sweep`] |
//! | Score without truth | [`internal`] |
//! | Score who spoke when | [`diarization`] |
//! | Set threads, watch progress, cancel | [`Job`] |
//!
//! The truth always comes before the prediction. This crate only computes: it reads no files and prints nothing.
//!
//! Options and results gain fields over time, so end a literal of options with `..Default::default()`. Results
//! serialise with serde, in the shape of the command's JSON:
//!
//! ```
//! use clusterscore::{Noise, Options, Rules};
//!
//! let rules = Rules { noise: Noise::Drop, ..Default::default() };
//! let options = Options { metrics: "ari".parse()?, rules, ..Default::default() };
//! let json = serde_json::to_value(options.evaluate(&[0, 0, 1, 1], &[5, 5, 7, -1])?)?;
//! assert_eq!(json["items"], 3);
//! assert_eq!(json["metrics"]["ari"], 1.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The layers, lowest first. Each uses only those above it in this list, which `tests/layers.rs` checks.
mod base;

mod labels;

mod dataset;

mod table;

mod geometry;

mod evidence;

mod metrics;

mod tasks;

pub use base::error::{Error, ErrorKind, Result};
pub use base::job::{Job, Progress};
pub use base::note::Note;
pub use base::side::{Side, Sides};
pub use dataset::{Aligned, Clustering, Missing, Noise, NoiseLabels, PairList, Repeats, Rules, align};
pub use evidence::PairCounts;
pub use labels::{Column, Label, LabelList, Labels, OwnedLabel, ToLabel};
pub use metrics::{Better, Family, Metric, NOTATION, Parameters, Role, Score, Scores, Selection, TradeOff};
pub use table::{Contingency, Tally};
pub use tasks::evaluate::evaluate;
pub use tasks::evaluation::{Evaluation, Run};
pub use tasks::gate::Limit;
pub use tasks::options::Options;

/// Why a score is what it is, and how sure it is.
pub mod analysis {
    pub use crate::dataset::Sampling;
    pub use crate::evidence::SizeCount;
    pub use crate::tasks::compare::{ClassChange, ClassCounts, Comparison, Difference, Verdict};
    pub use crate::tasks::explain::{
        Baseline, ExplainOptions, Explanation, Fault, FaultKind, Faults, ItemScore, ItemScores, Part, Rank,
        Slice,
    };
    pub use crate::tasks::options::{Confidence, Resample};
    pub use crate::tasks::report::{Report, ReportOptions};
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
    pub use crate::geometry::{Distance, Neighbours, Points, Space};
    pub use crate::tasks::internal::{ClusterRating, InternalOptions, PointRating, Rating, rate_all};
}

/// Scoring a similarity graph at every threshold.
///
/// The clustering at a threshold is the connected components of the edges that pass it. Only the edges of
/// a spanning forest ever change those, so the sweep finds the forest and then replays its merges.
///
/// ```
/// use clusterscore::sweep::{Edge, Scoring, SweepOptions, sweep};
/// use clusterscore::Clustering;
///
/// let truth = Clustering::new("truth", &["ann", "ann", "bob", "bob"]);
/// let edges = [(0, 1, 0.9), (2, 3, 0.8), (1, 2, 0.4)].map(|(source, target, score)| Edge { source, target, score });
/// let result = sweep(&truth, &edges.to_vec(), Scoring::Similarity, &SweepOptions::default())?;
/// assert_eq!(result.best("pairwise_f").map(|best| (best.threshold, best.value)), Some((0.8, 1.0)));
/// assert_eq!(result.labels_at(0.8), [0, 0, 1, 1]);
/// # Ok::<(), clusterscore::Error>(())
/// ```
pub mod sweep {
    pub use crate::geometry::{Edge, Edges, Scoring};
    pub use crate::tasks::sweep::{
        Best, Bridge, BridgeEnd, Cliff, Curve, OperatingPoint, Reached, Sweep, SweepOptions, sweep,
    };
}

/// Scoring who spoke when, as dscore does: DER, JER and clustering metrics over frames.
///
/// ```
/// use clusterscore::diarization::{DiarizationOptions, Turns, score};
///
/// let mut reference = Turns::default();
/// let mut system = Turns::default();
/// reference.add("call", "ann", 0.0, 10.0)?;
/// system.add("call", "1", 0.0, 8.0)?;
/// let result = score(&reference, &system, None, &DiarizationOptions::default())?;
/// assert_eq!((result.overall.der, result.overall.miss), (Some(20.0), 2.0));
/// # Ok::<(), clusterscore::Error>(())
/// ```
pub mod diarization {
    pub use crate::tasks::diarization::{
        Diarization, DiarizationOptions, FRAME_COLUMNS, FrameColumn, Regions, Row, Turns, score,
    };
}

/// Naming options in errors and notes as your own program names them.
pub mod wording {
    pub use crate::base::advice::{Advice, LibraryWording, Remedy, Setting, Task, Wording};
    pub use crate::base::note::Worded;
}

/// Parts for the readers, the renderers and the bindings in this workspace. They may change in any release.
#[doc(hidden)]
pub mod building {
    pub use crate::base::advice::with_advice;
    pub use crate::base::choice::UnknownChoice;
    pub use crate::base::error::Cause;
    pub use crate::base::note::merge_notes;
    pub use crate::base::origin::{Origin, RowUnit};
    pub use crate::base::{job, parallel, words};
    pub use crate::dataset::{Census, IdIndex, Items, Presence, counts_from, duplicate_id, missing_id};
    pub use crate::evidence::CellKind;
    pub use crate::geometry::silhouettes_of_block;
    pub use crate::labels::{Chunked, Dictionary, Location, compound, spelling};
    pub use crate::table::{Counting, MOST_ITEMS, count_of};
    pub use crate::tasks::evaluate::Predictions;
    pub use crate::tasks::summary::{Fates, GroupedCells, Summary};
    pub use crate::tasks::sweep::{Graph, GraphSource, components_at, sweep_graph};
}
