//! A table in order of label, so that no interval depends on the order of the rows or on the threads.

use std::ops::Range;

use hashbrown::HashMap;

use crate::base::parallel;
use crate::base::side::Sides;
use crate::labels::FIRST_ORDINARY;
use crate::table::{Cell, Contingency, Margin};

/// Some of the items of a table.
pub(in crate::tasks) enum Part<'a> {
    /// Those whose classes have these sizes. An item outside a sampled truth has no class.
    ClassSizes(Range<u64>),
    /// So many of each cell, by its class and cluster.
    Cells(&'a HashMap<(u32, u32), u64>),
}

/// Some of the items of one stored cell.
#[derive(Clone, Copy)]
pub(super) struct Portion {
    /// The cell's place in the ordered table.
    pub cell: usize,
    pub items: u64,
}

pub(super) struct Ordered {
    /// Its codes rise with the labels, and its cells are in order of cluster and then of class. Its dictionaries are
    /// those of the old codes, and are never read.
    pub table: Contingency,
    /// The new code of each old one; `None` where they were in order already.
    new_codes: Sides<Option<Vec<u32>>>,
}

impl Ordered {
    pub fn new(original: &Contingency) -> Self {
        let mut table = original.clone();
        let new_codes = original.margins.each_ref().map(codes_by_label);
        for (side, margin) in table.margins.entries_mut() {
            let Some(new_codes) = &new_codes[side] else { continue };
            let old_totals = original.margins[side].totals.iter();
            margin.totals.fill(0);
            for (&code, &total) in new_codes.iter().zip(old_totals) {
                margin.totals[code as usize] += total;
            }
        }
        let mut ordered = Self { table, new_codes };
        let mut cells = std::mem::take(&mut ordered.table.cells);
        for cell in &mut cells {
            *cell = ordered.renumbered(cell);
        }
        if ordered.new_codes.pred.is_some() {
            cells.sort_unstable_by_key(|cell| cell.cluster);
        }
        for cluster in cells.chunk_by_mut(|a, b| a.cluster == b.cluster) {
            cluster.sort_unstable_by_key(|cell| cell.class);
        }
        ordered.table.cells = cells;
        ordered
    }

    #[inline]
    fn renumbered(&self, cell: &Cell) -> Cell {
        let new =
            |codes: &Option<Vec<u32>>, code: u32| codes.as_ref().map_or(code, |codes| codes[code as usize]);
        Cell {
            class: new(&self.new_codes.truth, cell.class),
            cluster: new(&self.new_codes.pred, cell.cluster),
            count: cell.count,
        }
    }

    /// The place of the cell that has these codes of the original table.
    pub fn place(&self, class: u32, cluster: u32) -> usize {
        let cell = self.renumbered(&Cell { class, cluster, count: 0 });
        self.table.cells.partition_point(|other| (other.cluster, other.class) < (cell.cluster, cell.class))
    }

    /// The items of a part, in order of cell.
    pub fn portions(&self, part: &Part<'_>) -> Vec<Portion> {
        let table = &self.table;
        match part {
            Part::ClassSizes(sizes) => {
                let is_in = |cell: &Cell| {
                    table.is_labelled(cell.class) && sizes.contains(&table.margins.truth.size(cell.class))
                };
                let cells = table.cells.iter().enumerate().filter(|(_, cell)| is_in(cell));
                cells.map(|(place, cell)| Portion { cell: place, items: cell.count }).collect()
            }
            Part::Cells(counts) => {
                let portion =
                    |(&(class, cluster), &items)| Portion { cell: self.place(class, cluster), items };
                let mut portions: Vec<Portion> = counts.iter().map(portion).collect();
                portions.sort_unstable_by_key(|portion| portion.cell);
                portions
            }
        }
    }
}

fn codes_by_label(margin: &Margin) -> Option<Vec<u32>> {
    if margin.dictionary.unusual_labels().is_empty() {
        return None;
    }
    let codes = FIRST_ORDINARY..margin.totals.len() as u32;
    let mut used: Vec<_> = codes
        .filter(|&code| margin.totals[code as usize] > 0)
        .map(|code| (margin.label(code), code))
        .collect();
    parallel::sort_by(&mut used, |(label, _), (other, _)| label.order(other));
    let mut new_codes: Vec<u32> = (0..margin.totals.len() as u32).collect();
    for (new, (_, old)) in (FIRST_ORDINARY..).zip(used) {
        new_codes[old as usize] = new;
    }
    Some(new_codes)
}
