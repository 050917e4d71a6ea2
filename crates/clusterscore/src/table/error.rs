//! Why counts cannot be used.

use crate::base::error::Cause;
use crate::base::words::{grouped, quoted};

#[derive(Debug, thiserror::Error)]
pub(super) enum TableError {
    #[error("no items to score: each is left out by at least one of the runs.")]
    NoSharedItems,
    #[error(
        "the counts add up to more than {} items, which is the limit. Check that they are counts of items.",
        grouped(limit)
    )]
    TooManyItems { limit: u64 },
    #[error("count is missing. Give every row its number of items.")]
    MissingCount,
    #[error("count is negative: {}. A count is a number of items: 0, 1, 2 and so on.", quoted(value))]
    NegativeCount { value: i64 },
    #[error(
        "count is not a whole number: {}. A count is a number of items: 0, 1, 2 and so on.",
        quoted(value)
    )]
    FractionalCount { value: String },
    #[error("the stored table is cut short or damaged. Count the labels again.")]
    Damaged,
    #[error(
        "the stored table has format version {found}, and this release reads {readable}. Upgrade clusterscore."
    )]
    LaterVersion { found: u64, readable: u64 },
}

impl Cause for TableError {}
