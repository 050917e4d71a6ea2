//! What every storage of points offers to the indices.

use super::extremes::Extremes;
use super::groups::Groups;
use super::moments::ClusterMoments;
use super::rows::DistanceRows;
use super::silhouette::{SilhouetteTerms, terms_from_rows};

/// One labeling of some points: their distances, the moments of their clusters, and searches for what is nearest.
///
/// All distances are the true ones times one constant, which is chosen so that nothing overflows.
pub(crate) trait Geometry {
    fn groups(&self) -> &Groups;

    /// The distances from any point to all points. Any index over pairs can be built on these.
    fn distances(&self) -> Box<dyn DistanceRows + '_>;

    /// `None` where the points have no coordinates.
    fn moments(&self) -> Option<&dyn ClusterMoments>;

    /// For the point at each of these rising positions, the other cluster at the least mean distance.
    fn nearest_clusters(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        terms_from_rows(self.distances().as_ref(), self.groups(), positions)
    }

    /// The nearest pair across clusters and the farthest within one. `None` where the storage has no quicker
    /// search than reading every row of distances.
    fn search_extremes(&self) -> Option<Extremes> {
        None
    }
}
