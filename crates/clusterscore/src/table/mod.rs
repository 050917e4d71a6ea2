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

pub use crate::base::side::Side;
