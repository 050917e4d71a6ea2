//! Each command's own arguments, and the library calls that it makes.

pub mod compare;
pub mod diarization;
pub mod eval;
pub mod explain;
pub mod internal;
mod labels;
pub mod metrics;
pub mod report;
pub mod sweep;
