//! Files of labels.

pub mod dataset;
pub mod reader;
pub mod streaming;
