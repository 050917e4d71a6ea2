//! Files of labels.

pub mod dataset;
pub mod error;
pub mod files;
pub mod pairs;
pub mod reader;
pub mod repeats;
pub mod streaming;
pub mod tables;
