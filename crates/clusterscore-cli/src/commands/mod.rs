//! Each command's own arguments, and the library calls that it makes.

pub mod diarization;
pub mod internal;
pub mod labels;
pub mod metrics;
pub mod sweep;
