//! Parquet: one file, or a folder of parts.

pub mod folder;
pub mod table;
