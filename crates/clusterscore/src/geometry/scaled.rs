//! Coordinates as all computation sees them: checked, and scaled so that no square overflows or underflows.

use std::ops::Range;

use fearless_simd::Level;

use super::distance::Distance;
use super::error::GeometryError;
use super::points::{Points, Values};
use super::simd::{lane_sum, vectorized};
use crate::base::error::Result;
use crate::base::parallel;

/// The largest coordinate is scaled to about two to this power, which leaves room for its square in an `f32`.
const TARGET_EXPONENT: i32 = 48;

/// Points under a distance.
pub(super) struct ScaledPoints<'a> {
    pub points: &'a Points<'a>,
    pub distance: Distance,
    /// Coordinates are read times this power of two. Under cosine, it is the length of every row.
    pub scale: f64,
    /// One for each row under cosine; otherwise empty.
    normalizers: Vec<Normalizer>,
    /// Whether `f32` can hold the points and their distances.
    pub single_precision: bool,
    /// The instruction set to use.
    pub level: Level,
}

/// Brings a row to a fixed length, in two steps: dividing by `largest` first makes parallel rows identical.
#[derive(Clone, Copy)]
struct Normalizer {
    /// The row's largest magnitude.
    largest: f64,
    factor: f64,
}

impl Normalizer {
    #[inline(always)]
    fn apply(self, value: f64) -> f64 {
        value / self.largest * self.factor
    }
}

impl<'a> ScaledPoints<'a> {
    /// The points as they are, unchecked.
    pub fn unscaled(points: &'a Points<'a>, distance: Distance) -> Self {
        Self {
            points,
            distance,
            scale: 1.0,
            normalizers: Vec::new(),
            single_precision: false,
            level: Level::new(),
        }
    }

    /// Checks the coordinates and chooses their scale. An error names the first bad row.
    pub fn new(points: &'a Points<'a>, distance: Distance) -> Result<Self> {
        let mut scaled = Self::unscaled(points, distance);
        let magnitudes = scaled.magnitudes();
        if let Some(row) = magnitudes.iter().position(|magnitude| !magnitude.is_finite()) {
            return Err(GeometryError::NonFinite { place: points.place(row) }.into());
        }

        let largest = magnitudes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let spans_too_far =
            magnitudes.iter().any(|&magnitude| magnitude > 0.0 && magnitude < largest * 1e-18);
        // Double precision costs a small input nothing.
        let is_small = points.rows().saturating_pow(2).saturating_mul(points.dim) < 1 << 16;
        scaled.single_precision = matches!(points.values, Values::Single(_)) && !spans_too_far && !is_small;

        if distance == Distance::Cosine {
            scaled.normalize(magnitudes)?;
        } else {
            refuse_swamping(points, &magnitudes, largest)?;
            // The limit keeps the scale itself finite.
            scaled.scale = libm::scalbn(1.0, (TARGET_EXPONENT - libm::ilogb(largest)).min(1000));
        }
        Ok(scaled)
    }

    pub fn is_normalized(&self) -> bool {
        !self.normalizers.is_empty()
    }

    /// Scales one coordinate of `row`.
    pub fn coordinate(&self, row: usize, value: f64) -> f64 {
        match self.normalizers.get(row) {
            Some(normalizer) => normalizer.apply(value),
            None => value * self.scale,
        }
    }

    /// Writes a dense row, scaled.
    #[inline(always)]
    pub fn load(&self, row: usize, out: &mut [f64]) {
        let scale = self.scale;
        match self.normalizers.get(row) {
            Some(&normalizer) => self.points.read(
                row,
                out,
                #[inline(always)]
                |x| normalizer.apply(x),
            ),
            None => self.points.read(
                row,
                out,
                #[inline(always)]
                |x| x * scale,
            ),
        }
    }

    fn rows_per_task(&self) -> usize {
        ((1 << 18) / self.points.dim.max(1)).max(16)
    }

    /// The largest magnitude in each row.
    fn magnitudes(&self) -> Vec<f64> {
        let points = self.points;
        let mut magnitudes = vec![0.0; points.rows()];
        parallel::fill(&mut magnitudes, self.rows_per_task(), |start, magnitudes| {
            vectorized(
                self.level,
                #[inline(always)]
                || {
                    for (row, magnitude) in (start..).zip(magnitudes) {
                        *magnitude = points.magnitude(row);
                    }
                },
            );
        });
        magnitudes
    }

    /// Gives all rows one length, so that the cosine distance is a multiple of the squared Euclidean one.
    fn normalize(&mut self, magnitudes: Vec<f64>) -> Result<()> {
        if let Some(row) = magnitudes.iter().position(|&magnitude| magnitude == 0.0) {
            return Err(GeometryError::ZeroVector { place: self.points.place(row) }.into());
        }
        self.scale = libm::scalbn(1.0, TARGET_EXPONENT);
        self.normalizers =
            magnitudes.into_iter().map(|largest| Normalizer { largest, factor: 1.0 }).collect();
        let tasks = parallel::pieces(0..self.points.rows(), self.rows_per_task());
        let lengths = parallel::map(tasks, |rows| self.lengths(rows)).concat();
        for (normalizer, length) in self.normalizers.iter_mut().zip(lengths) {
            normalizer.factor = self.scale / length;
        }
        Ok(())
    }

    /// The Euclidean lengths of these rows, as they are now scaled.
    fn lengths(&self, rows: Range<usize>) -> Vec<f64> {
        let mut lengths = Vec::with_capacity(rows.len());
        if let Values::Sparse(matrix) = &self.points.values {
            for row in rows {
                let values = &matrix.values[matrix.range(row)];
                let squared: f64 = values.iter().map(|&x| self.coordinate(row, x).powi(2)).sum();
                lengths.push(squared.sqrt());
            }
            return lengths;
        }
        let mut values = vec![0.0; self.points.dim];
        vectorized(
            self.level,
            #[inline(always)]
            || {
                for row in rows {
                    self.load(row, &mut values);
                    lengths.push(lane_sum(&values, |x| x * x).sqrt());
                }
            },
        );
        lengths
    }
}

/// One scale serves all the points, so beside a vast coordinate the squared distances between ordinary ones are 0.
fn refuse_swamping(points: &Points<'_>, magnitudes: &[f64], largest: f64) -> Result<()> {
    let swamped =
        magnitudes.iter().filter(|&&magnitude| magnitude > 0.0 && magnitude < largest * 1e-140).count();
    // A few rows that are as good as at the origin do no harm.
    let are_many = swamped > 1 && 10 * swamped >= magnitudes.len();
    match magnitudes.iter().position(|&magnitude| magnitude == largest) {
        Some(row) if are_many => {
            Err(GeometryError::SwampingCoordinate { place: points.place(row), size: largest }.into())
        }
        _ => Ok(()),
    }
}
