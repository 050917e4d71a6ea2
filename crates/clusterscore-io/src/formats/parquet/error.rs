//! Why a Parquet table cannot be read.

use std::io;
use std::path::{Path, PathBuf};

use clusterscore::ErrorKind;
use clusterscore::building::Cause;
use clusterscore::building::words::printable;

use crate::base::error::kind_of;

#[derive(Debug, thiserror::Error)]
pub enum ParquetError {
    #[error("cannot open {name}: {error}. Restore the part, or write the table again.")]
    CannotOpenPart { name: String, path: PathBuf, error: io::Error },
    #[error("{folder}: the part {} is missing. Restore it, or write the table again.", printable(part))]
    MissingPart { folder: String, part: String, path: PathBuf },
    #[error(
        "{folder} is a folder with no Parquet parts in it. Give a file, or a folder of `.parquet` files."
    )]
    NoParts { folder: String },
    #[error("{folder} is more than {limit} folders deep, which is the limit.")]
    TooDeep { folder: String, limit: usize },
    #[error("{folder} is still being written: it holds _temporary. Wait for the job, or run it again.")]
    Unfinished { folder: String },
    #[error("no items to score: {name} has no columns.")]
    NoColumns { name: String },
    #[error(
        "{part} has a different schema ({found}) from the first part ({expected}). Write all parts alike."
    )]
    SchemasDiffer { part: String, found: String, expected: String },
    #[error("{part} is partitioned by other keys than {first}. Give a folder that holds one table.")]
    PartitionsDiffer { part: String, first: String },
    #[error(
        "{folder} is {format}, whose files also hold deleted and replaced rows. Read it through its engine, and save \
         that as plain Parquet: `{export}`."
    )]
    NeedsEngine { folder: String, format: &'static str, export: &'static str },
    #[error(
        "{name}: column {column} holds Spark's vectors, which cannot be read. Convert it to arrays with \
         `pyspark.ml.functions.vector_to_array`, and write the table again."
    )]
    SparkVectors { name: String, column: String },
}

impl Cause for ParquetError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::CannotOpenPart { error, .. } => kind_of(error),
            Self::MissingPart { .. } => ErrorKind::NotFound,
            _ => ErrorKind::Invalid,
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::CannotOpenPart { path, .. } | Self::MissingPart { path, .. } => Some(path),
            _ => None,
        }
    }
}
