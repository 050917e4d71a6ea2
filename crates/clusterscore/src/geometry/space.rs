//! Points under a distance, checked and ready for any number of labelings.

use fearless_simd::Level;

use super::dense::{Dense, Neighbours};
use super::error::GeometryError;
use super::groups::{Groups, SilhouetteTerms};
use super::points::Values;
use super::precomputed::Precomputed;
use super::simd::vectorized;
use super::sparse::Sparse;
use super::{Distance, Points};
use crate::base::error::{Error, Result};
use crate::base::parallel;

/// How the points lie around their centroids.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spread {
    /// The means of the distance to the centroid, and of its second and fourth powers.
    pub radius: f64,
    pub variance: f64,
    pub fourth_moment: f64,
}

impl Spread {
    pub fn add(&mut self, squared_distance: f64, share: f64) {
        self.radius += squared_distance.sqrt() * share;
        self.variance += squared_distance * share;
        self.fourth_moment += squared_distance * squared_distance * share;
    }
}

/// Davies and Bouldin's ratio. Centroids nearer than their own rounding error coincide.
pub(crate) fn overlap_ratio(radii: f64, gap: f64) -> f64 {
    if gap <= 4.0 * f64::EPSILON * radii { radii / 0.0 } else { radii / gap }
}

/// The worse of two ratios: infinity, then undefined, then the larger.
pub(crate) fn worse_ratio(first: f64, second: f64) -> f64 {
    let larger = first.max(second);
    if larger < f64::INFINITY && (first.is_nan() || second.is_nan()) { f64::NAN } else { larger }
}

/// What the indices ask of one labeling of the points, whatever their storage.
pub(crate) trait Geometry {
    /// The surroundings of the points at these rising positions.
    fn silhouette_terms(&self, positions: &[u32]) -> Vec<SilhouetteTerms>;

    /// The least distance between clusters, and the greatest within one.
    fn extremes(&self) -> [f64; 2];

    /// `None` where the points have no coordinates.
    fn moments(&self) -> Option<&dyn ClusterMoments>;
}

/// What follows from the clusters' centroids.
pub(crate) trait ClusterMoments {
    fn spreads(&self) -> &[Spread];

    /// The sum over the points of the squared distance from their centroid to the overall mean.
    fn between(&self) -> f64;

    /// For each cluster, its worst [`overlap_ratio`] with another.
    fn worst_overlaps(&self) -> Vec<f64>;
}

/// Points under a distance.
pub struct Space<'a> {
    pub(crate) points: &'a Points<'a>,
    pub(crate) distance: Distance,
    /// Coordinates are read times this power of two, so that no square overflows or underflows.
    pub(crate) scale: f64,
    /// Under cosine, each row's largest magnitude, and what then gives it the length `scale`. Dividing
    /// by the first makes parallel rows identical.
    pub(crate) units: Vec<[f64; 2]>,
    /// Whether single precision holds the points and their distances.
    pub(crate) single: bool,
    pub(crate) level: Level,
}

impl<'a> Space<'a> {
    /// Checks the points. An error names the first bad row.
    pub fn new(points: &'a Points<'a>, distance: Distance) -> Result<Self> {
        let level = Level::new();
        let mut space = Self { points, distance, scale: 1.0, units: Vec::new(), single: false, level };
        if distance == Distance::Precomputed {
            Precomputed::check(points)?;
            return Ok(space);
        }
        let piece = ((1 << 18) / points.dim.max(1)).max(16);
        let mut magnitudes = vec![0.0; points.rows()];
        parallel::fill(&mut magnitudes, piece, |start, magnitudes| {
            vectorized(
                level,
                #[inline(always)]
                || {
                    for (row, magnitude) in (start..).zip(magnitudes) {
                        *magnitude = points.magnitude(row);
                    }
                },
            );
        });
        if let Some(row) = magnitudes.iter().position(|magnitude| !magnitude.is_finite()) {
            return Err(points.refuse_non_finite(row));
        }
        let largest = magnitudes.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let spans_too_far =
            magnitudes.iter().any(|&magnitude| magnitude > 0.0 && magnitude < largest * 1e-18);
        // Double precision costs a small input nothing.
        let is_small = points.rows().saturating_pow(2).saturating_mul(points.dim) < 1 << 16;
        space.single = matches!(points.values, Values::Single(_)) && !spans_too_far && !is_small;
        space.scale = libm::scalbn(1.0, (48 - libm::ilogb(largest)).min(1000));
        if distance == Distance::Cosine {
            if let Some(row) = magnitudes.iter().position(|&magnitude| magnitude == 0.0) {
                return Err(GeometryError::ZeroVector { place: points.items.origin.place(row) }.into());
            }
            space.scale = libm::scalbn(1.0, 48);
            space.units = magnitudes.into_iter().map(|magnitude| [magnitude, 1.0]).collect();
            let lengths =
                parallel::map(parallel::pieces(0..points.rows(), piece), |rows| space.lengths(rows));
            space
                .units
                .iter_mut()
                .zip(lengths.concat())
                .for_each(|(unit, length)| unit[1] = space.scale / length);
        }
        Ok(space)
    }

    /// Whether `error` is the refusal of a zero vector under cosine.
    #[doc(hidden)]
    pub fn is_zero_vector_error(error: &Error) -> bool {
        matches!(error.cause(), Some(GeometryError::ZeroVector { .. }))
    }

    fn lengths(&self, rows: std::ops::Range<usize>) -> Vec<f64> {
        let Values::Sparse { starts, values, .. } = &self.points.values else {
            return self.dense_lengths(rows);
        };
        let length = |row: usize| {
            values[starts[row]..starts[row + 1]]
                .iter()
                .map(|&x| self.scaled(row, x).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        rows.map(length).collect()
    }

    /// A coordinate of `row` as all computation sees it.
    pub(crate) fn scaled(&self, row: usize, value: f64) -> f64 {
        self.units.get(row).map_or(value * self.scale, |[largest, factor]| value / largest * factor)
    }

    pub(crate) fn geometry<'b>(&'b self, groups: &'b Groups) -> Box<dyn Geometry + 'b> {
        match (&self.points.values, self.distance) {
            (_, Distance::Precomputed) => Box::new(Precomputed { points: self.points, first_row: 0, groups }),
            (Values::Sparse { starts, columns, values }, _) => {
                Box::new(Sparse::new(self, groups, starts, columns, values))
            }
            _ => Box::new(Dense::new(self, groups)),
        }
    }

    /// The exact `k` nearest neighbours of every point, itself excluded.
    pub fn neighbours(&self, k: usize) -> Result<Neighbours> {
        const MOST_EDGES: usize = 1 << 32;
        let rows = self.points.rows();
        if k == 0 || rows < 2 {
            return Err(GeometryError::NoNeighbours.into());
        }
        let k = k.min(rows - 1);
        if k * rows > MOST_EDGES {
            return Err(GeometryError::TooManyEdges.into());
        }
        match (&self.points.values, self.distance) {
            (Values::Sparse { .. }, _) => Err(GeometryError::SparseNeighbours.into()),
            (_, Distance::Precomputed) => Ok(super::precomputed::neighbours(self.points, k)),
            _ => Ok(super::dense::neighbours(self, k)),
        }
    }
}
