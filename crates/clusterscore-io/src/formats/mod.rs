//! The file formats, and Arrow arrays.

pub mod arrow;
pub mod json;
pub mod members;
pub mod npy;
pub mod parquet;
pub mod text;
pub mod workbook;
