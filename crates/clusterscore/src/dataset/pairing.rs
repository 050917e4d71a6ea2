//! Finding the item that each row of a clustering is about.

use super::clustering::{Clustering, Repeats};
use super::error::DatasetError;
use super::index::IdIndex;
use super::items::{counts_from, duplicate_id};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::words::{listed, quoted};
use crate::labels::{Label, LabelList};

const ABSENT: u32 = IdIndex::ABSENT;

/// The item of each row of a clustering.
pub(super) enum Placement {
    /// Row i is item i.
    InOrder,
    /// [`IdIndex::ABSENT`] stands for an item that the truth does not list.
    Listed(Vec<u32>),
}

/// The distinct values in a list of ids, numbered from 0 in order of appearance.
pub(super) struct Distinct {
    /// The number of each row's id.
    pub numbers: Vec<u32>,
    /// The row where each id first appears.
    pub first_rows: Vec<usize>,
}

impl Distinct {
    /// `index` is the index of `ids`.
    pub fn new(ids: &LabelList, index: &IdIndex<'_>) -> Self {
        // Each entry starts as the first row with the same id, and is replaced by that id's number.
        let mut numbers = index.rows_of(ids);
        let mut first_rows = Vec::new();
        for row in 0..numbers.len() {
            let first_row = numbers[row] as usize;
            if first_row == row {
                numbers[row] = first_rows.len() as u32;
                first_rows.push(row);
            } else {
                numbers[row] = numbers[first_row];
            }
        }
        Self { numbers, first_rows }
    }
}

/// Refuses two rows about one item, unless the clustering may overlap. `item_of_row` holds numbers below `items`.
pub(super) fn refuse_repeats(clustering: &Clustering, item_of_row: &[u32], items: usize) -> Result<()> {
    if clustering.repeats == Repeats::Overlap {
        return Ok(());
    }
    let origin = &clustering.items.origin;
    let mut first_rows = vec![ABSENT; items];
    for (row, &item) in item_of_row.iter().enumerate() {
        let first_row = std::mem::replace(&mut first_rows[item as usize], row as u32);
        if first_row != ABSENT {
            return Err(duplicate_id(origin, clustering.items.id(row), first_row as usize, row));
        }
    }
    Ok(())
}

/// The truth's items, against which each prediction is placed.
pub(super) struct Reference<'a> {
    pub truth: &'a Clustering,
    /// The number of distinct items.
    pub items: usize,
    /// The distinct ids and their index, if the truth has ids.
    pub ids: Option<(&'a LabelList, IdIndex<'a>)>,
}

