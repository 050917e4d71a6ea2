//! Rules out, from their centroids alone, the clusters that cannot be nearest to a point.

use super::bounds::shortfalls;
use super::clustered::Dense;
use super::tiles::{Block, PackedTargets, QUERIES, Tiles};
use crate::base::{job, parallel};
use crate::geometry::distance::Measure;
use crate::geometry::simd::{Threshold, for_each_passing};

/// A cluster whose mean distance from a point must be measured.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cluster: u32,
    /// The point's index among the positions that were asked about.
    pub query: u32,
}

/// Bounds the squared mean distance from points to clusters.
pub(super) struct Screen<'a, 'b> {
    dense: &'a Dense<'b>,
    tiles: Tiles<'a, f32>,
    centroids: PackedTargets<f32>,
    /// A cluster's squared mean distance is at least the squared distance to its centroid, minus this.
    allowances: Vec<f32>,
}

/// A cluster that was not ruled out when it was met.
struct Contender {
    cluster: u32,
    row: usize,
    lower_bound: f64,
}

impl<'a, 'b> Screen<'a, 'b> {
    pub fn new(dense: &'a Dense<'b>) -> Self {
        let spreads = &dense.centroids().spreads;
        let tiles = Tiles::new(dense.points, dense.centroids().vectors(), Measure::Squared);
        let centroids = tiles.pack_all();
        let shortfalls =
            if dense.scaled.distance.is_squared() { vec![0.0; spreads.len()] } else { shortfalls(dense) };
        let mut allowances = Vec::with_capacity(spreads.len());
        for (shortfall, spread) in shortfalls.iter().zip(spreads) {
            let least_variance = spread.variance * (1.0 - tiles.margin());
            allowances.push((shortfall - least_variance) as f32);
        }
        Self { dense, tiles, centroids, allowances }
    }

    /// Each point's own cluster, and the others whose lower bound is under the least upper bound. Each point
    /// counts as `steps_each` of progress.
    pub fn candidates(&self, positions: &[u32], steps_each: u64) -> Vec<Candidate> {
        let tasks = positions.chunks(QUERIES).enumerate();
        let new_block = || self.tiles.block();
        let parts = parallel::map_with(tasks, new_block, |block, (task, positions)| {
            job::advance(positions.len() as u64 * steps_each);
            self.block_candidates(block, positions, task * QUERIES)
        });
        parts.concat()
    }

    fn block_candidates(
        &self,
        block: &mut Block<f32>,
        positions: &[u32],
        first_query: usize,
    ) -> Vec<Candidate> {
        let groups = self.dense.groups;
        let level = self.dense.scaled.level;
        let spreads = &self.dense.centroids().spreads;
        let margin = self.tiles.margin();
        let own_cluster = |row: usize| groups.cluster_of(positions[row] as usize);

        let mut upper_bounds = vec![f64::INFINITY; positions.len()];
        let mut contenders = Vec::new();
        self.tiles.load(block, positions.iter().copied(), &self.centroids.centre);
        for panel in &self.centroids.panels {
            job::checkpoint();
            let allowances = &self.allowances[panel.range.clone()];
            self.tiles.run(block, panel, &mut |row, squares| {
                let threshold = Threshold { factor: 1.0 - margin, shift: upper_bounds[row] };
                for_each_passing(level, squares, allowances, threshold, &mut |column, threshold| {
                    let cluster = panel.range.start + column;
                    let square = f64::from(squares[column]);
                    let lower_bound = square * threshold.factor - f64::from(allowances[column]);
                    if cluster != own_cluster(row) && lower_bound <= threshold.shift {
                        contenders.push(Contender { cluster: cluster as u32, row, lower_bound });
                        // The constant covers squares that underflow in single precision.
                        let upper_bound = (square + spreads[cluster].variance) * (1.0 + margin) + 1e-30;
                        threshold.shift = threshold.shift.min(upper_bound);
                        upper_bounds[row] = threshold.shift;
                    }
                });
            });
        }

        let mut candidates = Vec::new();
        for Contender { cluster, row, lower_bound } in contenders {
            if lower_bound <= upper_bounds[row] {
                candidates.push(Candidate { cluster, query: (first_query + row) as u32 });
            }
        }
        for row in 0..positions.len() {
            candidates
                .push(Candidate { cluster: own_cluster(row) as u32, query: (first_query + row) as u32 });
        }
        candidates
    }
}
