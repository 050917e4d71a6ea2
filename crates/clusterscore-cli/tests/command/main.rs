//! The binary, end to end, on files small enough to score by hand.

mod diarization;
mod files;
mod labels;
mod points;
mod support;
mod usage;
