//! Files of points.

pub mod arrays;
pub mod error;
pub mod file;
pub mod loaded;
pub mod tables;
