//! What formulas read. Each type holds only what its source really knows, so no formula can read a blank.
//!
//! For labels, each of these can give everything above it:
//!
//! | Evidence | Holds | Comes from |
//! |---|---|---|
//! | [`BCubed`] | Precision and recall | Overlapping clusterings |
//! | [`WeightedSums`] | [`JoinedPairs`] too | Any set of items: a slice, a sampled truth |
//! | [`Totals`] | [`AllPairs`], [`Ginis`], [`Entropies`] | Running sums, as in a sweep |
//! | [`TableStats`] | [`ChanceEntropies`] | The sizes of the classes and clusters |
//! | [`CellHistogram`] | Each kind of cell | Spark and Dask |
//! | [`Matchings`] | One-to-one matchings, and any listed pairs | The whole contingency table |
//!
//! For points there are [`Silhouettes`], [`Distances`] and [`Moments`].

mod class_sums;
mod classes;
mod covers;
mod error;
mod expected;
mod histogram;
mod impurity;
mod matchings;
mod points;
mod sampling;
mod sizes;
mod table_stats;
mod totals;

pub(crate) use class_sums::{BCubed, ClassSums, JoinedPairs, WeightedSums};
pub(crate) use classes::{Classes, check_singleton_classes, singleton_class_cells};
pub(crate) use covers::Covers;
pub(crate) use histogram::{CellHistogram, Counts};
pub(crate) use impurity::Impurity;
pub(crate) use matchings::{Gain, Matchings, matched_shares};
pub(crate) use points::{Distances, Moments, PointCounts, PointEvidence, Silhouettes};
pub(crate) use sampling::Chances;
pub use sizes::{CellKind, SizeCount};
pub(crate) use table_stats::{Shuffled, TableStats};
pub use totals::PairCounts;
pub(crate) use totals::{AllPairs, ChanceEntropies, Entropies, Ginis, TableSums, Totals};
