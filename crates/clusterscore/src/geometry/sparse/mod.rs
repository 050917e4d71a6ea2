//! Sparse points, through an inverted index. Nothing is made dense.

mod centroids;
mod clustered;
mod index;
mod norm;

pub(super) use clustered::Sparse;
