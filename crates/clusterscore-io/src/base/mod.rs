//! What every reader starts from: the options, the bytes of a path, and the record of how it was read.

pub mod error;
pub mod foreign;
pub mod guard;
pub mod input;
pub mod options;
pub mod source;
