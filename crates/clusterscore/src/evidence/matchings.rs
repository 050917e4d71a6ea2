//! One-to-one matchings of clusters to classes.

use super::class_sums::JoinedPairs;
use super::histogram::CellHistogram;
use super::sizes::CellKind;
use super::table_stats::TableStats;
use super::totals::AllPairs;
use crate::base::assignment::{Edge, best_matching};
use crate::base::buckets::Buckets;
use crate::base::side::Sides;
use crate::table::{Cell, Contingency, LinkCounts};

/// A whole table, in which clusters can be matched to classes under any weight.
pub(crate) struct Matchings<'a> {
    pub cells: CellHistogram<'a>,
    table: &'a Contingency,
}

impl<'a> Matchings<'a> {
    pub fn new(table: &'a Contingency, stats: &'a TableStats) -> Self {
        Self { cells: CellHistogram::of_table(table, stats), table }
    }

    /// The pairs that the prediction lists, in place of those that its clusters join. `None` unless it is pairs.
    pub fn links(&self) -> Option<AllPairs> {
        let LinkCounts { listed, right, true_pairs, all_pairs } = self.table.links?;
        let wrong = u128::from(listed - right);
        let joined = JoinedPairs {
            true_positives: right as f64,
            false_positives: wrong as f64,
            false_negatives: (true_pairs - u128::from(right)) as f64,
        };
        Some(AllPairs { joined, true_negatives: (all_pairs - true_pairs - wrong) as f64 })
    }

    /// The most items that a matching can hold.
    pub fn most_items(&self) -> f64 {
        self.best_total(|cell| cell.count) as f64
    }

    /// The greatest total over a matching of a share of each matched cell, given as a part and its whole.
    pub fn best_total_share(&self, share: impl Fn(&CellKind) -> (u64, u64)) -> f64 {
        /// Shares are matched as integers, so that ties are exact.
        const WHOLE: u128 = 1 << 60;
        let weight = |cell: &CellKind| {
            let (part, whole) = share(cell);
            (u128::from(part) * WHOLE / u128::from(whole)) as u64
        };
        self.best_total(weight) as f64 / WHOLE as f64
    }

    fn best_total(&self, weight: impl Fn(&CellKind) -> u64) -> u128 {
        let table = self.table;
        let Sides { truth, pred } = &table.margins;
        let classes = truth.totals.len() as u32;
        let clusters = pred.totals.len() as u32;

        // An item that is a singleton on both sides is always matched with itself.
        let is_alone = |cell: &&Cell| {
            truth.is_implicit_singleton(cell.class) && pred.is_implicit_singleton(cell.cluster)
        };
        let weight_alone = |cell: &Cell| u128::from(cell.count) * u128::from(weight(&table.kind(cell)));
        let total_alone: u128 = table.cells.iter().filter(is_alone).map(weight_alone).sum();

        // A group can be matched with only one of the implicit singletons in it. So one extra row stands for those
        // in each cluster, and one extra column for those in each class.
        let edges = table.cells.iter().filter(|cell| !is_alone(cell)).map(|cell| {
            let row =
                if truth.is_implicit_singleton(cell.class) { classes + cell.cluster } else { cell.class };
            let column =
                if pred.is_implicit_singleton(cell.cluster) { clusters + cell.class } else { cell.cluster };
            (row, Edge { column, weight: weight(&table.kind(cell)) })
        });
        let rows = if truth.implicit_singletons() > 0 { classes + clusters } else { classes };
        let matched = best_matching(&Buckets::new(rows as usize, edges), (clusters + classes) as usize);
        total_alone + matched.iter().flatten().map(|edge| u128::from(edge.weight)).sum::<u128>()
    }
}
