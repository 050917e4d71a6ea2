//! Why a column cannot be found.

use clusterscore::building::Cause;
use clusterscore::building::words::quoted;

#[derive(Debug, thiserror::Error)]
pub enum ColumnError {
    #[error("{name} has no column {}.{suggestion} {listing}", quoted(asked))]
    Absent { name: String, asked: String, suggestion: String, listing: String },
    #[error("{name} has several columns called {}. Give its number, counted from 1.", quoted(asked))]
    Repeated { name: String, asked: String },
}

impl Cause for ColumnError {}

/// The rows of a partitioned table would have to be paired by position.
#[derive(Debug, thiserror::Error)]
#[error(
    "{name} is partitioned into folders, so its rows have lost their order and cannot be paired by position. \
     Give both sides a column of ids to join on, or put both in one table."
)]
pub struct OrderLost {
    pub name: String,
}

impl Cause for OrderLost {}
