//! Points and the distances between them.
//!
//! A [`Space`] holds checked [`Points`] under a [`Distance`]. With one labeling of them ([`Groups`]) it gives a
//! [`Geometry`], which dense, sparse and precomputed points each implement.

mod dense;
mod distance;
mod edges;
mod error;
mod extremes;
mod groups;
mod interface;
mod moments;
mod points;
mod precomputed;
mod rows;
#[cfg(test)]
mod sample;
mod scaled;
mod silhouette;
mod simd;
mod space;
mod sparse;
#[cfg(test)]
mod tests;

pub use distance::Distance;
pub use edges::{Edge, Edges, Neighbours, Scoring};
pub(crate) use extremes::Extremes;
pub(crate) use groups::Groups;
pub(crate) use interface::Geometry;
pub(crate) use moments::{ClusterMoments, worse_ratio};
pub use points::Points;
pub use precomputed::silhouettes_of_block;
pub(crate) use rows::{DistanceRow, map_distance_rows};
pub(crate) use silhouette::SilhouetteTerms;
pub use space::Space;
