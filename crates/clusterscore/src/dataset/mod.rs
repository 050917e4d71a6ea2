//! Bringing several clusterings of the same items into one order, by id or by position.

mod index;
mod join;
pub(crate) mod rules;

pub use index::IdIndex;
pub(crate) use join::Assignment;
pub use join::{Aligned, align};

use crate::labels::{Column, Label, LabelList, Labels, Origin};
use crate::{Result, Rules};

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

impl Clustering {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    /// Takes the order of other rows, such as those of the points: by their `ids` if they have them, and
    /// otherwise by row number or position. Returns notes on how that was done.
    pub fn follow_rows(
        &mut self,
        (origin, rows, ids): (&Origin, usize, Option<&std::sync::Arc<LabelList>>),
        rules: Rules,
    ) -> Result<Vec<String>> {
        if self.ids.is_none() && ids.is_none() && rows == self.len() {
            return Ok(Vec::new());
        }
        let frame =
            Self { ids: ids.cloned(), ..Self::of_labels(Labels::new(&vec![0u8; rows]), origin.clone()) };
        let mut aligned = align(frame, vec![self.clone()], Rules { sampled_truth: None, ..rules })?;
        let labels = aligned.partition(1)?.select(rows, |row| row);
        let ids = aligned.ids.take().map(|ids| ids.iter().take(rows).collect::<LabelList>().into());
        *self = Self { ids, ..Self::of_labels(labels, self.origin.clone()) };
        Ok(aligned.notes)
    }

    /// The same clustering with one row for each item, in the order of the ids where those are row numbers.
    pub fn by_row(self, rules: Rules) -> Result<Self> {
        let Some(ids) = self.ids.clone() else { return Ok(self) };
        let (origin, ordered) = (self.origin.clone(), self.ordered);
        let aligned = align(self, Vec::new(), rules)?;
        let labels = aligned.partition(0)?.clone();
        let mut whole = Self { ids: aligned.ids, ordered, ..Self::of_labels(labels, origin.clone()) };
        let rows = 0..aligned.items as i64;
        if !ordered && ids.iter().all(|id| matches!(id, Label::Int(row) if rows.contains(&row))) {
            whole.follow_rows((&origin, aligned.items, None), rules)?;
            whole.ids = None;
        }
        Ok(whole)
    }
}
