//! Reading a distance matrix a few rows at a time, so that it is never held whole.

use super::groups::Groups;
use crate::base::{job, parallel};

/// About this many distances make one task for a thread.
pub(super) const DISTANCES_PER_TASK: usize = 1 << 17;

/// A matrix of distances whose rows are computed on demand.
pub(crate) trait DistanceRows: Sync {
    /// The length of a row.
    fn width(&self) -> usize;

    /// How many rows are best computed together.
    fn tile_height(&self) -> usize {
        1
    }

    /// Writes the rows with these numbers, one after another.
    fn fill(&self, rows: &[u32], out: &mut [f64]);
}

/// Maps each of these rows through `read`, which also gets the row's number. The results keep their order.
pub(super) fn map_rows<R: Send>(
    matrix: &dyn DistanceRows,
    rows: &[u32],
    read: impl Fn(usize, &[f64]) -> R + Sync,
) -> Vec<R> {
    job::begin("Measuring distances", rows.len() as u64);
    let width = matrix.width();
    let height = matrix.tile_height();
    let tasks = rows.chunks((DISTANCES_PER_TASK / width).max(height));
    let new_buffer = || vec![0.0; height * width];
    let parts = parallel::map_with(tasks, new_buffer, |buffer, rows| {
        job::advance(rows.len() as u64);
        let mut results = Vec::with_capacity(rows.len());
        for tile in rows.chunks(height) {
            let distances = &mut buffer[..tile.len() * width];
            matrix.fill(tile, distances);
            for (&row, distances) in tile.iter().zip(distances.chunks_exact(width)) {
                results.push(read(row as usize, distances));
            }
        }
        results
    });
    parts.into_iter().flatten().collect()
}

/// The distances from one point to all points.
pub(crate) struct DistanceRow<'a> {
    /// The position of the point.
    pub position: usize,
    /// By position. The point's distance to itself is 0.
    pub distances: &'a [f64],
    groups: &'a Groups,
}

impl DistanceRow<'_> {
    pub fn own_cluster(&self) -> usize {
        self.groups.cluster_of(self.position)
    }

    /// The distances to the members of a cluster.
    pub fn to_cluster(&self, cluster: usize) -> &[f64] {
        &self.distances[self.groups.range(cluster)]
    }

    /// The distances to the points outside the point's own cluster.
    pub fn to_other_clusters(&self) -> impl Iterator<Item = f64> {
        let own = self.groups.range(self.own_cluster());
        self.distances[..own.start].iter().chain(&self.distances[own.end..]).copied()
    }
}

/// Maps the distances from the point at each of `positions` through `read`. The results keep their order.
pub(crate) fn map_distance_rows<R: Send>(
    matrix: &dyn DistanceRows,
    groups: &Groups,
    positions: &[u32],
    read: impl Fn(DistanceRow<'_>) -> R + Sync,
) -> Vec<R> {
    map_rows(matrix, positions, |position, distances| read(DistanceRow { position, distances, groups }))
}
