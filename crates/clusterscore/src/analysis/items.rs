//! Scores of single items.

use crate::align::Aligned;
use crate::buckets::Buckets;
use crate::external::CellKind;
use crate::labels::{Column, Label, Labels};
use crate::table::{Cell, Contingency};
use crate::{Result, parallel};

/// How one item fares.
#[derive(Clone, Copy, Debug)]
pub struct ItemScore<'a> {
    /// Its id.
    pub id: Label<'a>,
    /// Its label in the truth.
    pub class: Label<'a>,
    /// Its label in the prediction.
    pub cluster: Label<'a>,
    /// The items of other classes in its cluster.
    pub false_pairs: u64,
    /// The items of its class in other clusters.
    pub missed_pairs: u64,
    /// The share of its cluster that has its class.
    pub precision: f64,
    /// The share of its class that is in its cluster.
    pub recall: f64,
}

/// Finds the cell of an item.
pub(super) struct CellFinder<'a> {
    table: &'a Contingency,
    labels: [&'a Labels; 2],
    /// Each cluster's (class, count), in order of class.
    by_cluster: Buckets<(u32, u64)>,
}

impl<'a> CellFinder<'a> {
    pub fn new(table: &'a Contingency, labels: [&'a Labels; 2]) -> Self {
        let mut cells: Vec<(u32, (u32, u64))> =
            table.cells.iter().map(|cell| (cell.cluster, (cell.class, cell.count))).collect();
        parallel::sort(&mut cells);
        Self { table, labels, by_cluster: Buckets::new(table.margins[1].totals.len(), cells.iter().copied()) }
    }

    /// `None` for an item that the rules leave out.
    pub fn kind(&self, item: usize) -> Option<CellKind> {
        let [class, cluster] = self.labels.map(|labels| labels.codes[item]);
        let cells = &self.by_cluster[cluster as usize];
        let count = cells[cells.binary_search_by_key(&class, |cell| cell.0).ok()?].1;
        Some(self.table.kind(&Cell { class, cluster, count }))
    }
}

impl Aligned {
    /// Calls `visit` with the score of each item under prediction `index`, in order.
    pub fn item_scores<'a>(&'a self, index: usize, mut visit: impl FnMut(ItemScore<'a>)) -> Result<()> {
        let (table, labels) = (self.table(index)?, [self.partition(0)?, self.partition(index + 1)?]);
        let finder = CellFinder::new(&table, labels);
        for (item, kind) in (0..self.items).filter_map(|item| Some((item, finder.kind(item)?))) {
            if item % (1 << 16) == 0 {
                crate::job::checkpoint();
            }
            visit(ItemScore {
                id: self.id(item),
                class: labels[0].label(item),
                cluster: labels[1].label(item),
                false_pairs: kind.cluster_size - kind.count,
                missed_pairs: kind.class_size - kind.count,
                precision: kind.count as f64 / kind.cluster_size as f64,
                recall: kind.count as f64 / kind.class_size as f64,
            });
        }
        Ok(())
    }
}
