//! The catalogue of metrics, with one file for each family. Nothing else in the project matches on a metric's id.

mod association;
mod bcubed;
mod catalogue;
mod error;
mod formula;
mod information;
mod internal;
mod links;
mod matching;
mod metric;
mod pairs;
mod scores;
mod selection;
#[cfg(test)]
mod tests;

pub(crate) use bcubed::BCUBED_F;
pub use catalogue::TradeOff;
pub use formula::Parameters;
pub(crate) use formula::{Evidence, Formula, Needs, Total};
pub use metric::{Better, Family, Metric, NOTATION, Role};
pub use scores::{Score, Scores};
pub(crate) use selection::Scope;
pub use selection::Selection;
