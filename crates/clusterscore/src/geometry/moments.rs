//! What follows from the centroids of the clusters.

/// How the points lie around their centroids, and the centroids among themselves. Lengths are Euclidean.
pub(crate) trait ClusterMoments {
    /// One for each cluster.
    fn spreads(&self) -> &[Spread];

    /// The sum over the points of the squared distance from their centroid to the overall mean.
    fn between(&self) -> f64;

    /// For each cluster, its worst [`overlap_ratio`] with another.
    fn worst_overlaps(&self) -> Vec<f64>;
}

/// The moments of the distance from a cluster's points to its centroid.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spread {
    /// The mean distance.
    pub radius: f64,
    /// The mean of its square.
    pub variance: f64,
    /// The mean of its fourth power.
    pub fourth_moment: f64,
}

impl Spread {
    /// Adds a point that is this `share` of its cluster.
    pub fn add(&mut self, squared_distance: f64, share: f64) {
        self.radius += squared_distance.sqrt() * share;
        self.variance += squared_distance * share;
        self.fourth_moment += squared_distance * squared_distance * share;
    }

    /// Adds other points of the same cluster.
    pub fn merge(&mut self, other: Self) {
        self.radius += other.radius;
        self.variance += other.variance;
        self.fourth_moment += other.fourth_moment;
    }
}

/// Davies and Bouldin's ratio: the sum of two clusters' radii over the gap between their centroids.
pub(super) fn overlap_ratio(radii: f64, gap: f64) -> f64 {
    // Centroids that are nearer than their own rounding error count as the same point.
    let coincide = gap <= 4.0 * f64::EPSILON * radii;
    if coincide { radii / 0.0 } else { radii / gap }
}

/// The worse of two ratios: infinity, then undefined, then the larger.
pub(crate) fn worse_ratio(first: f64, second: f64) -> f64 {
    let larger = first.max(second);
    if larger < f64::INFINITY && (first.is_nan() || second.is_nan()) { f64::NAN } else { larger }
}
