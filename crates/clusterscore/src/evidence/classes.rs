//! The classes of a table, one by one.

use super::class_sums::ClassSums;
use super::error::EvidenceError;
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::side::Sides;
use crate::table::{Cell, Contingency};

/// The most unlabelled or noise items of the truth that can each be treated as a class.
const MOST_SINGLETON_CLASSES: u64 = 1 << 26;
const UNLISTED: u32 = u32::MAX;

/// The classes of one or more tables that share the truth's codes, without its implicit singletons.
///
/// They are in order of label, so that no result depends on how the codes were handed out.
pub(crate) struct Classes {
    pub codes: Vec<u32>,
    index_of_code: Vec<u32>,
}

impl Classes {
    pub fn new(tables: &[&Contingency]) -> Self {
        let truth = &tables[0].margins.truth;
        let in_use = |&code: &u32| tables.iter().any(|table| table.margins.truth.totals[code as usize] > 0);
        let mut codes: Vec<u32> =
            (truth.first_group_code..truth.totals.len() as u32).filter(in_use).collect();
        // The codes of small integers are in order already.
        if !truth.dictionary.unusual_labels().is_empty() {
            codes.sort_unstable_by(|&a, &b| truth.label(a).order(&truth.label(b)));
        }
        let mut index_of_code = vec![UNLISTED; truth.totals.len()];
        for (index, &code) in codes.iter().enumerate() {
            index_of_code[code as usize] = index as u32;
        }
        Self { codes, index_of_code }
    }

    /// The sums of each class in `table`.
    pub fn sums(&self, table: &Contingency) -> Vec<ClassSums> {
        let mut sums = vec![ClassSums::default(); self.codes.len()];
        // Each task owns some of the classes and reads every cell, so more tasks would only add work.
        let tasks = parallel::shares(table.cells.len(), 1 << 15).len().clamp(1, 4);
        parallel::fill(&mut sums, self.codes.len().div_ceil(tasks).max(1), |first, own_sums| {
            for cell in &table.cells {
                let index = (self.index_of_code[cell.class as usize] as usize).wrapping_sub(first);
                if let Some(sums) = own_sums.get_mut(index) {
                    *sums += ClassSums::of(cell.count, table.kind(cell));
                }
            }
        });
        sums
    }
}

/// Refuses a table with too many items that are each a class of their own to take them one by one.
pub(crate) fn check_singleton_classes(table: &Contingency) -> Result<()> {
    if table.margins.truth.implicit_singletons() - table.unsampled_items() > MOST_SINGLETON_CLASSES {
        return Err(EvidenceError::TooManySingletonClasses.into());
    }
    Ok(())
}

/// The cells whose items are each a class of their own, in order of cluster label. The unlabelled items of a
/// sampled truth are not classes.
pub(crate) fn singleton_class_cells(table: &Contingency) -> Result<Vec<Cell>> {
    let Sides { truth, pred } = &table.margins;
    check_singleton_classes(table)?;
    let mut cells: Vec<Cell> = table
        .cells
        .iter()
        .copied()
        .filter(|cell| truth.is_implicit_singleton(cell.class) && table.is_labelled(cell.class))
        .collect();
    cells.sort_by(|a, b| pred.label(a.cluster).order(&pred.label(b.cluster)).then(a.class.cmp(&b.class)));
    Ok(cells)
}
