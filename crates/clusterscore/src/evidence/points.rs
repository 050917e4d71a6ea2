//! What the internal indices read of one labeling of some points.

use std::cell::OnceCell;

use crate::base::fixed::Fixed;
use crate::geometry::{
    ClusterMoments, DistanceRow, Extremes, Geometry, Groups, SilhouetteTerms, map_distance_rows, worse_ratio,
};

/// One labeling of the points. Nothing is measured until a formula asks for it.
pub(crate) struct PointEvidence<'a> {
    pub groups: &'a Groups,
    geometry: &'a dyn Geometry,
    /// The positions whose silhouettes count, in order: all, or a sample.
    positions: Vec<u32>,
    /// The geometry measures lengths in the points' own unit times this.
    scale: f64,
    points: PointCounts,
    silhouettes: OnceCell<Silhouettes>,
}

impl<'a> PointEvidence<'a> {
    pub fn new(geometry: &'a dyn Geometry, positions: Vec<u32>, scale: f64, points: PointCounts) -> Self {
        Self { groups: geometry.groups(), geometry, positions, scale, points, silhouettes: OnceCell::new() }
    }

    pub fn silhouettes(&self) -> &Silhouettes {
        self.silhouettes.get_or_init(|| {
            let measured = self
                .positions
                .partition_point(|&position| (position as usize) < self.groups.non_singleton_points());
            let terms = self.geometry.nearest_clusters(&self.positions[..measured]);
            let mut silhouettes =
                Silhouettes { positions: self.positions.clone(), terms, mean: 0.0, points: self.points };
            silhouettes.mean = Fixed::mean(silhouettes.values());
            silhouettes
        })
    }

    /// The silhouettes, if a formula has asked for them.
    pub fn measured_silhouettes(&self) -> Option<&Silhouettes> {
        self.silhouettes.get()
    }

    pub fn distances(&self) -> Distances<'_> {
        Distances { geometry: self.geometry }
    }

    /// `None` where the points have no coordinates.
    pub fn moments(&self) -> Option<Moments<'_>> {
        Some(Moments { groups: self.groups, moments: self.geometry.moments()?, scale: self.scale })
    }
}

/// The numbers of points that a mean can be over.
#[derive(Clone, Copy)]
pub(crate) struct PointCounts {
    /// Those in the geometry.
    pub measured: usize,
    /// Those, and any noise that scores 0 without being measured.
    pub scored: usize,
    /// Those that are not noise.
    pub clustered: usize,
}

/// The silhouettes of all the points, or of a sample.
pub(crate) struct Silhouettes {
    /// In order, so the singletons come last.
    pub positions: Vec<u32>,
    /// For each position but those of singletons.
    pub terms: Vec<SilhouetteTerms>,
    /// Of the positions.
    pub mean: f64,
    pub points: PointCounts,
}

impl Silhouettes {
    /// The value at each position. A singleton's is 0.
    pub fn values(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..self.positions.len()).map(|index| self.terms.get(index).map_or(0.0, SilhouetteTerms::silhouette))
    }

    /// The mean over more or fewer `points` than were measured. Those that make the difference score 0.
    pub fn mean_over(&self, points: usize) -> f64 {
        self.mean * (self.points.measured as f64 / points as f64)
    }
}

/// The distances between points, which need no coordinates.
pub(crate) struct Distances<'a> {
    geometry: &'a dyn Geometry,
}

impl Distances<'_> {
    /// Maps each point's distances to all points through `read`, on all threads. The results are by position.
    ///
    /// The distances are the true ones times a constant, so only their order and their ratios mean anything.
    pub fn map_rows<R: Send>(&self, read: impl Fn(DistanceRow<'_>) -> R + Sync) -> Vec<R> {
        let groups = self.geometry.groups();
        let positions: Vec<u32> = (0..groups.points() as u32).collect();
        map_distance_rows(self.geometry.distances().as_ref(), groups, &positions, read)
    }

    pub fn extremes(&self) -> Extremes {
        if let Some(extremes) = self.geometry.search_extremes() {
            return extremes;
        }
        let of_each_point = self.map_rows(|row| Extremes {
            narrowest_gap: row.to_other_clusters().fold(f64::INFINITY, f64::min),
            widest_cluster: row.to_cluster(row.own_cluster()).iter().copied().fold(0.0, f64::max),
        });
        of_each_point.into_iter().fold(Extremes::EMPTY, Extremes::merge)
    }
}

/// How the points lie around their centroids. Lengths are in a unit in which no square overflows.
pub(crate) struct Moments<'a> {
    groups: &'a Groups,
    moments: &'a dyn ClusterMoments,
    scale: f64,
}

impl Moments<'_> {
    pub fn points(&self) -> f64 {
        self.groups.points() as f64
    }

    pub fn clusters(&self) -> f64 {
        self.groups.clusters() as f64
    }

    /// A length in the points' own unit. A squared length needs this twice.
    pub fn unscaled(&self, length: f64) -> f64 {
        length / self.scale
    }

    /// The mean distance from a cluster's points to its centroid.
    pub fn radius(&self, cluster: usize) -> f64 {
        self.moments.spreads()[cluster].radius
    }

    /// The sum over the points of the squared distance to their centroid.
    pub fn within(&self) -> f64 {
        let spreads = self.moments.spreads().iter().enumerate();
        spreads.map(|(cluster, spread)| spread.variance * self.groups.size(cluster) as f64).sum()
    }

    /// The sum over the points of the squared distance from their centroid to the overall mean.
    pub fn between(&self) -> f64 {
        self.moments.between()
    }

    /// The mean over the clusters of the greatest (radius + other radius) / distance between the centroids.
    pub fn mean_worst_overlap(&self) -> f64 {
        let ratios = self.moments.worst_overlaps();
        let worst = ratios.iter().copied().fold(0.0, worse_ratio);
        if worst.is_finite() { ratios.iter().sum::<f64>() / self.clusters() } else { worst }
    }
}
