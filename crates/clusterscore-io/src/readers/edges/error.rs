//! Why edges cannot be read.

use clusterscore::building::Cause;
use clusterscore::building::words::{counted, quoted};
use clusterscore::wording::{Advice, Setting};

#[derive(Debug, thiserror::Error)]
pub enum EdgesError {
    #[error(
        "{name} has the shape {shape}. Give N x 2 x k neighbour lists, or one row of source, target and score for \
         each edge."
    )]
    Shape { name: String, shape: String },
    #[error("{name} holds a sparse matrix in a form that cannot be read. Save `matrix.tocsr()`.")]
    SparseForm { name: String },
    #[error(
        "{name} has the shape ({shape}), and the truth has {}. Give a row and a column for each item.",
        counted(items, "item")
    )]
    SparseShape { name: String, shape: String, items: usize },
    #[error("{name}: the neighbours and their scores have different shapes.")]
    ShapesDiffer { name: String },
    #[error(
        "{name} lists neighbours for {}, and the truth has {}. Check that both describe the same items.",
        counted(rows, "item"),
        counted(items, "item")
    )]
    OtherItems { name: String, rows: usize, items: usize },
    #[error(
        "{name} stores ids as float32, which cannot tell more than 2^24 items apart. Store them as integers."
    )]
    Float32Ids { name: String },
    #[error("{name} is no table, so it has no column {}. Leave the option out.", quoted(column))]
    NoColumns { name: String, column: String },
    #[error(
        "{name} is arrays, which name items by row, and a truth of pairs has no rows. Give a table of source, target \
         and score, or a label for each item."
    )]
    ArraysAgainstPairs { name: String },
    #[error("no id in common between {truth} and {name}. Check that both use the same ids.")]
    NoCommonId { name: String, truth: String },
    #[error("an item is missing. Give every edge a source and a target.")]
    MissingEnd,
    #[error("the id {} is absent from the truth. Add the item there.", quoted(id))]
    UnknownId { id: String },
    #[error("{} is not a row number, and the truth has no ids. Give the truth a column of ids.", quoted(id))]
    NotARowNumber { id: String },
    #[error("the score {} is not a number.", quoted(score))]
    NotAScore { score: String },
}

impl Cause for EdgesError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::NoCommonId { .. } => vec![Advice::new(
                "If the edges name their tables, give the same names with {}.",
                Setting::Tables,
            )],
            Self::UnknownId { .. } => {
                vec![Advice::new(
                    "If only some classes are labelled, say how they were drawn with {}.",
                    Setting::SampledTruth,
                )]
            }
            _ => Vec::new(),
        }
    }
}
