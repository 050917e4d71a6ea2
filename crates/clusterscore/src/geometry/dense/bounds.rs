//! How far a mean distance can fall short of the root mean square distance.
//!
//! Let c be a point's distance to a cluster's centroid, v the mean and s² the variance of the members' squared
//! radii, λ the largest eigenvalue of their covariance, and E = c² + v. The squared distances to the members
//! have mean E and a variance of at most (2c√λ + s)², which is at most E(4λ + s²/v). By Hölder's inequality the
//! squared mean distance is at least E - (4λ + s²/v), and by Jensen's it is at least E - v and at most E.

use super::clustered::Dense;
use super::kernel::{Kernel, Packed, ROWS, Term, Tile};
use super::vectors::ExactDistance;
use crate::base::{job, parallel};
use crate::geometry::simd::{lane_sum, vectorized};

/// Covers the rounding of single-precision products.
const SAFETY: f64 = 1.01;
/// Members that enter a covariance matrix at a time.
const BATCH: usize = 512;

/// For each cluster, the most by which a squared mean distance to it is below E.
pub(super) fn shortfalls(dense: &Dense<'_>) -> Vec<f64> {
    let (groups, dim, spreads) = (dense.groups, dense.points.dim(), &dense.centroids().spreads);
    job::begin("Bounding clusters", groups.non_singleton_points() as u64);
    let shortfall = |cluster: usize| {
        let (size, spread) = (groups.size(cluster), spreads[cluster]);
        let side = size.min(dim);
        job::advance(size as u64);
        // Below five directions 4λ cannot beat v; and the matrix must cost far less than the pairs that it spares.
        if !(6..=1024).contains(&side)
            || 64 * side > groups.points()
            || groups.clusters() < 4
            || spread.variance == 0.0
        {
            return spread.variance;
        }
        let unevenness = (spread.fourth_moment / spread.variance - spread.variance).max(0.0);
        let bound =
            4.0 * largest_share(scatter(dense, cluster, spread.variance), side, dense) * spread.variance
                + unevenness;
        (SAFETY * bound).min(spread.variance)
    };
    let mut all = parallel::map(0..groups.non_singletons, shortfall);
    all.resize(groups.clusters(), 0.0);
    all
}

/// The smaller of the members' Gram and covariance matrices, which share their eigenvalues, with trace 1.
fn scatter(dense: &Dense<'_>, cluster: usize, variance: f64) -> Vec<f32> {
    let (members, dim) = (dense.groups.range(cluster), dense.points.dim());
    let (mut exact, factor) = (ExactDistance::new(dim), 1.0 / (variance * members.len() as f64).sqrt());
    exact.start_at(&dense.centroids().vectors(), cluster);
    let mut centred = |positions: std::ops::Range<usize>| {
        let mut values = Vec::with_capacity(positions.len() * dim);
        vectorized(
            dense.scaled.level,
            #[inline(always)]
            || {
                for position in positions {
                    values.extend(
                        exact.difference(&dense.points, position).iter().map(|x| (x * factor) as f32),
                    );
                }
            },
        );
        values
    };
    if members.len() <= dim {
        return times_transpose(centred(members), dim, dense);
    }
    let mut sum = vec![0.0; dim * dim];
    for batch in parallel::pieces(members, BATCH) {
        job::checkpoint();
        let (rows, count) = (centred(batch.clone()), batch.len());
        let transposed = (0..dim).flat_map(|at| rows[at..].iter().step_by(dim).copied()).collect();
        sum.iter_mut()
            .zip(times_transpose(transposed, count, dense))
            .for_each(|(sum, term)| *sum += f64::from(term));
    }
    sum.into_iter().map(|value| value as f32).collect()
}

/// A bound on the largest eigenvalue: the eighth root of the sum of their eighth powers.
fn largest_share(matrix: Vec<f32>, side: usize, dense: &Dense<'_>) -> f64 {
    let fourth_power = times_transpose(times_transpose(matrix, side, dense), side, dense);
    lane_sum(&fourth_power, |x| f64::from(x).powi(2)).powf(0.125)
}

fn times_transpose(mut matrix: Vec<f32>, dim: usize, dense: &Dense<'_>) -> Vec<f32> {
    let (rows, kernel) = (
        matrix.len() / dim,
        Kernel { level: dense.scaled.level, term: Term::Product, root: false, guard: 0.0, dim },
    );
    let mut packed = Packed::new(&kernel, rows);
    matrix.chunks(dim).enumerate().for_each(|(column, values)| packed.set(column, values.iter().copied()));
    matrix.resize(rows.next_multiple_of(ROWS) * dim, 0.0);
    let (mut product, mut out) =
        (Vec::with_capacity((rows + ROWS) * rows), vec![0.0; ROWS * packed.norms.len()]);
    for values in matrix.chunks(ROWS * dim) {
        kernel.run(Tile { values, norms: &[0.0; ROWS] }, &packed, &mut out, &mut Vec::new());
        out.chunks(packed.norms.len()).for_each(|row| product.extend_from_slice(&row[..rows]));
    }
    product.truncate(rows * rows);
    product
}
