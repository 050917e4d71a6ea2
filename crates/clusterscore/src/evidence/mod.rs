//! What formulas read.

pub(crate) mod class_sums;
pub(crate) mod covers;
mod expected;
pub(crate) mod table_stats;
pub(crate) mod totals;
