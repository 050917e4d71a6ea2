//! The two mean distances that make a point's silhouette.

use super::groups::Groups;
use super::rows::{DistanceRows, map_distance_rows};
use super::simd::lane_sum;
use crate::base::fixed::ratio_or;

/// A point's mean distances to its own cluster and to the nearest other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SilhouetteTerms {
    pub own: f64,
    pub nearest: f64,
    pub nearest_cluster: u32,
}

impl SilhouetteTerms {
    /// Before any cluster has been added.
    pub const EMPTY: Self = Self { own: 0.0, nearest: f64::INFINITY, nearest_cluster: u32::MAX };

    /// Takes in the sum of the distances from the point at `position` to a whole cluster.
    #[inline(always)]
    pub fn add_cluster(&mut self, groups: &Groups, position: usize, cluster: usize, sum: f64) {
        let size = groups.size(cluster);
        if groups.cluster_of(position) == cluster {
            self.own = sum / (size - 1).max(1) as f64;
        } else {
            self.offer(sum / size as f64, cluster as u32);
        }
    }

    /// Keeps another cluster if it is the nearest so far. A tie goes to the lower number, so the order of the
    /// offers does not matter.
    #[inline(always)]
    pub fn offer(&mut self, mean: f64, cluster: u32) {
        if (mean, cluster) < (self.nearest, self.nearest_cluster) {
            self.nearest = mean;
            self.nearest_cluster = cluster;
        }
    }

    pub fn silhouette(&self) -> f64 {
        ratio_or(self.nearest - self.own, self.nearest.max(self.own), 0.0)
    }
}

/// The terms of the points at `positions`, from their distances to all points.
pub(super) fn terms_from_rows(
    matrix: &dyn DistanceRows,
    groups: &Groups,
    positions: &[u32],
) -> Vec<SilhouetteTerms> {
    map_distance_rows(matrix, groups, positions, |row| {
        let mut terms = SilhouetteTerms::EMPTY;
        for cluster in 0..groups.clusters() {
            let sum = lane_sum(row.to_cluster(cluster), |distance| distance);
            terms.add_cluster(groups, row.position, cluster, sum);
        }
        terms
    })
}
