//! Workbooks of Excel and OpenDocument.

pub mod error;
pub mod sheets;
pub mod table;
