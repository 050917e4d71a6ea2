//! One clustering with the rules applied, for work on single items.

use super::census::{Census, SideRule, note_coverage};
use super::clustering::Clustering;
use super::error::Unlabelled;
use super::rules::Rules;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::Side;

/// The group of an item that the rules leave out.
pub(crate) const UNSCORED: u32 = u32::MAX;

/// Each item's group. An item that the rules make a singleton has a number of its own.
pub(crate) struct Partition {
    pub group_of: Vec<u32>,
    /// Every group's number is below this. Some numbers may be unused.
    pub groups: usize,
    /// The items that are not [`UNSCORED`].
    pub scored: usize,
}

impl Partition {
    /// Applies `rules` to a clustering that stands for `side`.
    pub fn new(clustering: &Clustering, rules: Rules, side: Side, notes: &mut Vec<Note>) -> Result<Self> {
        let labels = &clustering.labels;
        let items = clustering.len() as u64;
        let sizes = labels.sizes();
        let census = Census::of_codes(items, &sizes, &labels.dictionary);
        // A task that estimates from a sampled truth deals with its missing labels itself.
        let rule = SideRule::new(Rules { sampled_truth: None, ..rules }, side, census);
        if let Some(refusal) = rule.refusal(&clustering.items.origin, || labels.missing_rows()) {
            return Err(Unlabelled { may_be_sampled: false, ..refusal }.into());
        }
        rule.note_fates(notes);
        rule.note_odd_labels(&sizes, &labels.dictionary, notes);

        let first_group_code = rule.first_group_code();
        let mut partition = Self {
            group_of: labels.codes.clone(),
            groups: labels.dictionary.codes(),
            scored: clustering.len(),
        };
        for group in partition.group_of.iter_mut().filter(|code| **code < first_group_code) {
            if rule.drops(*group) {
                *group = UNSCORED;
                partition.scored -= 1;
            } else {
                *group = partition.groups as u32;
                partition.groups += 1;
            }
        }
        note_coverage(partition.scored as u64, items, notes)?;
        Ok(partition)
    }
}
