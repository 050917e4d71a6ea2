//! Silhouettes from the few clusters that can be nearest to each point.

use super::bounds::shortfalls;
use super::centroids::QUERIES;
use super::clustered::Dense;
use super::tiles::{Block, Panel, Tiles};
use super::vectors::ExactDistance;
use crate::base::buckets::Buckets;
use crate::base::{job, parallel};
use crate::geometry::distance::Measure;
use crate::geometry::silhouette::SilhouetteTerms;
use crate::geometry::simd::{Real, Threshold, for_each_passing, lane_sum, vectorized};

/// A cluster, and the place of a query in its batch.
type Candidate = (u32, u32);

/// Candidates held at once.
const MOST_CANDIDATES: f64 = (1 << 22) as f64;
/// What loading a query costs, in distances.
const LOADING: usize = 48;

/// Rules clusters out by their centroids.
pub(super) struct Screen<'a, 'b> {
    dense: &'a Dense<'b>,
    tiles: Tiles<'a, f32>,
    panels: Vec<Panel<f32>>,
    centre: Vec<f64>,
    /// A cluster's squared mean distance is at least the squared distance to its centroid, minus this.
    allowances: Vec<f32>,
}

impl<'a, 'b> Screen<'a, 'b> {
    pub fn new(dense: &'a Dense<'b>) -> Self {
        let centroids = dense.centroids();
        let tiles = Tiles::new(dense.points, centroids.vectors(), Measure::Squared);
        let (panels, centre) = centroids.panels(&tiles);
        let shortfalls = if dense.scaled.distance.is_squared() {
            vec![0.0; centroids.spreads.len()]
        } else {
            shortfalls(dense)
        };
        let variances = centroids.spreads.iter().map(|spread| spread.variance * (1.0 - tiles.margin()));
        let allowances = shortfalls
            .iter()
            .zip(variances)
            .map(|(shortfall, variance)| (shortfall - variance) as f32)
            .collect();
        Self { dense, tiles, panels, centre, allowances }
    }

    /// Each query's own cluster, and those whose lower bound is under the least upper bound.
    fn candidates(&self, block: &mut Block<f32>, positions: &[u32], first: u32) -> Vec<Candidate> {
        let (groups, spreads, margin) =
            (self.dense.groups, &self.dense.centroids().spreads, self.tiles.margin());
        let own = |row: usize| groups.cluster_of(positions[row] as usize) as u32;
        let (mut ceilings, mut found) = (vec![f64::INFINITY; positions.len()], Vec::new());
        self.tiles.load(block, positions.iter().copied(), &self.centre);
        for panel in &self.panels {
            job::checkpoint();
            let allowances = &self.allowances[panel.range.clone()];
            self.tiles.run(block, panel, &mut |row, squares| {
                let threshold = Threshold { factor: 1.0 - margin, shift: ceilings[row] };
                for_each_passing(
                    self.dense.scaled.level,
                    squares,
                    allowances,
                    threshold,
                    &mut |column, threshold| {
                        let (cluster, square) = (panel.range.start + column, f64::from(squares[column]));
                        let floor = square * threshold.factor - f64::from(allowances[column]);
                        if cluster as u32 != own(row) && floor <= threshold.shift {
                            found.push((cluster as u32, row, floor));
                            // The constant covers squares that underflow in single precision.
                            threshold.shift = threshold
                                .shift
                                .min((square + spreads[cluster].variance) * (1.0 + margin) + 1e-30);
                            ceilings[row] = threshold.shift;
                        }
                    },
                );
            });
        }
        let others = found
            .into_iter()
            .filter(|&(_, row, floor)| floor <= ceilings[row])
            .map(|(cluster, row, _)| (cluster, row));
        others
            .chain((0..positions.len()).map(|row| (own(row), row)))
            .map(|(cluster, row)| (cluster, first + row as u32))
            .collect()
    }
}

fn candidates(
    dense: &Dense<'_>,
    screen: Option<&Screen<'_, '_>>,
    positions: &[u32],
    steps_each: u64,
) -> Vec<Candidate> {
    let Some(screen) = screen else {
        job::advance(positions.len() as u64 * steps_each);
        return (0..dense.groups.clusters() as u32)
            .flat_map(|cluster| (0..positions.len() as u32).map(move |query| (cluster, query)))
            .collect();
    };
    let tasks = positions.chunks(QUERIES).enumerate();
    let found = parallel::map_with(
        tasks,
        || screen.tiles.block(),
        |block, (task, positions)| {
            job::advance(positions.len() as u64 * steps_each);
            screen.candidates(block, positions, (task * QUERIES) as u32)
        },
    );
    found.concat()
}

