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

#[derive(Clone, Copy)]
struct Running {
    seen: SilhouetteTerms,
    sum: f64,
}

impl Running {
    /// Takes in the distances to the members of `cluster` up to position `end`.
    #[inline(always)]
    fn add(&mut self, groups: &Groups, position: usize, cluster: usize, end: usize, sum: f64) {
        self.sum += sum;
        if groups.range(cluster).end == end {
            self.seen.add_cluster(groups, position, cluster, std::mem::take(&mut self.sum));
        }
    }

    #[inline(always)]
    fn add_row<T: Real>(
        &mut self,
        groups: &Groups,
        position: usize,
        columns: &Range<usize>,
        distances: &[T],
    ) {
        for (cluster, members) in groups.segments(columns.clone()) {
            let sum =
                lane_sum(&distances[members.start - columns.start..members.end - columns.start], T::into);
            self.add(groups, position, cluster, members.end, sum);
        }
    }
}

/// What a panel's columns learn from the rows of an earlier panel.
struct Columns {
    /// For the first and last clusters among the rows, which may go on outside them: the cluster, where its
    /// rows end, and each column's sum.
    open: Vec<(usize, usize, Vec<f64>)>,
    /// The nearest of the clusters between those.
    nearest: Vec<SilhouetteTerms>,
}

/// The work on one panel.
enum Task<'a, T> {
    Square(&'a mut Vec<T>),
    /// The points of an earlier panel, from this position on.
    Meet(usize, &'a mut [Running]),
    /// Preparing the next panel, which would otherwise leave the other threads idle.
    Pack(&'a mut Option<Panel<T>>),
}

pub(super) fn silhouette_terms<T: Real>(dense: &Dense<'_>) -> Vec<SilhouetteTerms> {
    let (groups, points) = (dense.groups, dense.groups.points());
    let tiles = Tiles::<T>::new(dense.points, dense.points, Measure::proportional_to(dense.scaled.distance));
    let width = tiles.width();
    let mut running = vec![Running { seen: SilhouetteTerms::EMPTY, sum: 0.0 }; points];
    job::begin("Measuring distances", (1..=points.div_ceil(width) as u64).sum());
    let mut next = Some(tiles.panel(0..width.min(points)));
    while let Some(panel) = next.take() {
        let columns = panel.range.clone();
        let (earlier, later) = running.split_at_mut(columns.start);
        // The panel against itself must come last in each point's order, so its distances wait here.
        let mut square = Vec::new();
        let mut tasks = vec![Task::Square(&mut square)];
        tasks.extend(
            earlier.chunks_mut(width).enumerate().map(|(index, rows)| Task::Meet(index * width, rows)),
        );
        tasks.extend((columns.end < points).then_some(Task::Pack(&mut next)));
        let learnt = parallel::map_with(
            tasks,
            || tiles.block(),
            |block, task| {
                match task {
                    Task::Meet(first, rows) => return Some(meet(dense, &tiles, block, first, rows, &panel)),
                    Task::Square(square) => {
                        tiles.scan(block, indices(columns.clone()), &panel, &mut |_, distances| {
                            square.extend_from_slice(distances)
                        })
                    }
                    Task::Pack(next) => {
                        *next = Some(tiles.panel(columns.end..points.min(columns.end + width)))
                    }
                }
                None
            },
        );
        job::advance(learnt.len() as u64 - 1);
        for learnt in learnt.into_iter().flatten() {
            for (cluster, end, sums) in learnt.open {
                for ((position, point), sum) in columns.clone().zip(later.iter_mut()).zip(sums) {
                    point.add(groups, position, cluster, end, sum);
                }
            }
            later
                .iter_mut()
                .zip(learnt.nearest)
                .for_each(|(point, seen)| point.seen.offer(seen.nearest, seen.nearest_cluster));
        }
        vectorized(
            dense.scaled.level,
            #[inline(always)]
            || {
                for ((position, point), distances) in
                    columns.clone().zip(later).zip(square.chunks(columns.len()))
                {
                    point.add_row(groups, position, &columns, distances);
                }
            },
        );
    }
    running.into_iter().map(|point| point.seen).collect()
}

fn meet<T: Real>(
    dense: &Dense<'_>,
    tiles: &Tiles<'_, T>,
    block: &mut Block<T>,
    first: usize,
    rows: &mut [Running],
    panel: &Panel<T>,
) -> Columns {
    let (groups, end, width) = (dense.groups, first + rows.len(), panel.range.len());
    let (mut sums, mut learnt) = (vec![0.0; width], Columns { open: Vec::new(), nearest: Vec::new() });
    tiles.scan(block, indices(first..end), panel, &mut |row, distances| {
        vectorized(
            dense.scaled.level,
            #[inline(always)]
            || {
                let (position, cluster) = (first + row, groups.cluster_of(first + row));
                rows[row].add_row(groups, position, &panel.range, distances);
                sums.iter_mut().zip(distances).for_each(|(sum, &distance)| *sum += distance.into());
                let members = groups.range(cluster);
                if position + 1 < members.end.min(end) {
                    return;
                }
                if members.start <= first || members.end >= end {
                    learnt.open.push((cluster, position + 1, sums.clone()));
                } else {
                    learnt.nearest.resize(width, SilhouetteTerms::EMPTY);
                    learnt
                        .nearest
                        .iter_mut()
                        .zip(&sums)
                        .for_each(|(seen, sum)| seen.offer(sum / members.len() as f64, cluster as u32));
                }
                sums.fill(0.0);
            },
        );
    });
    learnt
}
