//! A clustering as it was given.

use std::sync::Arc;

use super::items::Items;
use super::links::GivenPairs;
use crate::base::origin::Origin;
use crate::labels::{Column, LabelList, Labels, MISSING};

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
#[non_exhaustive]
pub struct Clustering {
    /// One label a row.
    pub labels: Labels,
    /// What a repeated id means.
    pub repeats: Repeats,
    /// Whether an input without ids could list the items in the same order. A dict or a list of each cluster's
    /// members has no such order.
    pub ordered: bool,
    /// The pairs that it was given as. An item that they leave out is not missing.
    pub(crate) pairs: Option<Arc<GivenPairs>>,
    /// The item of each row.
    #[doc(hidden)]
    pub items: Items,
}

impl Clustering {
    /// Labels for items 0, 1, 2 and so on.
    pub fn new(name: impl Into<String>, labels: &dyn Column) -> Self {
        Self::of_labels(Labels::new(labels), Origin::in_memory(name.into()))
    }

    /// As [`new`](Self::new), from encoded labels.
    #[doc(hidden)]
    pub fn of_labels(labels: Labels, origin: Origin) -> Self {
        let items = Items::numbered(labels.len(), origin);
        Self { labels, repeats: Repeats::Refused, ordered: true, pairs: None, items }
    }

    /// The same labels, for the items with these ids. Ids are text, so 7 and "7" are the same id.
    #[must_use]
    pub fn with_ids(mut self, ids: impl Into<Arc<LabelList>>, repeats: Repeats) -> Self {
        self.items.ids = Some(ids.into());
        self.repeats = repeats;
        self
    }

    /// Appends a row with no label for each of `added`. It has ids if there are any to add.
    pub(crate) fn add_unlabelled(&mut self, added: &LabelList) {
        let Some(ids) = self.items.ids.as_mut().filter(|_| !added.is_empty()) else { return };
        *ids = Arc::new(ids.iter().chain(added.iter()).collect());
        self.items.len = ids.len();
        self.labels.codes.resize(ids.len(), MISSING);
    }

    /// What messages and results call it.
    pub fn name(&self) -> &str {
        self.items.name()
    }

    /// One id a row, if it has them.
    pub fn ids(&self) -> Option<&LabelList> {
        self.items.ids.as_deref()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.labels.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }
}
