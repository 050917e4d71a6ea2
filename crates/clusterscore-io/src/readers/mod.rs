//! Turning files into what `clusterscore` scores.

pub mod edges;
pub mod labels;
pub mod points;
pub mod sweep;
pub mod turns;
