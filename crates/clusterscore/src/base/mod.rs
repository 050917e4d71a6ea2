//! What every layer uses: errors and notes, threads and progress, and a few small data structures.

pub(crate) mod advice;
pub(crate) mod assignment;
pub(crate) mod buckets;
pub(crate) mod choice;
pub(crate) mod error;
pub(crate) mod fixed;
pub mod job;
pub(crate) mod note;
pub(crate) mod origin;
pub mod parallel;
pub(crate) mod serial;
pub(crate) mod side;
pub(crate) mod union_find;
pub mod words;
