//! Indices that need points, and no truth.

use crate::metrics::catalogue::{Basis, Better, Family, Metric, SIMILARITY};

/// What the internal indices read. Lengths are in any one unit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shape {
    pub clusters: f64,
    pub mean_silhouette: f64,
    /// Sums over the points of squared distances: to their centroid, and from that to the overall mean.
    pub within: f64,
    pub between: f64,
    /// The mean over clusters of the worst (radius + other radius) / distance of centroids.
    pub mean_worst_ratio: f64,
    pub narrowest_gap: f64,
    pub widest_cluster: f64,
}

const INTERNAL: Metric =
    Metric { family: Family::Internal, range: (0.0, f64::INFINITY), default: true, ..SIMILARITY };

pub(crate) const METRICS: &[Metric] = &[
    Metric {
        id: "silhouette",
        name: "Silhouette",
        meaning: "How much nearer the average point is to its own cluster than to the nearest other one.",
        formula: "mean of (b - a) / max(a, b), where a and b are a point's mean distances to its own and the nearest other cluster",
        misleads: "It favours round, well-parted clusters. Singletons score 0, and values differ between distances.",
        source: "Rousseeuw 1987, Journal of Computational and Applied Mathematics 20",
        range: (-1.0, 1.0),
        basis: Basis::Silhouette,
        compute: |s, _| s.shape.mean_silhouette,
        ..INTERNAL
    },
    Metric {
        id: "calinski_harabasz",
        name: "Calinski-Harabasz",
        meaning: "The variance between clusters over the variance within them.",
        formula: "(between-cluster sum of squares / (k - 1)) / (within-cluster sum of squares / (n - k))",
        misleads: "It rewards shattering into near-duplicates and singletons, and suits face embeddings badly.",
        source: "Caliński and Harabasz 1974, Communications in Statistics 3",
        undefined: "all points coincide",
        basis: Basis::Dispersion,
        compute: |s, _| {
            s.shape.between / s.shape.within * (s.items - s.shape.clusters) / (s.shape.clusters - 1.0)
        },
        ..INTERNAL
    },
    Metric {
        id: "davies_bouldin",
        name: "Davies-Bouldin",
        meaning: "How much the average cluster overlaps the one most like it.",
        formula: "mean over i of max over j of (r_i + r_j) / |c_i - c_j|, with centroids c and mean radii r",
        misleads: "Singletons have no radius, so it rewards shattering, and suits face embeddings badly.",
        source: "Davies and Bouldin 1979, IEEE Transactions on Pattern Analysis and Machine Intelligence 1",
        undefined: "two clusters with no spread lie at the same point",
        better: Better::Lower,
        basis: Basis::Separation,
        compute: |s, _| s.shape.mean_worst_ratio,
        ..INTERNAL
    },
    Metric {
        id: "dunn",
        name: "Dunn",
        meaning: "The narrowest gap between clusters over the widest cluster.",
        formula: "least distance between points of different clusters / greatest distance within a cluster",
        misleads: "It rests on two pairs of points, so one outlier decides it.",
        source: "Dunn 1974, Journal of Cybernetics 4",
        undefined: "no cluster has any width, and two of them touch",
        default: false,
        basis: Basis::Extremes,
        compute: |s, _| s.shape.narrowest_gap / s.shape.widest_cluster,
        ..INTERNAL
    },
];
