//! JSON and JSON Lines.

pub mod document;
pub mod error;
pub mod lines;
pub mod records;
pub mod values;
