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
