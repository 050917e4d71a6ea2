//! Cutting text into chunks, records and cells. These are the hot loops of reading text.

pub mod cells;
pub mod chunks;
pub mod error;
pub mod file;
pub mod grid;
pub mod records;
pub mod respell;
