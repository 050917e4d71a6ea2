//! Silhouettes from the few clusters that can be nearest to each point.

use super::clustered::Dense;
use super::screen::{Candidate, Screen};
use super::tiles::{QUERIES, Tiles};
use super::vectors::ExactDistance;
use crate::base::buckets::Buckets;
use crate::base::{job, parallel};
use crate::geometry::distance::Measure;
use crate::geometry::silhouette::SilhouetteTerms;
use crate::geometry::simd::{Real, lane_sum, vectorized};

/// Candidates held at once.
const MOST_CANDIDATES: f64 = (1 << 22) as f64;
/// What loading a query costs, in distances.
const LOADING: usize = 48;
const QUERIES_PER_TASK: usize = 1020;

/// Some points whose distances to one cluster must be summed.
struct Task<'a> {
    cluster: usize,
    /// Indices into the positions of the batch.
    queries: &'a [u32],
}

/// The terms of the points at `positions`, or `None` if they would cost more than `budget` distances.
pub(super) fn silhouette_terms(
    dense: &Dense<'_>,
    screen: Option<&Screen<'_, '_>>,
    positions: &[u32],
    budget: f64,
) -> Option<Vec<SilhouetteTerms>> {
    if positions.is_empty() {
        return Some(Vec::new());
    }
    // Estimate the cost from a few points. Without a screen, all points cost the same.
    let trial_size = if screen.is_some() { QUERIES } else { 1 };
    let trial: Vec<u32> = positions.iter().copied().step_by(positions.len().div_ceil(trial_size)).collect();
    let found = candidates(dense, screen, &trial, 0);
    let screening_cost = dense.groups.clusters() as u64;
    let summing_cost: u64 = found.iter().map(|candidate| cost(dense, candidate.cluster as usize)).sum();
    let cost_each = screening_cost as f64 + summing_cost as f64 / trial.len() as f64;
    let total_cost = cost_each * positions.len() as f64;
    if total_cost > budget {
        return None;
    }

    job::begin("Measuring distances", total_cost as u64);
    let batch = ((MOST_CANDIDATES * trial.len() as f64 / found.len() as f64) as usize).max(1);
    let mut all = vec![SilhouetteTerms::EMPTY; positions.len()];
    for (positions, terms) in positions.chunks(batch).zip(all.chunks_mut(batch)) {
        let found = candidates(dense, screen, positions, screening_cost);
        measure(dense, positions, found, terms);
    }
    Some(all)
}

/// Without a screen, every cluster is a candidate.
fn candidates(
    dense: &Dense<'_>,
    screen: Option<&Screen<'_, '_>>,
    positions: &[u32],
    steps_each: u64,
) -> Vec<Candidate> {
    if let Some(screen) = screen {
        return screen.candidates(positions, steps_each);
    }
    job::advance(positions.len() as u64 * steps_each);
    let mut all = Vec::with_capacity(dense.groups.clusters() * positions.len());
    for cluster in 0..dense.groups.clusters() as u32 {
        all.extend((0..positions.len() as u32).map(|query| Candidate { cluster, query }));
    }
    all
}

/// The work of summing over one candidate, in distances.
fn cost(dense: &Dense<'_>, cluster: usize) -> u64 {
    let members = if dense.scaled.distance.is_squared() { 0 } else { dense.groups.size(cluster) };
    (LOADING + members) as u64
}

/// Adds each candidate to the terms of its point.
fn measure(dense: &Dense<'_>, positions: &[u32], candidates: Vec<Candidate>, terms: &mut [SilhouetteTerms]) {
    let groups = dense.groups;
    let entries = candidates.iter().map(|candidate| (candidate.cluster, candidate.query));
    let queries_by_cluster = Buckets::new(groups.clusters(), entries);
    drop(candidates);
    let mut tasks = Vec::new();
    for (cluster, queries) in queries_by_cluster.iter().enumerate() {
        for queries in queries.chunks(QUERIES_PER_TASK) {
            tasks.push(Task { cluster, queries });
        }
    }

    let sums = if dense.scaled.distance.is_squared() {
        sums_from_centroids(dense, positions, &tasks)
    } else if dense.scaled.single_precision {
        sums_over_members::<f32>(dense, positions, &tasks)
    } else {
        sums_over_members::<f64>(dense, positions, &tasks)
    };
    for (task, sums) in tasks.iter().zip(sums) {
        for (&query, sum) in task.queries.iter().zip(sums) {
            let position = positions[query as usize] as usize;
            terms[query as usize].add_cluster(groups, position, task.cluster, sum);
        }
    }
}

/// The mean squared distance to a cluster is that to its centroid, plus its variance.
fn sums_from_centroids(dense: &Dense<'_>, positions: &[u32], tasks: &[Task<'_>]) -> Vec<Vec<f64>> {
    let centroids = dense.centroids();
    let new_exact = || ExactDistance::new(dense.points.dim());
    parallel::map_with(tasks, new_exact, |exact, &Task { cluster, queries }| {
        job::advance(cost(dense, cluster) * queries.len() as u64);
        let size = dense.groups.size(cluster) as f64;
        let variance = centroids.spreads[cluster].variance;
        exact.start_at(&centroids.vectors(), cluster);
        let mut sums = Vec::with_capacity(queries.len());
        for &query in queries {
            let square = exact.squared(&dense.points, positions[query as usize] as usize);
            sums.push((square + variance) * size);
        }
        sums
    })
}

fn sums_over_members<T: Real>(dense: &Dense<'_>, positions: &[u32], tasks: &[Task<'_>]) -> Vec<Vec<f64>> {
    let tiles = Tiles::<T>::new(dense.points, dense.points, Measure::proportional_to(dense.scaled.distance));
    let new_block = || tiles.block();
    parallel::map_with(tasks, new_block, |block, &Task { cluster, queries }| {
        let mut sums = vec![0.0; queries.len()];
        job::advance((LOADING * queries.len()) as u64);
        for members in parallel::pieces(dense.groups.range(cluster), tiles.width()) {
            job::advance((members.len() * queries.len()) as u64);
            let panel = tiles.panel(members);
            let rows = queries.iter().map(|&query| positions[query as usize]);
            tiles.scan(block, rows, &panel, &mut |row, distances| {
                sums[row] += vectorized(
                    dense.scaled.level,
                    #[inline(always)]
                    || lane_sum(distances, T::into),
                );
            });
        }
        sums
    })
}
