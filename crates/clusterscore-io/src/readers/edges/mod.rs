//! Files and arrays of scored edges.

pub mod arrays;
pub mod error;
pub mod file;
pub mod sparse;
pub mod tables;
