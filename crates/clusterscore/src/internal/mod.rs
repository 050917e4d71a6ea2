//! Scoring a clustering without truth, from the points themselves.
//!
//! ```
//! use clusterscore::internal::{Distance, InternalOptions, Points, Space};
//! use clusterscore::Clustering;
//!
//! let points = Points::from_f64(&[0.0, 1.0, 10.0, 11.0][..], 1)?;
//! let space = Space::new(&points, Distance::Euclidean)?;
//! let rating = space.rate(&Clustering::new("run", &[0, 0, 1, 1]), &InternalOptions::default())?;
//! assert_eq!(rating.scores["calinski_harabasz"], 200.0);
//! # Ok::<(), clusterscore::Error>(())
//! ```

mod dense;
mod given;
mod groups;
mod metrics;
mod points;
mod rating;
mod space;
mod sparse;
#[cfg(test)]
mod tests;

pub use dense::Neighbours;
pub use given::silhouettes_of_block;
pub(crate) use metrics::{METRICS, Shape};
pub use points::{Distance, Points};
pub use rating::{ClusterRating, InternalOptions, PointRating, Rating};
pub use space::Space;
