//! The catalogue of metrics: one file a family.

mod association;
mod bcubed;
pub(crate) mod catalogue;
mod information;
pub(crate) mod internal;
mod matching;
mod pairs;

pub(crate) use matching::add_matching_statistics;

use crate::Metric;

pub(crate) const FAMILIES: [&[Metric]; 5] =
    [pairs::METRICS, bcubed::METRICS, information::METRICS, association::METRICS, matching::METRICS];
