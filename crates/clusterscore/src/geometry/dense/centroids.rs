//! Centroids, the spread around them, and how they lie among themselves.

use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

use super::tiles::{Panel, Tiles, indices};
use super::vectors::{ExactDistance, Vectors, add_times};
use crate::base::{job, parallel};
use crate::geometry::distance::Measure;
use crate::geometry::groups::Groups;
use crate::geometry::moments::{ClusterMoments, Spread, overlap_ratio, worse_ratio};
use crate::geometry::simd::{Threshold, for_each_passing, lane_sum, vectorized};

/// Queries that are loaded once and then meet every panel of centroids.
pub(super) const QUERIES: usize = 192;

pub(super) struct Centroids<'a> {
    points: Vectors<'a>,
    groups: &'a Groups,
    anchors: Vec<u32>,
    offsets: Vec<f64>,
    pub spreads: Vec<Spread>,
}

impl<'a> Centroids<'a> {
    pub fn new(points: Vectors<'a>, groups: &'a Groups) -> Self {
        let (dim, level) = (points.dim(), points.scaled.level);
        let tasks = || parallel::pieces(0..groups.non_singleton_points(), ((1 << 19) / dim).max(64));
        job::begin("Finding centroids", 2 * tasks().len() as u64);
        let sums = parallel::map(tasks(), |positions| {
            job::advance(1);
            let (mut sums, mut exact) = (Vec::new(), ExactDistance::new(dim));
            for (cluster, members) in groups.segments(positions) {
                let start = sums.len();
                sums.resize(start + dim, 0.0);
                exact.start_at(&points, groups.range(cluster).start);
                vectorized(
                    level,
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
        });
        let mut offsets = vec![0.0; groups.non_singletons * dim];
        for (positions, sums) in tasks().zip(sums) {
            add_times(&mut offsets[groups.cluster_of(positions.start) * dim..], &sums, 1.0);
        }
        for (cluster, offset) in offsets.chunks_mut(dim).enumerate() {
            let size = groups.size(cluster) as f64;
            offset.iter_mut().for_each(|sum| *sum /= size);
        }
        let anchors = groups.members.iter().map(|rows| rows[0]).collect();
        let mut centroids =
            Self { points, groups, anchors, offsets, spreads: vec![Spread::default(); groups.clusters()] };
        for (cluster, part) in parallel::map(tasks(), |positions| centroids.spreads_of(positions)).concat() {
            centroids.spreads[cluster].merge(part);
        }
        centroids
    }

    fn spreads_of(&self, positions: Range<usize>) -> Vec<(usize, Spread)> {
        job::advance(1);
        let mut exact = ExactDistance::new(self.points.dim());
        let spread = |(cluster, members): (usize, Range<usize>)| {
            let (mut spread, share) = (Spread::default(), 1.0 / self.groups.size(cluster) as f64);
            exact.start_at(&self.vectors(), cluster);
            for position in members {
                self.points.prefetch(position + 3);
                spread.add(exact.squared(&self.points, position), share);
            }
            (cluster, spread)
        };
        self.groups.segments(positions).map(spread).collect()
    }

    pub fn vectors(&self) -> Vectors<'_> {
        Vectors { scaled: self.points.scaled, rows: &self.anchors, offsets: &self.offsets }
    }

    /// Every centroid, packed around one centre, which is returned too.
    pub fn panels(&self, tiles: &Tiles<'_, f32>) -> (Vec<Panel<f32>>, Vec<f64>) {
        let all = 0..self.anchors.len();
        let centre = tiles.centre(all.clone());
        (
            parallel::map(parallel::pieces(all, tiles.width()), |range| {
                tiles.panel_around(centre.clone(), range)
            }),
            centre,
        )
    }

    /// Two singletons have no radius, so they matter to each other only if they coincide.
    fn coinciding_singletons(&self) -> Vec<usize> {
        let (vectors, dim) = (self.vectors(), self.points.dim());
        let hashes =
            parallel::map(parallel::pieces(self.groups.non_singletons..vectors.len(), 1 << 10), |clusters| {
                let mut values = vec![0.0; dim];
                let hash = |cluster: usize| {
                    vectors.load_anchor(cluster, &mut values);
                    values.iter_mut().for_each(|value| *value += 0.0);
                    let mut hasher = foldhash::quality::FixedState::default().build_hasher();
                    hasher.write(bytemuck::cast_slice(&values));
                    (hasher.finish(), cluster)
                };
                clusters.map(hash).collect::<Vec<_>>()
            });
        let (mut hashes, mut exact) = (hashes.concat(), ExactDistance::new(dim));
        parallel::sort(&mut hashes);
        let same = |pair: &&[(u64, usize)]| {
            pair[0].0 == pair[1].0 && exact.start_at(&vectors, pair[0].1).squared(&vectors, pair[1].1) == 0.0
        };
        hashes.windows(2).filter(same).map(|pair| pair[0].1).collect()
    }
}

impl ClusterMoments for Centroids<'_> {
    fn spreads(&self) -> &[Spread] {
        &self.spreads
    }

