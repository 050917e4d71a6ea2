//! JSON and JSON Lines.

pub mod document;
pub mod lines;
