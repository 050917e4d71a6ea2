//! Counting labels into the sparse contingency table.
//!
//! [`Counting`] counts on all threads and gives a [`Tally`] of raw label pairs. Applying the rules for noise and
//! missing labels to a tally gives the [`Contingency`] table.

mod aligned;
mod cell;
mod contingency;
mod counter;
mod counting;
mod error;
mod stored;
mod tally;

pub(crate) use cell::Cell;
pub use contingency::Contingency;
pub(crate) use contingency::LinkCounts;
pub(crate) use contingency::Margin;
pub use counting::Counting;
pub use tally::{MOST_ITEMS, Tally, count_of};
