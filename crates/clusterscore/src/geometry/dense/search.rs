//! Chooses the search and the precision that answer each question about dense points.

use super::clustered::Dense;
use super::rows::DenseRows;
use super::screen::Screen;
use super::{all_pairs, extremes, pruned};
use crate::geometry::distance::Distance;
use crate::geometry::extremes::Extremes;
use crate::geometry::groups::Groups;
use crate::geometry::interface::Geometry;
use crate::geometry::moments::ClusterMoments;
use crate::geometry::rows::DistanceRows;
use crate::geometry::silhouette::SilhouetteTerms;

/// Below this many multiplications, visiting all pairs is quicker than preparing to prune.
const WORTH_PRUNING: f64 = 1e6;

impl Dense<'_> {
    /// Visits each pair once.
    pub fn by_all_pairs(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        let all = if self.scaled.single_precision {
            all_pairs::silhouette_terms::<f32>(self)
        } else {
            all_pairs::silhouette_terms::<f64>(self)
        };
        positions.iter().map(|&position| all[position as usize]).collect()
    }

    /// Visits only the clusters that could be nearest; `None` if that would cost more than `budget` pairs.
    pub fn by_pruning(&self, positions: &[u32], budget: f64) -> Option<Vec<SilhouetteTerms>> {
        // The screen's bounds are Euclidean.
        let screen = if self.scaled.distance == Distance::Manhattan { None } else { Some(Screen::new(self)) };
        pruned::silhouette_terms(self, screen.as_ref(), positions, budget)
    }
}

impl Geometry for Dense<'_> {
    fn groups(&self) -> &Groups {
        self.groups
    }

    fn distances(&self) -> Box<dyn DistanceRows + '_> {
        if self.scaled.single_precision {
            Box::new(DenseRows::<f32>::new(self.points))
        } else {
            Box::new(DenseRows::<f64>::new(self.points))
        }
    }

    fn moments(&self) -> Option<&dyn ClusterMoments> {
        Some(self.centroids())
    }

    fn nearest_clusters(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        let pairs = (self.groups.points() as f64).powi(2) / 2.0;
        // The means of a squared distance follow from the centroids, so it never needs all pairs.
        let budget = if self.scaled.distance.is_squared() { f64::INFINITY } else { pairs };
        if budget * self.points.dim() as f64 >= WORTH_PRUNING
            && let Some(terms) = self.by_pruning(positions, budget)
        {
            return terms;
        }
        self.by_all_pairs(positions)
    }

    fn search_extremes(&self) -> Option<Extremes> {
        if self.scaled.single_precision {
            Some(extremes::find::<f32>(self))
        } else {
            Some(extremes::find::<f64>(self))
        }
    }
}
