//! The dataset that tasks read: some items, and several clusterings of them.

use std::borrow::Cow;

use super::clustering::Clustering;
use super::error::DatasetError;
use super::items::Items;
use super::rules::Rules;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::Sides;
use crate::labels::{Column, Label, Labels};

/// The truth and some predictions over the same items, with the rules that they are scored under.
///
/// Items are in the truth's order. Those that only a prediction lists come last.
#[derive(Clone, Debug)]
pub struct Aligned {
    pub(crate) items: Items,
    pub(crate) truth: Labeling,
    pub(crate) preds: Vec<Labeling>,
    pub(crate) rules: Rules,
    /// How the inputs were paired.
    pub(crate) notes: Vec<Note>,
    /// False if every side is pairs, which leave out the items that match nothing.
    pub(crate) lists_all_items: bool,
}

/// One clustering of a dataset's items.
#[derive(Clone, Debug)]
pub(crate) struct Labeling {
    pub name: String,
    pub assignment: Assignment,
}

#[derive(Clone, Debug)]
pub(crate) enum Assignment {
    /// One label for each item.
    Partition(Labels),
    Overlapping(Memberships),
}

/// A clustering in which an item may have any number of labels.
#[derive(Clone, Debug)]
pub(crate) struct Memberships {
    pub labels: Labels,
    /// The item of each label.
    pub items: Vec<u32>,
}

impl Labeling {
    /// Each item's label, for work that needs a partition.
    pub fn partition(&self) -> Result<&Labels> {
        match &self.assignment {
            Assignment::Partition(labels) => Ok(labels),
            Assignment::Overlapping(_) => {
                Err(DatasetError::NeedsPartition { name: self.name.clone() }.into())
            }
        }
    }

    pub fn overlaps(&self) -> bool {
        matches!(self.assignment, Assignment::Overlapping(_))
    }

    pub fn memberships(&self) -> Cow<'_, Memberships> {
        match &self.assignment {
            Assignment::Overlapping(memberships) => Cow::Borrowed(memberships),
            Assignment::Partition(labels) => {
                Cow::Owned(Memberships { labels: labels.clone(), items: (0..labels.len() as u32).collect() })
            }
        }
    }
}

impl Aligned {
    /// The truth and the predictions as clusterings of these items, but for those that overlap.
    #[doc(hidden)]
    pub fn clusterings(&self) -> Vec<Clustering> {
        let clustering = |labeling: &Labeling| {
            let labels = labeling.partition().ok()?.clone();
            let mut clustering = Clustering::of_labels(labels, Origin::in_memory(labeling.name.clone()));
            clustering.items.ids = self.items.ids.clone();
            Some(clustering)
        };
        [&self.truth].into_iter().chain(&self.preds).filter_map(clustering).collect()
    }

    /// The same, with `notes` on how the clusterings were prepared.
    #[doc(hidden)]
    #[must_use]
    pub fn with_notes(mut self, notes: Vec<Note>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Gives prediction `index` another name in results.
    pub fn rename(&mut self, index: usize, name: impl Into<String>) {
        self.preds[index].name = name.into();
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.items.len
    }

    /// The number of predictions.
    pub fn predictions(&self) -> usize {
        self.preds.len()
    }

    /// The name of prediction `index`.
    pub fn name(&self, index: usize) -> &str {
        &self.preds[index].name
    }

    /// Prediction `index`, in the order of the items.
    pub fn prediction(&self, index: usize) -> Result<Clustering> {
        let pred = &self.preds[index];
        let mut clustering =
            Clustering::of_labels(pred.partition()?.clone(), Origin::in_memory(pred.name.clone()));
        clustering.items.ids = self.items.ids.clone();
        Ok(clustering)
    }

    /// The id of an item: its row number from 0, if none were given.
    pub fn id(&self, item: usize) -> Label<'_> {
        self.items.id(item)
    }

    /// The labels of the truth and of prediction `index`, for work that needs partitions.
    pub(crate) fn partitions(&self, index: usize) -> Result<Sides<&Labels>> {
        if !self.lists_all_items {
            return Err(DatasetError::UnlistedItems.into());
        }
        Ok(Sides { truth: self.truth.partition()?, pred: self.preds[index].partition()? })
    }
}
