//! Groups and cells, described only by their sizes.

use crate::base::side::{Side, Sides};

/// How many classes or clusters have one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SizeCount {
    /// The items in each.
    pub size: u64,
    /// The number of them.
    pub groups: u64,
}

/// Cells that are alike in all that the metrics see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellKind {
    /// The items in each cell.
    pub count: u64,
    /// The size of its class.
    pub class_size: u64,
    /// The size of its cluster.
    pub cluster_size: u64,
    /// The number of such cells.
    pub cells: u64,
}

impl CellKind {
    pub(super) fn group_size(&self, side: Side) -> u64 {
        Sides { truth: self.class_size, pred: self.cluster_size }[side]
    }
}
