//! The sparse contingency table: counting it, merging it, and applying the rules for noise.

mod contingency;
mod counter;
mod counting;
mod stored;
mod tally;

pub use crate::dataset::rules::{Missing, Noise, Rules};
pub(crate) use crate::dataset::rules::{SideRule, UNSCORED, groups_of, refuse_missing};
pub use contingency::Contingency;
pub(crate) use contingency::{Margin, note_coverage};
pub(crate) use counter::Cell;
pub use counting::Counting;
pub use tally::{MOST_ITEMS, Tally, count_of};

/// One of the two clusterings being compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The reference, whose groups are called classes.
    Truth,
    /// The clustering being judged, whose groups are called clusters.
    Pred,
}

impl Side {
    /// The truth, then the prediction.
    pub const BOTH: [Self; 2] = [Self::Truth, Self::Pred];

    /// "the truth" or "the prediction".
    pub fn name(self) -> &'static str {
        ["the truth", "the prediction"][self as usize]
    }

    pub(crate) fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}
