//! Points and the distances between them.

mod dense;
mod distance;
mod edges;
mod error;
pub(crate) mod groups;
mod points;
mod precomputed;
mod simd;
pub(crate) mod space;
mod sparse;
#[cfg(test)]
mod tests;

pub use dense::Neighbours;
pub use distance::Distance;
pub use edges::{Edge, Edges, Scoring};
pub use points::Points;
pub use precomputed::silhouettes_of_block;
pub use space::Space;
