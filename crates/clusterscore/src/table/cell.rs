//! One cell of the table.

use crate::base::side::{Side, Sides};
use crate::labels::Dictionary;

/// The number of items that have one class and one cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell {
    pub class: u32,
    pub cluster: u32,
    pub count: u64,
}

impl Cell {
    #[inline(always)]
    pub fn code(&self, side: Side) -> u32 {
        if side == Side::Truth { self.class } else { self.cluster }
    }

    fn code_mut(&mut self, side: Side) -> &mut u32 {
        if side == Side::Truth { &mut self.class } else { &mut self.cluster }
    }
}

/// For each side, the new code of each old one; `None` where no code changes.
pub(super) type Translations = Sides<Option<Vec<u32>>>;

pub(super) fn translate(cells: &mut [Cell], translations: &Translations) {
    for side in Side::BOTH {
        let Some(translation) = &translations[side] else { continue };
        for cell in cells.iter_mut() {
            *cell.code_mut(side) = translation[cell.code(side) as usize];
        }
    }
}

/// Which of one side's codes occur in `cells`.
pub(super) fn used_codes(cells: &[Cell], side: Side, dictionary: &Dictionary) -> Vec<bool> {
    let mut used = vec![false; dictionary.codes()];
    for cell in cells {
        used[cell.code(side) as usize] = true;
    }
    used
}
