//! Parquet: one file, or a folder of parts.

pub mod error;
pub mod folder;
pub mod guard;
pub mod part;
pub mod table;
