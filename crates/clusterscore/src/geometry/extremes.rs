//! The two distances that bound how well clusters are separated.

/// Two distances, in one unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extremes {
    /// The least between points of different clusters.
    pub narrowest_gap: f64,
    /// The greatest within a cluster.
    pub widest_cluster: f64,
}

impl Extremes {
    /// The extremes of no pairs.
    pub const EMPTY: Self = Self { narrowest_gap: f64::INFINITY, widest_cluster: 0.0 };

    /// The extremes over the pairs of both.
    pub fn merge(self, other: Self) -> Self {
        Self {
            narrowest_gap: self.narrowest_gap.min(other.narrowest_gap),
            widest_cluster: self.widest_cluster.max(other.widest_cluster),
        }
    }
}
