//! Bringing several clusterings of the same items into one order, by id or by position.

mod index;
mod join;

pub use index::IdIndex;
pub(crate) use join::Assignment;
pub use join::{Aligned, align};

use crate::labels::{Column, Label, LabelList, Labels, Origin};

/// What it means when a clustering lists an id more than once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Repeats {
    /// It is a mistake.
    #[default]
    Refused,
    /// The item is in several clusters.
    Overlap,
}

/// A clustering as it was given: a label for each row, and perhaps the id of each row's item.
#[derive(Clone, Debug)]
pub struct Clustering {
    /// One label a row.
    pub labels: Labels,
    /// One id a row. Without ids, row i is item i.
    pub ids: Option<std::sync::Arc<LabelList>>,
    /// What a repeated id means.
    pub repeats: Repeats,
    /// Whether the rows list the items in an order that an input without ids could share.
    pub ordered: bool,
    /// Where it came from, for messages.
    pub origin: Origin,
}

impl Clustering {
    /// Labels for items 0, 1, 2 and so on.
    pub fn new(name: impl Into<String>, labels: &dyn Column) -> Self {
        Self::of_labels(Labels::new(labels), Origin::in_memory(name.into()))
    }

    /// As [`new`](Self::new), from encoded labels.
    pub fn of_labels(labels: Labels, origin: Origin) -> Self {
        Self { labels, ids: None, repeats: Repeats::Refused, ordered: true, origin }
    }

    /// The same labels, for the items with these ids.
    #[must_use]
    pub fn with_ids(self, ids: LabelList, repeats: Repeats) -> Self {
        Self { ids: Some(ids.into()), repeats, ..self }
    }
}

/// The first id, if the ids count up by one from 0 or from 1.
pub fn counts_from(ids: &LabelList) -> Option<i64> {
    [0, 1].into_iter().find(|&first| ids.iter().zip(first..).all(|(id, number)| id == Label::Int(number)))
}
