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

    /// The greatest total gain of any matching.
    pub fn best_total(&self, gain: Gain) -> f64 {
        let table = self.table;
        let weight_alone = |cell: &Cell| u128::from(cell.count) * u128::from(gain.weight(&table.kind(cell)));
        let alone: u128 = table.cells.iter().filter(|cell| is_alone(table, cell)).map(weight_alone).sum();
        let matched: u128 =
            best_edges(table, gain).iter().flatten().map(|edge| u128::from(edge.weight)).sum();
        (alone + matched) as f64 / gain.unit() as f64
    }
}

/// What a matching gains from a cell.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gain {
    Items,
    ShareOfClass,
}

impl Gain {
    /// Shares are matched as integers, so that ties are exact. This is the weight of a gain of 1.
    fn unit(self) -> u64 {
        match self {
            Self::Items => 1,
            Self::ShareOfClass => 1 << 60,
        }
    }

    /// The items that make a gain of 1.
    pub fn whole(self, cell: &CellKind) -> u64 {
        match self {
            Self::Items => 1,
            Self::ShareOfClass => cell.class_size,
        }
    }

    fn weight(self, cell: &CellKind) -> u64 {
        match self {
            Self::Items => cell.count,
            Self::ShareOfClass => {
                (u128::from(cell.count) * u128::from(self.unit()) / u128::from(cell.class_size)) as u64
            }
        }
    }
}

/// For each stored cell, the share of its items that a best matching holds.
pub(crate) fn matched_shares(table: &Contingency, gain: Gain) -> Vec<f64> {
    let edges = best_edges(table, gain);
    let share = |cell: &Cell| {
        if is_alone(table, cell) {
            return 1.0;
        }
        let (row, column) = place(table, cell);
        let is_matched = edges[row as usize].is_some_and(|edge| edge.column == column);
        f64::from(is_matched) / table.real_cells(cell) as f64
    };
    table.cells.iter().map(share).collect()
}

/// An item that is a singleton on both sides is always matched with itself.
fn is_alone(table: &Contingency, cell: &Cell) -> bool {
    let Sides { truth, pred } = &table.margins;
    truth.is_implicit_singleton(cell.class) && pred.is_implicit_singleton(cell.cluster)
}

/// A cell's row and column. A group can be matched with only one of the implicit singletons in it. So one extra row
/// stands for those in each cluster, and one extra column for those in each class.
#[inline]
fn place(table: &Contingency, cell: &Cell) -> (u32, u32) {
    let Sides { truth, pred } = &table.margins;
    let classes = truth.totals.len() as u32;
    let clusters = pred.totals.len() as u32;
    let row = if truth.is_implicit_singleton(cell.class) { classes + cell.cluster } else { cell.class };
    let column = if pred.is_implicit_singleton(cell.cluster) { clusters + cell.class } else { cell.cluster };
    (row, column)
}

/// Each row's edge in a best matching.
fn best_edges(table: &Contingency, gain: Gain) -> Vec<Option<Edge>> {
    let Sides { truth, pred } = &table.margins;
    let edges = table.cells.iter().filter(|cell| !is_alone(table, cell)).map(|cell| {
        let (row, column) = place(table, cell);
        (row, Edge { column, weight: gain.weight(&table.kind(cell)) })
    });
    let groups = truth.totals.len() + pred.totals.len();
    let rows = if truth.implicit_singletons() > 0 { groups } else { truth.totals.len() };
    best_matching(&Buckets::new(rows, edges), groups)
}
