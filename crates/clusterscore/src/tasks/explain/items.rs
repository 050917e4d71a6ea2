//! Scores of single items.

use crate::base::buckets::Buckets;
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::side::Sides;
use crate::dataset::Aligned;
use crate::evidence::CellKind;
use crate::labels::{Column, Label, Labels};
use crate::table::{Cell, Contingency};

/// How one item fares.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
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

/// The items of one class in a cluster.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Share {
    class: u32,
    count: u64,
}

/// Finds the cell of an item.
pub(super) struct CellFinder<'a> {
    aligned: &'a Aligned,
    pub labels: Sides<&'a Labels>,
    /// Each cluster's classes, in order.
    by_cluster: Buckets<Share>,
}

impl<'a> CellFinder<'a> {
    pub fn new(aligned: &'a Aligned, table: &Contingency, labels: Sides<&'a Labels>) -> Self {
        let mut shares: Vec<(u32, Share)> = table
            .cells
            .iter()
            .map(|cell| (cell.cluster, Share { class: cell.class, count: cell.count }))
            .collect();
        parallel::sort(&mut shares);
        Self {
            aligned,
            labels,
            by_cluster: Buckets::new(table.margins.pred.totals.len(), shares.iter().copied()),
        }
    }

    /// `None` for an item that the rules leave out, or that is outside a sampled truth.
    pub fn kind(&self, table: &Contingency, item: usize) -> Option<CellKind> {
        let class = self.labels.truth.codes[item];
        let cluster = self.labels.pred.codes[item];
        if !table.is_labelled(class) || !self.aligned.is_shared(item) {
            return None;
        }
        let shares = &self.by_cluster[cluster as usize];
        let place = shares.binary_search_by_key(&class, |share| share.class).ok()?;
        Some(table.kind(&Cell { class, cluster, count: shares[place].count }))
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
        self.aligned.items()
    }

    /// `None` for an item that the rules leave out, or that is outside a sampled truth.
    pub fn get(&self, item: usize) -> Option<ItemScore<'a>> {
        let kind = self.finder.kind(&self.table, item)?;
        Some(ItemScore {
            id: self.aligned.id(item),
            class: self.finder.labels.truth.label(item),
            cluster: self.finder.labels.pred.label(item),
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
        let finder = CellFinder::new(self, &table, self.partitions(index)?);
        Ok(ItemScores { aligned: self, table, finder })
    }
}
