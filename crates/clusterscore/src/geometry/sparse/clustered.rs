//! One labeling of sparse points.

use std::sync::OnceLock;

use super::centroids::Centroids;
use super::index::InvertedIndex;
use super::norm::Entry;
use crate::base::buckets::Buckets;
use crate::base::parallel;
use crate::geometry::distance::{Distance, Measure};
use crate::geometry::groups::Groups;
use crate::geometry::interface::Geometry;
use crate::geometry::moments::ClusterMoments;
use crate::geometry::points::SparseMatrix;
use crate::geometry::rows::{DistanceRows, map_rows};
use crate::geometry::scaled::ScaledPoints;
use crate::geometry::silhouette::{SilhouetteTerms, terms_from_rows};

pub(in crate::geometry) struct Sparse<'a> {
    groups: &'a Groups,
    distance: Distance,
    /// By position, scaled, with the columns in use numbered from 0.
    points: Buckets<Entry>,
    columns: usize,
    centroids: OnceLock<Centroids>,
}

impl<'a> Sparse<'a> {
    /// `matrix` holds the values of `scaled`.
    pub fn new(scaled: &ScaledPoints<'_>, matrix: &SparseMatrix, groups: &'a Groups) -> Self {
        let mut in_use = matrix.columns.clone();
        parallel::sort(&mut in_use);
        in_use.dedup();
        let mut points = Buckets::empty();
        for position in 0..groups.points() {
            let row = groups.row_at(position);
            points.push(matrix.range(row).map(|at| Entry {
                column: in_use.partition_point(|&column| column < matrix.columns[at]) as u32,
                value: scaled.coordinate(row, matrix.values[at]),
            }));
        }
        Self { groups, distance: scaled.distance, points, columns: in_use.len(), centroids: OnceLock::new() }
    }

    fn centroids(&self) -> &Centroids {
        self.centroids.get_or_init(|| Centroids::new(&self.points, self.columns, self.groups))
    }

    /// The mean squared distance to a cluster is that to its centroid, plus its variance.
    fn terms_from_centroids(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        let groups = self.groups;
        let centroids = self.centroids();
        let index = InvertedIndex::new(&self.points, &centroids.rows, self.columns, Measure::Squared);
        map_rows(&index, positions, |position, squares| {
            let mut terms = SilhouetteTerms::EMPTY;
            for (cluster, (square, spread)) in squares.iter().zip(centroids.spreads()).enumerate() {
                let sum = (square + spread.variance) * groups.size(cluster) as f64;
                terms.add_cluster(groups, position, cluster, sum);
            }
            terms
        })
    }
}

impl Geometry for Sparse<'_> {
    fn groups(&self) -> &Groups {
        self.groups
    }

    fn distances(&self) -> Box<dyn DistanceRows + '_> {
        let measure = Measure::proportional_to(self.distance);
        Box::new(InvertedIndex::new(&self.points, &self.points, self.columns, measure))
    }

    fn moments(&self) -> Option<&dyn ClusterMoments> {
        Some(self.centroids())
    }

    fn nearest_clusters(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        if self.distance.is_squared() {
            self.terms_from_centroids(positions)
        } else {
            terms_from_rows(self.distances().as_ref(), self.groups, positions)
        }
    }
}
