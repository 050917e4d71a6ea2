//! Points and centroids in double precision: the reference that the fast kernel falls back on.

use crate::base::parallel::prefetch;
use crate::geometry::distance::Distance;
use crate::geometry::points::Values;
use crate::geometry::scaled::ScaledPoints;
use crate::geometry::simd::{lane_sum, vectorized};

/// A list of points or of centroids.
///
/// Vector i is its *anchor*, which is row `rows[i]` of the points, plus an offset if `offsets` is long enough to
/// hold one. A centroid is kept as a member and an offset, so that it loses no digits however far it lies from
/// the origin.
#[derive(Clone, Copy)]
pub(super) struct Vectors<'a> {
    pub scaled: &'a ScaledPoints<'a>,
    pub rows: &'a [u32],
    pub offsets: &'a [f64],
}

/// Adds `term` times a number to `sum`. An empty `term` adds nothing.
#[inline(always)]
pub(super) fn add_times(sum: &mut [f64], term: &[f64], times: f64) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += times * term;
    }
}

impl Vectors<'_> {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn dim(&self) -> usize {
        self.scaled.points.dim
    }

    /// Empty if the vector has none.
    #[inline(always)]
    pub fn offset(&self, index: usize) -> &[f64] {
        self.offsets.get(index * self.dim()..(index + 1) * self.dim()).unwrap_or_default()
    }

    /// Writes the vector's row, without its offset.
    #[inline(always)]
    pub fn load_anchor(&self, index: usize, out: &mut [f64]) {
        self.scaled.load(self.rows[index] as usize, out);
    }

    /// Writes the vector minus `origin`, which may be empty for zero.
    #[inline(always)]
    pub fn load(&self, index: usize, origin: &[f64], out: &mut [f64]) {
        self.load_anchor(index, out);
        add_times(out, origin, -1.0);
        add_times(out, self.offset(index), 1.0);
    }

    /// Asks for the start of a vector that will be loaded soon.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let Some(&row) = self.rows.get(index) else { return };
        let start = row as usize * self.dim();
        let dim = self.dim().min(256);
        // One request for each cache line of 64 bytes.
        match &self.scaled.points.values {
            Values::Single(values) => {
                for at in (0..dim).step_by(16) {
                    prefetch(values, start + at);
                }
            }
            Values::Double(values) => {
                for at in (0..dim).step_by(8) {
                    prefetch(values, start + at);
                }
            }
            Values::Sparse(_) => {}
        }
    }
}

/// Measures from one vector to others by direct differences.
pub(super) struct ExactDistance {
    anchor: Vec<f64>,
    offset: Vec<f64>,
    difference: Vec<f64>,
}

impl ExactDistance {
    pub fn new(dim: usize) -> Self {
        Self { anchor: vec![0.0; dim], offset: Vec::new(), difference: vec![0.0; dim] }
    }

    /// Chooses the vector from which to measure.
    pub fn start_at(&mut self, vectors: &Vectors<'_>, index: usize) -> &mut Self {
        vectorized(
            vectors.scaled.level,
            #[inline(always)]
            || vectors.load_anchor(index, &mut self.anchor),
        );
        self.offset.clear();
        self.offset.extend_from_slice(vectors.offset(index));
        self
    }

    /// This vector minus the starting one.
    #[inline(always)]
    pub fn difference(&mut self, vectors: &Vectors<'_>, index: usize) -> &[f64] {
        vectors.load(index, &self.anchor, &mut self.difference);
        add_times(&mut self.difference, &self.offset, -1.0);
        &self.difference
    }

    /// The squared Euclidean distance.
    pub fn squared(&mut self, vectors: &Vectors<'_>, index: usize) -> f64 {
        vectorized(
            vectors.scaled.level,
            #[inline(always)]
            || lane_sum(self.difference(vectors, index), |x| x * x),
        )
    }

    /// In the space's distance, up to a constant factor.
    pub fn distance(&mut self, vectors: &Vectors<'_>, index: usize) -> f64 {
        match vectors.scaled.distance {
            Distance::Manhattan => vectorized(
                vectors.scaled.level,
                #[inline(always)]
                || lane_sum(self.difference(vectors, index), f64::abs),
            ),
            Distance::Euclidean => self.squared(vectors, index).sqrt(),
            _ => self.squared(vectors, index),
        }
    }
}
