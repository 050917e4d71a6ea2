//! Raw counts of label pairs, which can be added to and merged.

use std::sync::Arc;

use super::cell::{Cell, Translations, translate, used_codes};
use super::counter::{Counter, gather};
use super::error::TableError;
use crate::base::error::Result;
use crate::base::job;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::{Side, Sides};
use crate::dataset::{Presence, Rules};
use crate::labels::spelling::Spelling;
use crate::labels::{Dictionary, Label};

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
    pub(super) dictionaries: Sides<Arc<Dictionary>>,
    /// The first `gathered` cells are distinct and in order of cluster; merging appends to them.
    pub(super) cells: Vec<Cell>,
    gathered: usize,
    items: u64,
    /// A few rows that have no label, for the refusal.
    pub(super) missing_rows: Sides<Vec<u64>>,
    /// Where each side came from, for messages.
    #[doc(hidden)]
    pub origins: Sides<Origin>,
}

impl Default for Tally {
    fn default() -> Self {
        Self::of_gathered(Sides::default(), Vec::new(), 0, Sides::default())
    }
}

impl Tally {
    pub(super) fn of_gathered(
        dictionaries: Sides<Arc<Dictionary>>,
        cells: Vec<Cell>,
        items: u64,
        missing_rows: Sides<Vec<u64>>,
    ) -> Self {
        let origins = Sides::from_fn(|side| Origin::in_memory(side.name()));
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
        job::enter(None, || self.append_cells(other));
        for (side, rows) in self.missing_rows.entries_mut() {
            let room = EXAMPLES.saturating_sub(rows.len());
            rows.extend(other.missing_rows[side].iter().take(room).map(|row| row + self.items));
        }
        self.items = items;
        Ok(())
    }

    fn append_cells(&mut self, other: &Self) {
        let translations = Sides::from_fn(|side| {
            let theirs = &other.dictionaries[side];
            let ours = Arc::make_mut(&mut self.dictionaries[side]);
            ours.absorb(theirs, || used_codes(&other.cells, side, theirs))
        });
        let start = self.cells.len();
        self.cells.extend_from_slice(&other.cells);
        translate(&mut self.cells[start..], &translations);
        // Gathering only when the list has doubled keeps many small merges linear.
        if self.cells.len() > 2 * self.gathered + self.dictionaries.pred.codes() {
            self.gather();
        }
    }

    /// Merges the labels of one side that are different spellings of one value.
    #[doc(hidden)]
    pub fn respell(&mut self, side: Side, spelling: Spelling) {
        let dictionary = &mut self.dictionaries[side];
        if let Some(respelling) = spelling.respelling(dictionary.unusual_labels()) {
            let translation = Arc::make_mut(dictionary).respell(respelling);
            self.translate(side, translation);
        }
    }

    /// Gives the label -1 to every item that is noise under another label.
    pub(super) fn mark_noise(&mut self, rules: Rules, notes: &mut Vec<Note>) -> Result<()> {
        let presence = |side| {
            let occurs = |code| self.cells.iter().any(|cell| cell.code(side) == code);
            (side, Presence::new(rules, side, &self.dictionaries[side], occurs))
        };
        let aliases = rules.noise_aliases(&Side::BOTH.map(presence), notes)?;
        for (side, aliases) in Side::BOTH.into_iter().zip(aliases).filter(|(_, aliases)| !aliases.is_empty())
        {
            let translation = Arc::make_mut(&mut self.dictionaries[side]).merge_into_noise(&aliases);
            self.translate(side, translation);
        }
        Ok(())
    }

    fn translate(&mut self, side: Side, translation: Vec<u32>) {
        let mut translations = Translations::default();
        translations[side] = Some(translation);
        translate(&mut self.cells, &translations);
        self.gathered = 0;
    }

    /// Makes the cells distinct, and puts them in order of cluster.
    pub(super) fn gather(&mut self) {
        if self.gathered < self.cells.len() {
            let counter = Counter::from_cells(std::mem::take(&mut self.cells));
            self.cells = gather(vec![counter], self.dictionaries.each_ref().map(|side| side.codes()));
            self.gathered = self.cells.len();
        }
    }
}

pub(super) fn check_total(items: u128) -> Result<u64> {
    if items > u128::from(MOST_ITEMS) {
        return Err(TableError::TooManyItems { limit: MOST_ITEMS }.into());
    }
    Ok(items as u64)
}

/// Reads a value as a number of items.
pub fn count_of(value: Label<'_>) -> Result<u64> {
    let cause = match value {
        Label::Int(count @ 0..) => return Ok(count as u64),
        Label::Wide(count) => return Ok(count),
        Label::Int(value) => TableError::NegativeCount { value },
        Label::Missing => TableError::MissingCount,
        _ => TableError::FractionalCount { value: value.to_string() },
    };
    Err(cause.into())
}
