//! How far a mean distance can fall short of the root mean square distance.
//!
//! Let c be a point's distance to a cluster's centroid, v the mean and s² the variance of the members' squared
//! radii, λ the largest eigenvalue of their covariance, and E = c² + v. The squared distances to the members
//! have mean E and a variance of at most (2c√λ + s)², which is at most E(4λ + s²/v). By Hölder's inequality the
//! squared mean distance is at least E - (4λ + s²/v), and by Jensen's it is at least E - v and at most E.

use std::ops::Range;

use fearless_simd::Level;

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
    let groups = dense.groups;
    job::begin("Bounding clusters", groups.non_singleton_points() as u64);
    let mut all = parallel::map(0..groups.non_singletons, |cluster| shortfall(dense, cluster));
    all.resize(groups.clusters(), 0.0);
    all
}

fn shortfall(dense: &Dense<'_>, cluster: usize) -> f64 {
    let groups = dense.groups;
    let size = groups.size(cluster);
    let spread = dense.centroids().spreads[cluster];
    job::advance(size as u64);

    let side = size.min(dense.points.dim());
    // With so few directions, λ is so large a share of v that 4λ gains nothing on v.
    let cannot_gain = side < 6 || spread.variance == 0.0;
    // The matrix must cost far less than the pairs that it spares.
    let costs_too_much = side > 1024 || 64 * side > groups.points() || groups.clusters() < 4;
    if cannot_gain || costs_too_much {
        return spread.variance;
    }

    // This is s²/v.
    let unevenness = (spread.fourth_moment / spread.variance - spread.variance).max(0.0);
    let matrix = scatter_matrix(dense, cluster, spread.variance);
    let bound = 4.0 * eigenvalue_bound(matrix, side, dense.scaled.level) * spread.variance + unevenness;
    (SAFETY * bound).min(spread.variance)
}

/// The smaller of the members' Gram and covariance matrices, which share their eigenvalues, with trace 1.
fn scatter_matrix(dense: &Dense<'_>, cluster: usize, variance: f64) -> Vec<f32> {
    let members = dense.groups.range(cluster);
    let dim = dense.points.dim();
    let level = dense.scaled.level;
    let factor = 1.0 / (variance * members.len() as f64).sqrt();
    let mut exact = ExactDistance::new(dim);
    exact.start_at(&dense.centroids().vectors(), cluster);
    let mut centred = |positions: Range<usize>| {
        let mut values = Vec::with_capacity(positions.len() * dim);
        vectorized(
            level,
            #[inline(always)]
            || {
                for position in positions {
                    let difference = exact.difference(&dense.points, position);
                    values.extend(difference.iter().map(|x| (x * factor) as f32));
                }
            },
        );
        values
    };
    if members.len() <= dim {
        return times_transpose(centred(members), dim, level);
    }

    let mut covariance = vec![0.0; dim * dim];
    for batch in parallel::pieces(members, BATCH) {
        job::checkpoint();
        let rows = centred(batch.clone());
        let transposed = (0..dim).flat_map(|at| rows[at..].iter().step_by(dim).copied()).collect();
        let product = times_transpose(transposed, batch.len(), level);
        for (sum, term) in covariance.iter_mut().zip(product) {
            *sum += f64::from(term);
        }
    }
    covariance.into_iter().map(|value| value as f32).collect()
}

/// A bound on the largest eigenvalue of a symmetric matrix: the eighth root of the sum of their eighth powers.
fn eigenvalue_bound(matrix: Vec<f32>, side: usize, level: Level) -> f64 {
    let square = times_transpose(matrix, side, level);
    let fourth_power = times_transpose(square, side, level);
    lane_sum(&fourth_power, |x| f64::from(x).powi(2)).powf(0.125)
}

/// A matrix with rows of `dim` values, times its transpose.
fn times_transpose(mut matrix: Vec<f32>, dim: usize, level: Level) -> Vec<f32> {
    let rows = matrix.len() / dim;
    let kernel = Kernel { level, term: Term::Product, root: false, guard: 0.0, dim };
    let mut packed = Packed::new(&kernel, rows);
    for (column, values) in matrix.chunks(dim).enumerate() {
        packed.set(column, values.iter().copied());
    }
    // The kernel takes whole tiles, and writes padded rows.
    matrix.resize(rows.next_multiple_of(ROWS) * dim, 0.0);
    let padded_width = packed.norms.len();
    let mut product = Vec::with_capacity((rows + ROWS) * rows);
    let mut out = vec![0.0; ROWS * padded_width];
    for values in matrix.chunks(ROWS * dim) {
        kernel.run(Tile { values, norms: &[0.0; ROWS] }, &packed, &mut out, &mut Vec::new());
        for row in out.chunks(padded_width) {
            product.extend_from_slice(&row[..rows]);
        }
    }
    product.truncate(rows * rows);
    product
}
