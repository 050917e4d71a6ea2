//! Silhouettes from every pair, each visited once.
//!
//! The points are cut into panels in order of cluster. A point meets the earlier panels as a column and the
//! later ones as a row, so it sees all clusters in order and needs only one running sum.

use std::ops::Range;

use super::clustered::Dense;
use super::tiles::{Block, Panel, Tiles, indices};
use crate::base::{job, parallel};
use crate::geometry::distance::Measure;
use crate::geometry::groups::Groups;
use crate::geometry::silhouette::SilhouetteTerms;
use crate::geometry::simd::{Real, lane_sum, vectorized};

/// One point's progress through the clusters.
#[derive(Clone, Copy)]
struct Running {
    /// From the clusters that it has finished.
    terms: SilhouetteTerms,
    /// Its distances so far to the cluster that it has not.
    sum: f64,
}

impl Running {
    /// Takes in the distances to the members of `cluster` up to position `end`.
    #[inline(always)]
    fn add(&mut self, groups: &Groups, position: usize, cluster: usize, end: usize, sum: f64) {
        self.sum += sum;
        if groups.range(cluster).end == end {
            self.terms.add_cluster(groups, position, cluster, self.sum);
            self.sum = 0.0;
        }
    }

    /// Takes in the distances to the positions `columns`.
    #[inline(always)]
    fn add_row<T: Real>(
        &mut self,
        groups: &Groups,
        position: usize,
        columns: &Range<usize>,
        distances: &[T],
    ) {
        for (cluster, members) in groups.segments(columns.clone()) {
            let to_members = &distances[members.start - columns.start..members.end - columns.start];
            self.add(groups, position, cluster, members.end, lane_sum(to_members, T::into));
        }
    }
}

/// The distances from a panel's columns to the rows of an earlier panel, summed by cluster.
struct ColumnSums {
    /// The first and last clusters among the rows, which may have members outside them.
    partial: Vec<PartialCluster>,
    /// For each column, the nearest of the clusters between those. Empty if there are none.
    nearest: Vec<SilhouetteTerms>,
}

struct PartialCluster {
    cluster: usize,
    /// The position after its last member among the rows.
    end: usize,
    /// One for each column.
    sums: Vec<f64>,
}

impl ColumnSums {
    /// `running` starts with the points at the positions `columns`.
    fn add_to(self, groups: &Groups, columns: &Range<usize>, running: &mut [Running]) {
        for PartialCluster { cluster, end, sums } in self.partial {
            for ((position, point), sum) in columns.clone().zip(running.iter_mut()).zip(sums) {
                point.add(groups, position, cluster, end, sum);
            }
        }
        for (point, terms) in running.iter_mut().zip(self.nearest) {
            point.terms.offer(terms.nearest, terms.nearest_cluster);
        }
    }
}

/// A piece of the work on one panel.
enum Task<'a, T> {
    /// Measuring the panel against itself.
    Within { distances: &'a mut Vec<T> },
    /// Measuring it against an earlier panel, which starts at position `first`.
    Against { first: usize, rows: &'a mut [Running] },
    /// Packing the next panel, which would otherwise leave the other threads idle.
    PackNext { next: &'a mut Option<Panel<T>> },
}

/// The terms of the points at all positions.
pub(super) fn silhouette_terms<T: Real>(dense: &Dense<'_>) -> Vec<SilhouetteTerms> {
    let groups = dense.groups;
    let points = groups.points();
    let tiles = Tiles::<T>::new(dense.points, dense.points, Measure::proportional_to(dense.scaled.distance));
    let width = tiles.width();
    let mut running = vec![Running { terms: SilhouetteTerms::EMPTY, sum: 0.0 }; points];
    job::begin("Measuring distances", (1..=points.div_ceil(width) as u64).sum());

    let mut next = Some(tiles.panel(0..width.min(points)));
    while let Some(panel) = next.take() {
        let columns = panel.range.clone();
        let (earlier, later) = running.split_at_mut(columns.start);
        // A point must meet its own panel after the earlier ones, so those distances wait here.
        let mut within = Vec::new();
        let mut tasks = vec![Task::Within { distances: &mut within }];
        for (index, rows) in earlier.chunks_mut(width).enumerate() {
            tasks.push(Task::Against { first: index * width, rows });
        }
        if columns.end < points {
            tasks.push(Task::PackNext { next: &mut next });
        }

        let new_block = || tiles.block();
        let results = parallel::map_with(tasks, new_block, |block, task| match task {
            Task::Within { distances } => {
                tiles.scan(block, indices(columns.clone()), &panel, &mut |_, row| {
                    distances.extend_from_slice(row)
                });
                None
            }
            Task::Against { first, rows } => Some(measure_against(dense, &tiles, block, first, rows, &panel)),
            Task::PackNext { next } => {
                *next = Some(tiles.panel(columns.end..points.min(columns.end + width)));
                None
            }
        });
        job::advance(results.len() as u64 - 1);

        for sums in results.into_iter().flatten() {
            sums.add_to(groups, &columns, later);
        }
        vectorized(
            dense.scaled.level,
            #[inline(always)]
            || {
                let rows = within.chunks(columns.len());
                for ((position, point), distances) in columns.clone().zip(later).zip(rows) {
                    point.add_row(groups, position, &columns, distances);
                }
            },
        );
    }
    running.into_iter().map(|point| point.terms).collect()
}

/// Adds the panel to `rows`, the points from position `first` on, and returns what they add to the panel's points.
fn measure_against<T: Real>(
    dense: &Dense<'_>,
    tiles: &Tiles<'_, T>,
    block: &mut Block<T>,
    first: usize,
    rows: &mut [Running],
    panel: &Panel<T>,
) -> ColumnSums {
    let groups = dense.groups;
    let end = first + rows.len();
    let width = panel.range.len();
    // Each column's distances so far to the current row's cluster.
    let mut sums = vec![0.0; width];
    let mut result = ColumnSums { partial: Vec::new(), nearest: Vec::new() };
    tiles.scan(block, indices(first..end), panel, &mut |row, distances| {
        vectorized(
            dense.scaled.level,
            #[inline(always)]
            || {
                let position = first + row;
                let cluster = groups.cluster_of(position);
                rows[row].add_row(groups, position, &panel.range, distances);
                for (sum, &distance) in sums.iter_mut().zip(distances) {
                    *sum += distance.into();
                }

                let members = groups.range(cluster);
                let cluster_goes_on = position + 1 < members.end.min(end);
                if cluster_goes_on {
                    return;
                }
                if members.start <= first || members.end >= end {
                    result.partial.push(PartialCluster { cluster, end: position + 1, sums: sums.clone() });
                } else {
                    result.nearest.resize(width, SilhouetteTerms::EMPTY);
                    for (terms, sum) in result.nearest.iter_mut().zip(&sums) {
                        terms.offer(sum / members.len() as f64, cluster as u32);
                    }
                }
                sums.fill(0.0);
            },
        );
    });
    result
}
