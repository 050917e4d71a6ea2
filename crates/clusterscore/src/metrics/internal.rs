//! Indices that need points, and no truth.

use super::formula::Formula;
use super::metric::{Better, Family, Metric, SIMILARITY};
use crate::evidence::{Distances, Moments};

const INTERNAL: Metric =
    Metric { family: Family::Internal, range: (0.0, f64::INFINITY), default: true, ..SIMILARITY };

fn calinski_harabasz(moments: &Moments<'_>) -> f64 {
    moments.between() / moments.within() * (moments.points() - moments.clusters())
        / (moments.clusters() - 1.0)
}

fn dunn(distances: &Distances<'_>) -> f64 {
    let extremes = distances.extremes();
    extremes.narrowest_gap / extremes.widest_cluster
}

fn inertia(moments: &Moments<'_>) -> f64 {
    // A sum of squares carries the unit twice.
    moments.unscaled(moments.unscaled(moments.within()))
}

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "silhouette",
        name: "Silhouette",
        meaning: "How much nearer the average point is to its own cluster than to the nearest other one.",
        formula: "mean of (b - a) / max(a, b), where a and b are a point's mean distances to its own and the nearest other cluster",
        misleads: "It favours round, well-parted clusters. Singletons and noise score 0, and values differ between distances.",
        source: "Rousseeuw 1987, Journal of Computational and Applied Mathematics 20",
        range: (-1.0, 1.0),
        compute: Formula::Silhouettes(|silhouettes| silhouettes.mean_over(silhouettes.points.scored)),
        ..INTERNAL
    },
    Metric {
        id: "silhouette_clustered",
        name: "Silhouette (clustered)",
        meaning: "The mean silhouette of the points that are in a cluster.",
        formula: "mean of (b - a) / max(a, b) over the points that are not noise",
        misleads: "Calling every hard point noise raises it. Read it beside the silhouette and the share of noise.",
        source: "Rousseeuw 1987, Journal of Computational and Applied Mathematics 20",
        range: (-1.0, 1.0),
        default: false,
        default_with_noise: true,
        compute: Formula::Silhouettes(|silhouettes| silhouettes.mean_over(silhouettes.points.clustered)),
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
        compute: Formula::Moments(calinski_harabasz),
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
        compute: Formula::Moments(|moments| moments.mean_worst_overlap()),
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
        compute: Formula::Distances(dunn),
        ..INTERNAL
    },
    Metric {
        id: "inertia",
        name: "Inertia",
        meaning: "The within-cluster sum of squares, which k-means minimises.",
        formula: "Σ |x - c|² over the points x, where c is the centroid of x's cluster",
        misleads: "Every split lowers it and singletons add nothing, so it cannot choose the number of clusters.",
        source: "MacQueen 1967, Berkeley Symposium on Mathematical Statistics and Probability 5",
        better: Better::Lower,
        default: false,
        compares_clusters: false,
        compute: Formula::Moments(inertia),
        ..INTERNAL
    },
];
