//! Parquet: one file, or a folder of parts.

pub mod error;
pub mod folder;
pub mod lakehouse;
pub mod numbering;
pub mod part;
pub mod partitions;
pub mod table;
