//! Raw counts of label pairs, which can be added to and merged.

use std::sync::Arc;

use super::counter::{Cell, Counter, gather};
use super::counting::{translate, used_codes};
use super::{Contingency, Counting, Rules, Side};
use crate::base::words::{grouped, quoted};
use crate::labels::spelling::Spelling;
use crate::labels::{Column, Dictionary, Label, Labels, Origin};
use crate::{Result, ensure, invalid};

/// The most items that a table may hold: every count up to here is exact as a float.
pub const MOST_ITEMS: u64 = 1 << 53;
/// Rows kept to show in a refusal: one more than is shown, to know that there are more.
pub(super) const EXAMPLES: usize = 4;

/// How many items have each pair of labels, before any rule for noise or missing labels.
///
/// Any split of the rows, merged in any order, gives the same scores.
///
/// ```
/// use clusterscore::{Options, Tally};
///
/// let mut tally = Tally::new(&["ann", "ann"], &[1, 1])?;
/// tally.merge(&Tally::new(&["ann", "bob"], &[2, 2])?)?;
/// assert_eq!(tally.evaluate(&Options::default())?["pairwise_precision"], 0.5);
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tally {
    pub(super) dictionaries: [Arc<Dictionary>; 2],
    /// The first `gathered` cells are distinct and in order of cluster; merging appends to them.
    pub(super) cells: Vec<Cell>,
    gathered: usize,
    items: u64,
    pub(super) missing_rows: [Vec<u64>; 2],
    /// Where each side came from, for messages.
    pub origins: [Origin; 2],
}

impl Default for Tally {
    fn default() -> Self {
        Self::new_gathered(Default::default(), Vec::new(), 0, Default::default())
    }
}

impl Tally {
    /// Counts two columns that list the same items in the same order.
    pub fn new(truth: &dyn Column, pred: &dyn Column) -> Result<Self> {
        Self::with_counts(truth, pred, None)
    }

    /// As [`new`](Self::new), where each row may stand for a number of items.
    pub fn with_counts(truth: &dyn Column, pred: &dyn Column, counts: Option<&[u64]>) -> Result<Self> {
        let rows = truth.len();
        for (name, others) in
            [(Side::Pred.name(), pred.len()), ("the counts", counts.map_or(rows, <[u64]>::len))]
        {
            if others != rows {
                let origin = Origin::in_memory(Side::Truth.name());
                return Err(origin.lengths_differ(rows as u64, &Origin::in_memory(name), others as u64));
            }
        }
        match (truth.as_labels(), pred.as_labels()) {
            (Some(truth), Some(pred)) => Counting::of_labels([truth, pred], counts),
            (Some(truth), None) => Counting::of_labels([truth, &Labels::new(pred)], counts),
            (None, Some(pred)) => Counting::of_labels([&Labels::new(truth), pred], counts),
            (None, None) => {
                let mut counting = Counting::new(rows);
                counting.add(truth, pred, rows, counts)?;
                Ok(counting.finish())
            }
        }
    }

    pub(super) fn new_gathered(
        dictionaries: [Arc<Dictionary>; 2],
        cells: Vec<Cell>,
        items: u64,
        missing_rows: [Vec<u64>; 2],
    ) -> Self {
        let origins = Side::BOTH.map(|side| Origin::in_memory(side.name()));
        Self { dictionaries, gathered: cells.len(), cells, items, missing_rows, origins }
    }

    /// The number of items counted.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// Adds the items of another tally. After an error this one is unchanged.
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        let items = check_total(u128::from(self.items) + u128::from(other.items))?;
        // Outside any job, so that cancelling cannot leave the tally half merged.
        crate::job::enter(None, || {
            let translations = Side::BOTH.map(|side| {
                let theirs = other.dictionaries[side as usize].as_ref();
                let ours = Arc::make_mut(&mut self.dictionaries[side as usize]);
                ours.absorb(theirs, || used_codes(&other.cells, side, theirs))
            });
            let start = self.cells.len();
            self.cells.extend_from_slice(&other.cells);
            translate(&mut self.cells[start..], &translations);
            if self.cells.len() > 2 * self.gathered + self.dictionaries[1].codes() {
                self.gather();
            }
        });
        for (ours, theirs) in self.missing_rows.iter_mut().zip(&other.missing_rows) {
            ours.extend(theirs.iter().map(|row| row + self.items).take(EXAMPLES.saturating_sub(ours.len())));
        }
        self.items = items;
        Ok(())
    }

    /// Merges the labels of one side that are different spellings of one value.
    #[doc(hidden)]
    pub fn respell(&mut self, side: Side, spelling: Spelling) {
        let dictionary = &mut self.dictionaries[side as usize];
        let Some(respelling) = spelling.respelling(dictionary.unusual_labels()) else { return };
        let mut translations = [None, None];
        translations[side as usize] = Some(Arc::make_mut(dictionary).respell(respelling));
        translate(&mut self.cells, &translations);
        self.gathered = 0;
    }

    pub(super) fn gather(&mut self) {
        if self.gathered < self.cells.len() {
            let counter = Counter::from_cells(std::mem::take(&mut self.cells));
            self.cells = gather(vec![counter], self.dictionaries.each_ref().map(|side| side.codes()));
            self.gathered = self.cells.len();
        }
    }

    /// The table that results from applying `rules`.
    pub fn into_table(self, rules: Rules) -> Result<Contingency> {
        Contingency::from_tally(self, rules)
    }
}

pub(super) fn check_total(items: u128) -> Result<u64> {
    ensure!(
        items <= u128::from(MOST_ITEMS),
        "the counts add up to more than {} items, which is the limit. Check that they are counts of items.",
        grouped(MOST_ITEMS)
    );
    Ok(items as u64)
}

/// Reads a value as a number of items.
pub fn count_of(value: Label<'_>) -> Result<u64> {
    let cause = match value {
        Label::Int(count @ 0..) => return Ok(count as u64),
        Label::Wide(count) => return Ok(count),
        Label::Int(_) => "negative",
        Label::Missing => return Err(invalid!("count is missing. Give every row its number of items.")),
        _ => "not a whole number",
    };
    Err(invalid!("count is {cause}: {}. A count is a number of items: 0, 1, 2 and so on.", quoted(value)))
}
