//! Files of labels.

pub mod dataset;
pub mod error;
pub mod reader;
pub mod streaming;
