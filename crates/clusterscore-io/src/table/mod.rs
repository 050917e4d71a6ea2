//! The one shape that every format is read into.

pub mod rows;
