//! Files and arrays of scored edges.

pub mod arrays;
pub mod file;
