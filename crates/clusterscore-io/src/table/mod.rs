//! The one shape that every format is read into.

pub mod error;
pub mod memory;
pub mod rows;
pub mod schema;
