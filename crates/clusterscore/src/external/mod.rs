//! Metrics that compare a clustering with the truth: one file a family, and the sums behind them.

pub(crate) mod assignment;
mod association;
mod bcubed;
mod expected;
mod information;
mod matching;
pub(crate) mod overlap;
mod pairs;
mod profile;

pub(crate) use matching::add_matching_statistics;
pub use profile::CellKind;
pub(crate) use profile::Profile;

use crate::Metric;

pub(crate) const FAMILIES: [&[Metric]; 5] =
    [pairs::METRICS, bcubed::METRICS, information::METRICS, association::METRICS, matching::METRICS];
