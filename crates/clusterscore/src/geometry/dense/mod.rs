//! Dense points. One tiled kernel gives every distance; the other files decide which are needed.

mod all_pairs;
mod bounds;
mod centroids;
mod extremes;
mod kernel;
mod neighbours;
mod pruned;
mod tiles;
mod vectors;

use std::sync::OnceLock;

pub use neighbours::Neighbours;
pub(super) use neighbours::neighbours;

use super::groups::{Groups, SilhouetteTerms};
use super::space::{ClusterMoments, Geometry};
use super::{Distance, Space};
use centroids::Centroids;
use pruned::Screen;
use vectors::Vectors;

pub(super) struct Dense<'a> {
    space: &'a Space<'a>,
    groups: &'a Groups,
    /// By position.
    points: Vectors<'a>,
    centroids: OnceLock<Centroids<'a>>,
}

impl<'a> Dense<'a> {
    pub fn new(space: &'a Space<'a>, groups: &'a Groups) -> Self {
        let points = Vectors { space, rows: &groups.members.values, offsets: &[] };
        Self { space, groups, points, centroids: OnceLock::new() }
    }

    fn centroids(&self) -> &Centroids<'a> {
        self.centroids.get_or_init(|| Centroids::new(self.points, self.groups))
    }

    /// Visits each pair once.
    pub fn by_all_pairs(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        let all = if self.space.single {
            all_pairs::silhouette_terms::<f32>(self)
        } else {
            all_pairs::silhouette_terms::<f64>(self)
        };
        positions.iter().map(|&position| all[position as usize]).collect()
    }

    /// Visits only the clusters that could be nearest; `None` if that would cost more than `budget` pairs.
    pub fn by_pruning(&self, positions: &[u32], budget: f64) -> Option<Vec<SilhouetteTerms>> {
        let screen = (self.space.distance != Distance::Manhattan).then(|| Screen::new(self));
        pruned::silhouette_terms(self, screen.as_ref(), positions, budget)
    }
}

impl Geometry for Dense<'_> {
    fn silhouette_terms(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        let all_pairs = (self.groups.points() as f64).powi(2) / 2.0;
        let budget = if self.space.distance.is_squared() { f64::INFINITY } else { all_pairs };
        let tiny = budget * (self.space.points.dim as f64) < 1e6;
        (!tiny)
            .then(|| self.by_pruning(positions, budget))
            .flatten()
            .unwrap_or_else(|| self.by_all_pairs(positions))
    }

    fn extremes(&self) -> [f64; 2] {
        if self.space.single { extremes::find::<f32>(self) } else { extremes::find::<f64>(self) }
    }

    fn moments(&self) -> Option<&dyn ClusterMoments> {
        Some(self.centroids())
    }
}
