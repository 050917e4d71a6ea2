//! What users ask for: options in, a result out.

pub(crate) mod compare;
pub mod diarization;
pub(crate) mod evaluate;
pub(crate) mod explain;
pub(crate) mod internal;
pub(crate) mod intervals;
pub(crate) mod summary;
pub mod sweep;
