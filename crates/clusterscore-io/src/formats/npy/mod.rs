//! NumPy's `.npy` and `.npz`. Nothing is ever unpickled.

pub mod array;
