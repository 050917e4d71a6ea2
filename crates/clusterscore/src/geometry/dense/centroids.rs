//! Centroids, and the spread around them.

use std::ops::Range;

use super::overlap::worst_overlaps;
use super::vectors::{ExactDistance, Vectors, add_times};
use crate::base::{job, parallel};
use crate::geometry::groups::Groups;
use crate::geometry::moments::{ClusterMoments, Spread};
use crate::geometry::simd::{lane_sum, vectorized};

pub(super) struct Centroids<'a> {
    points: Vectors<'a>,
    groups: &'a Groups,
    /// The row of each cluster's first member.
    anchors: Vec<u32>,
    /// From the anchor to the centroid, for each cluster of two or more.
    offsets: Vec<f64>,
    pub spreads: Vec<Spread>,
}

impl<'a> Centroids<'a> {
    pub fn new(points: Vectors<'a>, groups: &'a Groups) -> Self {
        let dim = points.dim();
        // The pieces do not depend on the number of threads, so neither does the rounding.
        let pieces = parallel::pieces(0..groups.non_singleton_points(), ((1 << 19) / dim).max(64));
        job::begin("Finding centroids", 2 * pieces.len() as u64);

        let sums = parallel::map(pieces.clone(), |positions| offset_sums(points, groups, positions));
        let mut offsets = vec![0.0; groups.non_singletons * dim];
        for (positions, sums) in pieces.clone().zip(sums) {
            let first_cluster = groups.cluster_of(positions.start);
            add_times(&mut offsets[first_cluster * dim..], &sums, 1.0);
        }
        for (cluster, offset) in offsets.chunks_mut(dim).enumerate() {
            let size = groups.size(cluster) as f64;
            for sum in offset {
                *sum /= size;
            }
        }

        let anchors = groups.members.iter().map(|rows| rows[0]).collect();
        let spreads = vec![Spread::default(); groups.clusters()];
        let mut centroids = Self { points, groups, anchors, offsets, spreads };
        let parts = parallel::map(pieces, |positions| centroids.partial_spreads(positions));
        for (cluster, part) in parts.into_iter().flatten() {
            centroids.spreads[cluster].merge(part);
        }
        centroids
    }

    /// What the points at `positions` add to the spread of each of their clusters.
    fn partial_spreads(&self, positions: Range<usize>) -> Vec<(usize, Spread)> {
        job::advance(1);
        let mut exact = ExactDistance::new(self.points.dim());
        let mut parts = Vec::new();
        for (cluster, members) in self.groups.segments(positions) {
            let share = 1.0 / self.groups.size(cluster) as f64;
            let mut spread = Spread::default();
            exact.start_at(&self.vectors(), cluster);
            for position in members {
                self.points.prefetch(position + 3);
                spread.add(exact.squared(&self.points, position), share);
            }
            parts.push((cluster, spread));
        }
        parts
    }

    pub fn vectors(&self) -> Vectors<'_> {
        Vectors { scaled: self.points.scaled, rows: &self.anchors, offsets: &self.offsets }
    }
}

/// For each cluster at `positions` in turn, the sum of those points' offsets from its first member.
fn offset_sums(points: Vectors<'_>, groups: &Groups, positions: Range<usize>) -> Vec<f64> {
    job::advance(1);
    let mut sums = Vec::new();
    let mut exact = ExactDistance::new(points.dim());
    for (cluster, members) in groups.segments(positions) {
        let start = sums.len();
        sums.resize(start + points.dim(), 0.0);
        exact.start_at(&points, groups.range(cluster).start);
        vectorized(
            points.scaled.level,
            #[inline(always)]
            || {
                for position in members {
                    points.prefetch(position + 3);
                    add_times(&mut sums[start..], exact.difference(&points, position), 1.0);
                }
            },
        );
    }
    sums
}

impl ClusterMoments for Centroids<'_> {
    fn spreads(&self) -> &[Spread] {
        &self.spreads
    }

    fn between(&self) -> f64 {
        let centroids = self.vectors();
        let groups = self.groups;
        let dim = centroids.dim();
        // Everything is relative to the first centroid, so that points far from the origin lose no digits.
        let mut exact = ExactDistance::new(dim);
        exact.start_at(&centroids, 0);
        let mut mean = vec![0.0; dim];
        let mut sum = 0.0;
        vectorized(
            centroids.scaled.level,
            #[inline(always)]
            || {
                for cluster in 0..centroids.len() {
                    let share = groups.size(cluster) as f64 / groups.points() as f64;
                    add_times(&mut mean, exact.difference(&centroids, cluster), share);
                }
                let mut centred = vec![0.0; dim];
                for cluster in 0..centroids.len() {
                    centred.copy_from_slice(exact.difference(&centroids, cluster));
                    add_times(&mut centred, &mean, -1.0);
                    sum += groups.size(cluster) as f64 * lane_sum(&centred, |x| x * x);
                }
            },
        );
        sum
    }

    fn worst_overlaps(&self) -> Vec<f64> {
        worst_overlaps(self.vectors(), &self.spreads, self.groups.non_singletons)
    }
}
