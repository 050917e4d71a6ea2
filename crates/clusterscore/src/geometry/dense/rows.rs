//! Whole rows of distances between dense points.

use super::kernel::ROWS;
use super::tiles::{Panel, Tiles};
use super::vectors::Vectors;
use crate::base::parallel;
use crate::geometry::distance::Measure;
use crate::geometry::rows::DistanceRows;
use crate::geometry::simd::Real;

/// Holds a packed copy of all the points, in the precision `T`.
pub(super) struct DenseRows<'a, T> {
    tiles: Tiles<'a, T>,
    panels: Vec<Panel<T>>,
    points: usize,
}

impl<'a, T: Real> DenseRows<'a, T> {
    pub fn new(points: Vectors<'a>) -> Self {
        let tiles = Tiles::new(points, points, Measure::proportional_to(points.scaled.distance));
        let ranges = parallel::pieces(0..points.len(), tiles.width());
        let panels = parallel::map(ranges, |range| tiles.panel(range));
        Self { tiles, panels, points: points.len() }
    }
}

impl<T: Real> DistanceRows for DenseRows<'_, T> {
    fn width(&self) -> usize {
        self.points
    }

    fn tile_height(&self) -> usize {
        4 * ROWS
    }

    fn fill(&self, positions: &[u32], out: &mut [f64]) {
        let mut block = self.tiles.block();
        for panel in &self.panels {
            self.tiles.scan(&mut block, positions.iter().copied(), panel, &mut |row, distances| {
                let out = &mut out[row * self.points..][panel.range.clone()];
                for (out, &distance) in out.iter_mut().zip(distances) {
                    *out = distance.into();
                }
            });
        }
    }
}
