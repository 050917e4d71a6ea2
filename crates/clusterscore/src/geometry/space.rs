//! Points under a distance, checked and ready for any number of labelings.

use super::dense::{self, Dense};
use super::distance::Distance;
use super::edges::{Neighbours, Scoring};
use super::error::GeometryError;
use super::groups::Groups;
use super::interface::Geometry;
use super::points::{Points, Values};
use super::precomputed::{self, Precomputed};
use super::scaled::ScaledPoints;
use super::sparse::Sparse;
use crate::base::error::{Error, Result};

/// Points under a distance.
pub struct Space<'a> {
    pub(crate) points: &'a Points<'a>,
    scaled: ScaledPoints<'a>,
}

impl<'a> Space<'a> {
    /// Checks the points. An error names the first bad row.
    pub fn new(points: &'a Points<'a>, distance: Distance) -> Result<Self> {
        if distance == Distance::Precomputed {
            precomputed::check_matrix(points)?;
            return Ok(Self { points, scaled: ScaledPoints::unscaled(points, distance) });
        }
        Ok(Self { points, scaled: ScaledPoints::new(points, distance)? })
    }

    /// Whether `error` is the refusal of a zero vector under cosine.
    #[doc(hidden)]
    pub fn is_zero_vector_error(error: &Error) -> bool {
        matches!(error.cause(), Some(GeometryError::ZeroVector { .. }))
    }

    pub(crate) fn distance(&self) -> Distance {
        self.scaled.distance
    }

    /// A geometry measures lengths in the points' own unit times this.
    pub(crate) fn scale(&self) -> f64 {
        self.scaled.scale
    }

    pub(crate) fn geometry<'b>(&'b self, groups: &'b Groups) -> Box<dyn Geometry + 'b> {
        if self.distance() == Distance::Precomputed {
            return Box::new(Precomputed::new(self.points, groups));
        }
        match &self.points.values {
            Values::Sparse(matrix) => Box::new(Sparse::new(&self.scaled, matrix, groups)),
            Values::Single(_) | Values::Double(_) => Box::new(Dense::new(&self.scaled, groups)),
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
        if self.points.is_sparse() {
            return Err(GeometryError::SparseNeighbours.into());
        }
        let edges = match self.distance() {
            Distance::Precomputed => precomputed::neighbours(self.points, k),
            _ => dense::neighbours(&self.scaled, k),
        };
        let scoring = match self.distance() {
            Distance::Cosine => Scoring::Similarity,
            _ => Scoring::Distance,
        };
        Ok(Neighbours { edges, scoring })
    }
}