impl Reference<'_> {
    pub fn place(&self, pred: &Clustering, notes: &mut Vec<Note>) -> Result<Placement> {
        match (&self.ids, pred.ids()) {
            // Both are columns of one table.
            (Some((ours, _)), Some(theirs)) if std::ptr::eq(*ours, theirs) => Ok(Placement::InOrder),
            (Some((ours, index)), Some(theirs)) => {
                let item_of_row = index.rows_of(theirs);
                if !theirs.is_empty() && item_of_row.iter().all(|&item| item == ABSENT) {
                    return Err(no_common_id(self.truth.name(), ours, pred.name(), theirs).into());
                }
                Ok(Placement::Listed(item_of_row))
            }
            (None, Some(theirs)) => self.place_by_own_ids(pred, theirs, notes),
            (Some((ours, _)), None) => self.place_by_truth_ids(pred, ours, notes),
            (None, None) => self.place_in_order(pred),
        }
    }

    fn place_in_order(&self, pred: &Clustering) -> Result<Placement> {
        if self.items != pred.len() {
            let origin = &self.truth.items.origin;
            return Err(origin.lengths_differ(self.items as u64, &pred.items.origin, pred.len() as u64));
        }
        Ok(Placement::InOrder)
    }

    /// Only the prediction has ids. They help if they are row numbers of the truth.
    fn place_by_own_ids(
        &self,
        pred: &Clustering,
        ids: &LabelList,
        notes: &mut Vec<Note>,
    ) -> Result<Placement> {
        let only_counts_rows = pred.ordered && counts_from(ids).is_some();
        let adds_nothing = only_counts_rows && ids.len() >= self.items;
        match first_row_number(ids, self.items) {
            Some(first) if !adds_nothing => {
                if !only_counts_rows {
                    notes.push(row_numbers_note(pred, self.truth, first));
                }
                Ok(Placement::Listed(row_numbers(ids, first)))
            }
            _ => {
                check_ids_can_be_ignored(pred, self.truth, ids, notes)?;
                self.place_in_order(pred)
            }
        }
    }

    /// Only the truth has ids. They help if they are row numbers of the prediction.
    fn place_by_truth_ids(
        &self,
        pred: &Clustering,
        ids: &LabelList,
        notes: &mut Vec<Note>,
    ) -> Result<Placement> {
        let truth = self.truth;
        let only_counts_rows = truth.ordered && counts_from(ids).is_some();
        let first = if only_counts_rows { None } else { first_row_number(ids, pred.len()) };
        let Some(first) = first else {
            check_ids_can_be_ignored(truth, pred, ids, notes)?;
            return self.place_in_order(pred);
        };
        if truth.ordered && ids.len() == pred.len() {
            return Err(DatasetError::AmbiguousOrder {
                named: truth.name().into(),
                unnamed: pred.name().into(),
            }
            .into());
        }
        notes.push(row_numbers_note(truth, pred, first));
        let mut item_of_row = vec![ABSENT; pred.len()];
        for (item, row) in row_numbers(ids, first).into_iter().enumerate() {
            item_of_row[row as usize] = item as u32;
        }
        Ok(Placement::Listed(item_of_row))
    }
}

/// Whether `ids` number the rows of a list of `rows`, and if so whether from 0 or from 1.
fn first_row_number(ids: &LabelList, rows: usize) -> Option<i64> {
    let mut least = i64::MAX;
    let mut greatest = i64::MIN;
    for id in ids.iter() {
        let Label::Int(id) = id else { return None };
        least = least.min(id);
        greatest = greatest.max(id);
    }
    if least >= 1 && greatest == rows as i64 {
        Some(1)
    } else if least >= 0 && greatest < rows as i64 {
        Some(0)
    } else {
        None
    }
}

fn row_numbers(ids: &LabelList, first: i64) -> Vec<u32> {
    ids.iter().map(|id| if let Label::Int(id) = id { (id - first) as u32 } else { ABSENT }).collect()
}

fn row_numbers_note(named: &Clustering, unnamed: &Clustering, first: i64) -> Note {
    Note::IdsAsRowNumbers { named: named.name().into(), unnamed: unnamed.name().into(), first }
}

/// A clustering with ids can pair by position with one that has none, if it lists each item once and in order.
fn check_ids_can_be_ignored(
    named: &Clustering,
    unnamed: &Clustering,
    ids: &LabelList,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let index = IdIndex::new(ids);
    if index.has_repeats() {
        let distinct = Distinct::new(ids, &index);
        refuse_repeats(named, &distinct.numbers, distinct.first_rows.len())?;
    }
    if index.has_repeats() || !named.ordered {
        let cause = DatasetError::IdsOnOneSide {
            named: named.name().into(),
            unnamed: unnamed.name().into(),
            examples: some_of(ids),
            rows: unnamed.len(),
        };
        return Err(cause.into());
    }
    if counts_from(ids).is_none() {
        notes.push(Note::PairedInOrder { named: named.name().into(), unnamed: unnamed.name().into() });
    }
    Ok(())
}

fn some_of(ids: &LabelList) -> String {
    listed(ids.iter().map(quoted), 3)
}

fn no_common_id(name: &str, ids: &LabelList, other_name: &str, other_ids: &LabelList) -> DatasetError {
    let both = format!("{name} has {} and {other_name} has {}", some_of(ids), some_of(other_ids));
    for id in ids.iter().take(1).chain(other_ids.iter().take(1)) {
        if let Some(whole) = id.to_string().strip_suffix(".0")
            && whole.parse::<i64>().is_ok()
        {
            return DatasetError::FloatIds { both, whole: whole.into() };
        }
    }
    DatasetError::NoCommonId { both }
}
