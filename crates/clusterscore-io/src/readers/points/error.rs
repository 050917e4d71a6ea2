//! Why a file of points cannot be read.

use clusterscore::building::Cause;
use clusterscore::building::words::{counted, grouped, quoted};
use clusterscore::wording::{Advice, Setting};

#[derive(Debug, thiserror::Error)]
pub enum PointsError {
    #[error("{name} has rows of {}, and not of {}.", grouped(found), grouped(asked))]
    OtherWidth { name: String, found: usize, asked: usize },
    #[error("{name} {}.", misfit(*bytes, Some(*asked), *items))]
    RawOtherWidth { name: String, bytes: usize, items: usize, asked: usize, fitting: usize },
    #[error(
        "{name} {}. Check that the labels belong to these features, and that those are float32.",
        misfit(*bytes, *asked, *items)
    )]
    RawSize { name: String, bytes: usize, items: usize, asked: Option<usize> },
    #[error("{name} has the shape {shape}. Give one row of coordinates for each item.")]
    Shape { name: String, shape: String },
    #[error("{name} holds a sparse matrix that is not in CSR form. Save `matrix.tocsr()`.")]
    NotCsr { name: String },
    #[error(
        "the sparse matrix has the column number {column}, and those must be from 0 to 2^32 - 1. Renumber the \
         columns that are in use."
    )]
    SparseColumn { column: f64 },
    #[error("{name} has no column of coordinates. {listing}")]
    NoCoordinates { name: String, listing: String },
    #[error("{place}: {} in column {column} is not a number. Remove the column.", quoted(value))]
    NotANumber { place: String, column: String, value: String },
    #[error("{name} has several columns of lists. Keep only the one that holds the points.")]
    SeveralLists { name: String },
    #[error("{name} holds no lists of numbers.")]
    NoLists { name: String },
    #[error(
        "{place}: ragged row: it has {} where the first has {dim}. Give every point the same length.",
        counted(found, "value")
    )]
    Ragged { place: String, found: usize, dim: usize },
}

fn misfit(bytes: usize, dim: Option<usize>, items: usize) -> String {
    let rows = dim.map_or("whole rows".into(), |dim| format!("rows of {} float32 values", grouped(dim)));
    format!("has {}, which is not the size of {rows} for {}", counted(bytes, "byte"), counted(items, "label"))
}

impl Cause for PointsError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::OtherWidth { .. } => vec![Advice::new("Leave {} out.", Setting::Dim)],
            Self::RawOtherWidth { fitting, .. } => {
                vec![Advice::new("{} would fit.", Setting::Dim.to(fitting))]
            }
            Self::NotANumber { .. } => {
                vec![Advice::new("If it holds the item ids, name it with {}.", Setting::IdColumn)]
            }
            _ => Vec::new(),
        }
    }
}
