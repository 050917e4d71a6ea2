//! The dataset that tasks read: some items, and several clusterings of them.

use std::borrow::Cow;

use super::census::SideRule;
use super::clustering::Clustering;
use super::error::DatasetError;
use super::items::Items;
use super::links::{Judgements, Links};
use super::rules::{Missing, Noise, Rules};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::{Side, Sides};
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
    /// Whether every run keeps each item, if runs that leave out different ones must be scored on the same.
    pub(crate) shared: Option<Vec<bool>>,
}

/// One clustering of a dataset's items.
#[derive(Clone, Debug)]
pub(crate) struct Labeling {
    pub name: String,
    pub assignment: Assignment,
    /// The pairs themselves, for a prediction that is their components.
    pub links: Option<Links>,
}

#[derive(Clone, Debug)]
pub(crate) enum Assignment {
    /// One label for each item.
    Partition(Labels),
    Overlapping(Memberships),
    /// Answers for some pairs, and nothing about the others.
    Judged(Judgements),
}

/// A clustering in which an item may have any number of labels.
#[derive(Clone, Debug)]
pub(crate) struct Memberships {
    pub labels: Labels,
    /// The item of each label.
    pub items: Vec<u32>,
}

impl Labeling {
    pub fn new(name: String, assignment: Assignment) -> Self {
        Self { name, assignment, links: None }
    }

    /// Each item's label, for work that needs a partition.
    pub fn partition(&self) -> Result<&Labels> {
        match &self.assignment {
            Assignment::Partition(labels) => Ok(labels),
            Assignment::Overlapping(_) => {
                Err(DatasetError::NeedsPartition { name: self.name.clone() }.into())
            }
            Assignment::Judged(_) => Err(DatasetError::OnlyJudgedPairs { name: self.name.clone() }.into()),
        }
    }

    /// The partition, without ids.
    pub fn to_clustering(&self) -> Result<Clustering> {
        Ok(Clustering::of_labels(self.partition()?.clone(), Origin::in_memory(self.name.clone())))
    }

    pub fn judgements(&self) -> Option<&Judgements> {
        match &self.assignment {
            Assignment::Judged(judgements) => Some(judgements),
            _ => None,
        }
    }

    pub fn overlaps(&self) -> bool {
        matches!(self.assignment, Assignment::Overlapping(_))
    }

    pub fn memberships(&self) -> Result<Cow<'_, Memberships>> {
        if let Assignment::Overlapping(memberships) = &self.assignment {
            return Ok(Cow::Borrowed(memberships));
        }
        let labels = self.partition()?.clone();
        Ok(Cow::Owned(Memberships { items: (0..labels.len() as u32).collect(), labels }))
    }
}

impl Aligned {
    /// The truth and the predictions as clusterings of these items, but for those that overlap.
    #[doc(hidden)]
    pub fn clusterings(&self) -> Vec<Clustering> {
        let labelings = [&self.truth].into_iter().chain(&self.preds);
        labelings.filter_map(|labeling| self.with_ids(labeling).ok()).collect()
    }

    fn with_ids(&self, labeling: &Labeling) -> Result<Clustering> {
        let mut clustering = labeling.to_clustering()?;
        clustering.items.ids = self.items.ids.clone();
        Ok(clustering)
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
        self.with_ids(&self.preds[index])
    }

    /// The id of an item: its row number from 0, if none were given.
    pub fn id(&self, item: usize) -> Label<'_> {
        self.items.id(item)
    }

    /// The same dataset, in which each of some `runs` leaves out every item that any of them does.
    pub(crate) fn on_shared_items(&self, runs: &[usize]) -> Result<Cow<'_, Self>> {
        let may_drop = self.rules.noise == Noise::Drop || self.rules.missing == Missing::Drop;
        if !may_drop || runs.len() < 2 || self.shared.is_some() {
            return Ok(Cow::Borrowed(self));
        }
        let mut shared = vec![true; self.items()];
        for &run in runs {
            let labels = self.preds[run].partition()?;
            let rule = SideRule::of_labels(self.rules, Side::Pred, labels);
            for (is_kept, &code) in shared.iter_mut().zip(&labels.codes) {
                *is_kept &= !rule.drops(code);
            }
        }
        Ok(if shared.contains(&false) {
            Cow::Owned(Self { shared: Some(shared), ..self.clone() })
        } else {
            Cow::Borrowed(self)
        })
    }

    /// Whether no other run leaves this item out.
    #[inline]
    pub(crate) fn is_shared(&self, item: usize) -> bool {
        self.shared.as_ref().is_none_or(|shared| shared[item])
    }

    /// The labels of the truth and of prediction `index`, for work that needs partitions.
    pub(crate) fn partitions(&self, index: usize) -> Result<Sides<&Labels>> {
        let labels = self.listed_partitions(index)?;
        if !self.lists_all_items {
            return Err(DatasetError::UnlistedItems.into());
        }
        Ok(labels)
    }

    /// The same, for work that does not mind if items that match nothing are left out.
    pub(crate) fn listed_partitions(&self, index: usize) -> Result<Sides<&Labels>> {
        Ok(Sides { truth: self.truth.partition()?, pred: self.preds[index].partition()? })
    }
}
