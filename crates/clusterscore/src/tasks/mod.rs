//! What users ask for: options in, a result out. The command and Python call these, and nothing below them.

pub(crate) mod compare;
pub(crate) mod diarization;
mod error;
pub(crate) mod evaluate;
pub(crate) mod evaluation;
pub(crate) mod explain;
pub(crate) mod gate;
pub(crate) mod internal;
pub(crate) mod intervals;
mod judged;
pub(crate) mod options;
pub(crate) mod report;
mod sampled;
pub(crate) mod summary;
pub(crate) mod sweep;
