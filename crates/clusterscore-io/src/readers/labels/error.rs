//! Why files of labels cannot be read together.

use clusterscore::building::Cause;
use clusterscore::building::words::quoted;
use clusterscore::wording::{Advice, Setting};

#[derive(Debug, thiserror::Error)]
pub enum LabelsError {
    #[error("no items to score: {name} is empty. Check that it was written in full.")]
    Empty { name: String },
    #[error("standard input can be read only once. Give the others as files.")]
    StandardInputTwice,
    #[error("no file has the column of counts, {}.", quoted(column))]
    NoCounts { column: String },
    #[error("several files have the column of counts, {}. Keep it in only one.", quoted(column))]
    SeveralCounts { column: String },
    #[error("rows with counts cannot be joined by id. Put both sides in one table.")]
    CountsWithIds,
}

impl Cause for LabelsError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::NoCounts { .. } => vec![Advice::new("Check how {} spells it.", Setting::CountColumn)],
            _ => Vec::new(),
        }
    }
}