    fn between(&self) -> f64 {
        let (vectors, groups, dim) = (self.vectors(), self.groups, self.points.dim());
        let (mut exact, mut mean, mut sum) = (ExactDistance::new(dim), vec![0.0; dim], 0.0);
        exact.start_at(&vectors, 0);
        vectorized(
            vectors.scaled.level,
            #[inline(always)]
            || {
                for cluster in 0..vectors.len() {
                    add_times(
                        &mut mean,
                        exact.difference(&vectors, cluster),
                        groups.size(cluster) as f64 / groups.points() as f64,
                    );
                }
                let mut centred = vec![0.0; dim];
                for cluster in 0..vectors.len() {
                    centred.copy_from_slice(exact.difference(&vectors, cluster));
                    add_times(&mut centred, &mean, -1.0);
                    sum += groups.size(cluster) as f64 * lane_sum(&centred, |x| x * x);
                }
            },
        );
        sum
    }

    fn worst_overlaps(&self) -> Vec<f64> {
        let (vectors, non_singletons) = (self.vectors(), self.groups.non_singletons);
        let tiles = Tiles::<f32>::new(vectors, vectors, Measure::Euclidean);
        let (panels, centre) = self.panels(&tiles);
        let radii: Vec<f32> = self.spreads.iter().map(|spread| spread.radius as f32).collect();
        // Only a ratio near the worst so far is measured exactly.
        let factor = |worst: f64| (worst * (1.0 - tiles.margin())).clamp(1e-15, 1e15);
        let mut ratios = vec![0.0; vectors.len()];
        job::begin("Comparing centroids", vectors.len() as u64);
        let scratch = || (tiles.block(), ExactDistance::new(vectors.dim()));
        parallel::fold(ratios.chunks_mut(QUERIES).enumerate(), scratch, |(block, exact), (task, ratios)| {
            let first = task * QUERIES;
            tiles.load(block, indices(first..first + ratios.len()), &centre);
            for panel in
                panels.iter().take_while(|panel| first < non_singletons || panel.range.start < non_singletons)
            {
                tiles.run(block, panel, &mut |row, gaps| {
                    let (cluster, worst) = (first + row, &mut ratios[row]);
                    if !f64::is_finite(*worst) {
                        return;
                    }
                    let threshold = Threshold { factor: factor(*worst), shift: self.spreads[cluster].radius };
                    for_each_passing(
                        vectors.scaled.level,
                        gaps,
                        &radii[panel.range.clone()],
                        threshold,
                        &mut |column, threshold| {
                            let other = panel.range.start + column;
                            if other != cluster {
                                let gap = exact.start_at(&vectors, cluster).squared(&vectors, other).sqrt();
                                *worst = worse_ratio(
                                    *worst,
                                    overlap_ratio(threshold.shift + self.spreads[other].radius, gap),
                                );
                                threshold.factor = factor(*worst);
                            }
                        },
                    );
                });
            }
            job::advance(ratios.len() as u64);
        });
        self.coinciding_singletons()
            .into_iter()
            .for_each(|cluster| ratios[cluster] = worse_ratio(ratios[cluster], f64::NAN));
        ratios
    }
}