/// The work of summing over one candidate, in distances.
fn cost(dense: &Dense<'_>, cluster: u32) -> u64 {
    (LOADING + if dense.scaled.distance.is_squared() { 0 } else { dense.groups.size(cluster as usize) })
        as u64
}

/// Without a screen, every cluster is a candidate.
pub(super) fn silhouette_terms(
    dense: &Dense<'_>,
    screen: Option<&Screen<'_, '_>>,
    positions: &[u32],
    budget: f64,
) -> Option<Vec<SilhouetteTerms>> {
    let groups = dense.groups;
    if positions.is_empty() {
        return Some(Vec::new());
    }
    let trial: Vec<u32> = positions
        .iter()
        .copied()
        .step_by(positions.len().div_ceil(if screen.is_some() { QUERIES } else { 1 }))
        .collect();
    let found = candidates(dense, screen, &trial, 0);
    let screening = groups.clusters() as u64;
    let cost_each = screening as f64
        + found.iter().map(|found| cost(dense, found.0)).sum::<u64>() as f64 / trial.len() as f64;
    if cost_each * positions.len() as f64 > budget {
        return None;
    }
    job::begin("Measuring distances", (cost_each * positions.len() as f64) as u64);
    let batch = (MOST_CANDIDATES * trial.len() as f64 / found.len() as f64) as usize;
    let mut all = vec![SilhouetteTerms::EMPTY; positions.len()];
    for (positions, seen) in positions.chunks(batch.max(1)).zip(all.chunks_mut(batch.max(1))) {
        let by_cluster =
            Buckets::new(groups.clusters(), candidates(dense, screen, positions, screening).iter().copied());
        let cut = |(cluster, queries)| <[u32]>::chunks(queries, 1020).map(move |queries| (cluster, queries));
        let tasks: Vec<(usize, &[u32])> = by_cluster.iter().enumerate().flat_map(cut).collect();
        let sums = match (dense.scaled.distance.is_squared(), dense.scaled.single_precision) {
            (true, _) => sums_from_centroids(dense, positions, &tasks),
            (false, true) => sums_over_members::<f32>(dense, positions, &tasks),
            (false, false) => sums_over_members::<f64>(dense, positions, &tasks),
        };
        for (&(cluster, queries), sums) in tasks.iter().zip(sums) {
            for (&query, sum) in queries.iter().zip(sums) {
                seen[query as usize].add_cluster(groups, positions[query as usize] as usize, cluster, sum);
            }
        }
    }
    Some(all)
}

/// The mean squared distance to a cluster is that to its centroid, plus its variance.
fn sums_from_centroids(dense: &Dense<'_>, positions: &[u32], tasks: &[(usize, &[u32])]) -> Vec<Vec<f64>> {
    let centroids = dense.centroids();
    parallel::map_with(
        tasks,
        || ExactDistance::new(dense.points.dim()),
        |exact, &(cluster, queries)| {
            job::advance(cost(dense, cluster as u32) * queries.len() as u64);
            exact.start_at(&centroids.vectors(), cluster);
            let (size, variance) = (dense.groups.size(cluster) as f64, centroids.spreads[cluster].variance);
            queries
                .iter()
                .map(|&query| {
                    (exact.squared(&dense.points, positions[query as usize] as usize) + variance) * size
                })
                .collect()
        },
    )
}

fn sums_over_members<T: Real>(
    dense: &Dense<'_>,
    positions: &[u32],
    tasks: &[(usize, &[u32])],
) -> Vec<Vec<f64>> {
    let tiles = Tiles::<T>::new(dense.points, dense.points, Measure::proportional_to(dense.scaled.distance));
    parallel::map_with(
        tasks,
        || tiles.block(),
        |block, &(cluster, queries)| {
            let mut sums = vec![0.0; queries.len()];
            job::advance((LOADING * queries.len()) as u64);
            for members in parallel::pieces(dense.groups.range(cluster), tiles.width()) {
                job::advance((members.len() * queries.len()) as u64);
                tiles.scan(
                    block,
                    queries.iter().map(|&query| positions[query as usize]),
                    &tiles.panel(members),
                    &mut |row, distances| {
                        sums[row] += vectorized(
                            dense.scaled.level,
                            #[inline(always)]
                            || lane_sum(distances, T::into),
                        );
                    },
                );
            }
            sums
        },
    )
}
