//! Scores of single items.

use crate::base::buckets::Buckets;
use crate::dataset::Aligned;
use crate::evidence::table_stats::CellKind;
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
    labels: [&'a Labels; 2],
    /// Each cluster's (class, count), in order of class.
    by_cluster: Buckets<(u32, u64)>,
}

impl<'a> CellFinder<'a> {
    pub fn new(table: &Contingency, labels: [&'a Labels; 2]) -> Self {
        let mut cells: Vec<(u32, (u32, u64))> =
            table.cells.iter().map(|cell| (cell.cluster, (cell.class, cell.count))).collect();
        parallel::sort(&mut cells);
        Self { labels, by_cluster: Buckets::new(table.margins.pred.totals.len(), cells.iter().copied()) }
    }

    /// `None` for an item that the rules leave out.
    pub fn kind(&self, table: &Contingency, item: usize) -> Option<CellKind> {
        let [class, cluster] = self.labels.map(|labels| labels.codes[item]);
        let cells = &self.by_cluster[cluster as usize];
        let count = cells[cells.binary_search_by_key(&class, |cell| cell.0).ok()?].1;
        Some(table.kind(&Cell { class, cluster, count }))
    }
}

/// The score of any item under one prediction.
pub struct ItemScores<'a> {
    aligned: &'a Aligned,
    table: Contingency,
    finder: CellFinder<'a>,
}

impl<'a> ItemScores<'a> {
    /// The number of items.
    pub fn items(&self) -> usize {
        self.aligned.items.len
    }

    /// `None` for an item that the rules leave out.
    pub fn get(&self, item: usize) -> Option<ItemScore<'a>> {
        let kind = self.finder.kind(&self.table, item)?;
        Some(ItemScore {
            id: self.aligned.id(item),
            class: self.finder.labels[0].label(item),
            cluster: self.finder.labels[1].label(item),
            false_pairs: kind.cluster_size - kind.count,
            missed_pairs: kind.class_size - kind.count,
            precision: kind.count as f64 / kind.cluster_size as f64,
            recall: kind.count as f64 / kind.class_size as f64,
        })
    }
}

impl Aligned {
    /// The scores of single items under prediction `index`.
    pub fn item_scores(&self, index: usize) -> Result<ItemScores<'_>> {
        let table = self.table(index)?;
        let finder = CellFinder::new(&table, [self.truth.partition()?, self.preds[index].partition()?]);
        Ok(ItemScores { aligned: self, table, finder })
    }
}
