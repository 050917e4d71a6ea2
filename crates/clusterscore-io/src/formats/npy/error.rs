//! Why a NumPy file cannot be read.

use clusterscore::building::Cause;
use clusterscore::building::words::grouped;

#[derive(Debug, thiserror::Error)]
pub enum NpyError {
    #[error("{name} does not start as a NumPy array does. Save it with `numpy.save`.")]
    NotNpy { name: String },
    #[error("{name} is truncated: it ends within its header. Write or copy it again.")]
    TruncatedHeader { name: String },
    #[error("{name} is truncated: its header promises {values:e} values. Write or copy it again.")]
    ImpossibleSize { name: String, values: f64 },
    #[error(
        "{name} is truncated: its header promises {} values, and the data ends early. Write or copy it again.",
        grouped(values)
    )]
    TruncatedData { name: String, values: usize },
    #[error("{name} goes on after its array ends. Save one array in each file.")]
    TrailingData { name: String },
    #[error("{name} holds a structured array. Save the one field that you need.")]
    Structured { name: String },
    #[error("{name} has the type {dtype}, which cannot be read. Convert it to integers, float64 or strings.")]
    UnsupportedType { name: String, dtype: String },
    #[error("{name} holds text where numbers are needed.")]
    NotNumbers { name: String },
    #[error(
        "{name}: labels not one-dimensional: the shape is {shape}. Give one label for each item, as N or N x 1."
    )]
    NotAList { name: String, shape: String },
    #[error("{name} is a zip archive with no NumPy array in it. Unpack it.")]
    NoArrays { name: String },
    #[error("{name} holds no list of labels. Its arrays are {listing}.")]
    NoLists { name: String, listing: String },
}

impl Cause for NpyError {}
