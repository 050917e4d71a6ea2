//! Why points, distances or edges cannot be used.

use super::distance::Distance;
use crate::base::advice::{Advice, Setting};
use crate::base::error::Cause;
use crate::base::words::{counted, grouped};

#[derive(Debug, thiserror::Error)]
pub(super) enum GeometryError {
    #[error(
        "the sparse matrix is malformed. Each row needs a range of its entries, with column numbers below {dim}."
    )]
    MalformedSparse { dim: usize },
    #[error(
        "{} do not make whole rows of {}. Check the number of dimensions.",
        counted(values, "value"),
        grouped(dim)
    )]
    PartialRow { values: usize, dim: usize },
    #[error("there are more than 2^31 points, which is the limit.")]
    TooManyPoints,
    #[error("{place}: non-finite coordinate (NaN, infinite or missing). Remove the row or fill it in.")]
    NonFinite { place: String },
    #[error(
        "{place}: a coordinate of size {size:e} is over 1e140 times those of many other points, whose distances would \
         be lost beside it. If it stands for a missing value, remove the row or fill it in."
    )]
    SwampingCoordinate { place: String, size: f64 },
    #[error("{place}: zero vector under cosine, which has no direction.")]
    ZeroVector { place: String },

    #[error(
        "precomputed distances must be dense: a sparse matrix does not say how far its absent pairs are."
    )]
    SparseDistances,
    #[error(
        "{name}: matrix not square: it has {} of {}. Precomputed distances need one row and one column for each item.",
        counted(rows, "row"),
        counted(columns, "value")
    )]
    NotSquare { name: String, rows: usize, columns: usize },
    #[error(
        "{place}: non-zero diagonal ({value}). Give distances, not similarities; an item is at 0 from itself."
    )]
    NonZeroDiagonal { place: String, value: f64 },
    #[error("{place}: negative distance ({value}). Give distances, not similarities.")]
    NegativeDistance { place: String, value: f64 },
    #[error("{place}: a distance is above 1e290, which is the limit. Scale them down.")]
    HugeDistance { place: String },
    #[error("the block must hold dense rows of distances to all {} items.", grouped(items))]
    MalformedBlock { items: usize },

    #[error("{name} has fewer than two clusters, and every internal index but inertia compares clusters.")]
    TooFewClusters { name: String },
    #[error(
        "{name} has as many clusters as points ({}), and every internal index but inertia needs a cluster of two.",
        grouped(points)
    )]
    OnlySingletons { name: String, points: usize },

    #[error("a neighbour graph needs at least two points and one neighbour each.")]
    NoNeighbours,
    #[error("that is more than 2^32 edges, which is the limit. Ask for fewer neighbours.")]
    TooManyEdges,
    #[error("a neighbour graph needs dense features. Give the graph as edges.")]
    SparseNeighbours,
    #[error(
        "item {item} is out of range: the truth has {}, numbered from 0. Check that the edges count from 0 too, \
         and describe the same items.",
        counted(items, "item")
    )]
    ItemOutOfRange { item: f64, items: usize },
    #[error("the score is NaN or missing. Remove the edge or give it a number.")]
    MissingScore,
}

impl Cause for GeometryError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::ZeroVector { .. } => {
                vec![Advice::new("Remove the row or pass {}.", Setting::Distance.to(Distance::Euclidean))]
            }
            _ => Vec::new(),
        }
    }
}
