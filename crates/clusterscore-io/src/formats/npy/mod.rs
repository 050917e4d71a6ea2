//! NumPy's `.npy` and `.npz`. Nothing is ever unpickled.

pub mod archive;
pub mod array;
pub mod error;
pub mod header;
pub mod values;
