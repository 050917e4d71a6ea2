//! The cells of a table, without their labels.

use super::sizes::CellKind;
use super::table_stats::TableStats;
use crate::base::fixed::Fixed;
use crate::base::parallel;
use crate::base::side::{Side, Sides};
use crate::table::Contingency;

/// The numbers of items, classes and clusters.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts {
    pub items: f64,
    pub groups: Sides<f64>,
}

/// Each cell's count, class size and cluster size, and how many cells have those three.
pub(crate) struct CellHistogram<'a> {
    pub stats: &'a TableStats,
    source: Source<'a>,
}

enum Source<'a> {
    Table(&'a Contingency),
    Grouped { kinds: &'a [CellKind], in_majority: Sides<u64> },
}

impl<'a> CellHistogram<'a> {
    pub fn of_table(table: &'a Contingency, stats: &'a TableStats) -> Self {
        Self { stats, source: Source::Table(table) }
    }

    /// From what another engine has grouped.
    pub fn of_kinds(kinds: &'a [CellKind], in_majority: Sides<u64>, stats: &'a TableStats) -> Self {
        Self { stats, source: Source::Grouped { kinds, in_majority } }
    }

    pub fn counts(&self) -> Counts {
        Counts { items: self.stats.items() as f64, groups: self.stats.groups().map(|groups| groups as f64) }
    }

    /// The sum of `term` over every cell that is not empty. It does not depend on the order of the cells.
    pub fn sum(&self, term: impl Fn(&CellKind) -> f64 + Sync) -> f64 {
        let of_kind = |kind: CellKind| Fixed::new(term(&kind)) * kind.cells;
        let total: Fixed = match self.source {
            Source::Grouped { kinds, .. } => kinds.iter().copied().map(of_kind).sum(),
            Source::Table(table) => {
                let shares = parallel::shares(table.cells.len(), 1 << 15);
                let sum_share = |share| table.kinds(&table.cells[share]).map(of_kind).sum::<Fixed>();
                parallel::map(shares, sum_share).into_iter().sum()
            }
        };
        total.value()
    }

    /// The items that are in the largest cell of their class, or of their cluster.
    pub fn in_majority(&self, side: Side) -> f64 {
        let items = match (&self.source, side) {
            (Source::Grouped { in_majority, .. }, _) => in_majority[side],
            (Source::Table(table), Side::Truth) => in_class_majority(table),
            (Source::Table(table), Side::Pred) => in_cluster_majority(table),
        };
        items as f64
    }
}

fn in_class_majority(table: &Contingency) -> u64 {
    let classes = &table.margins.truth;
    let mut largest = vec![0; classes.totals.len()];
    for cell in &table.cells {
        let largest = &mut largest[cell.class as usize];
        *largest = table.overlap(cell).max(*largest);
    }
    largest[classes.first_group_code as usize..].iter().sum::<u64>() + classes.implicit_singletons()
}

/// The cells are in order of cluster, so this side needs no array. Where a cluster ends cannot be predicted, so the
/// loop does not branch on it.
fn in_cluster_majority(table: &Contingency) -> u64 {
    let clusters = &table.margins.pred;
    let first = table.cells.partition_point(|cell| clusters.is_implicit_singleton(cell.cluster));
    let mut total = clusters.implicit_singletons();
    let mut cluster = 0;
    let mut largest = 0;
    for cell in &table.cells[first..] {
        let counted = if cell.cluster == cluster { largest } else { 0 };
        cluster = cell.cluster;
        largest = counted.max(table.overlap(cell));
        total += largest - counted;
    }
    total
}
