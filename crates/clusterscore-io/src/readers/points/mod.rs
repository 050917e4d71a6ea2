//! Files of points.

pub mod file;
