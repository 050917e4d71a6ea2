//! Why files of labels cannot be read together.

use clusterscore::building::Cause;
use clusterscore::building::words::quoted;
use clusterscore::wording::{Advice, Setting};

use crate::base::options::RowLayout;

#[derive(Debug, thiserror::Error)]
pub enum LabelsError {
    #[error("no items to score: {name} is empty. Check that it was written in full.")]
    Empty { name: String },
    #[error(
        "the ids cannot be checked for repeats without a temporary file: {0}. Set TMPDIR to a folder with room."
    )]
    NoRoomForIds(std::io::Error),
    #[error("standard input can be read only once. Give the others as files.")]
    StandardInputTwice,
    #[error("no file has the column of counts, {}.", quoted(column))]
    NoCounts { column: String },
    #[error("several files have the column of counts, {}. Keep it in only one.", quoted(column))]
    SeveralCounts { column: String },
    #[error("rows with counts cannot be joined by id. Put both sides in one table.")]
    CountsWithIds,
    #[error(
        "one table that holds both sides has a row for each item, or else for each judged pair. Give other layouts a \
         file for each side."
    )]
    LayoutOfOneTable,
    #[error("{name} is {format}, which cannot be read with the layout \"{layout}\".")]
    OtherLayout { name: String, format: String, layout: RowLayout },
    #[error("{name} is pairs, so it has no column {} with a value for each item.", quoted(column))]
    ColumnOfPairs { name: String, column: String },
    #[error(
        "{place}: {} does not say whether the pair matches. Write yes or no, or 1 or 0; a blank is unsure.",
        quoted(cell)
    )]
    NoAnswer { place: String, cell: String },
    #[error("no input is pairs with ids of one column, so there are no tables to name.")]
    TablesOfNoPairs,
    #[error("no input is pairs from column {} to column {}.", quoted(first), quoted(second))]
    EndsOfNoPairs { first: String, second: String },
}

impl Cause for LabelsError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::NoCounts { .. } => vec![Advice::new("Check how {} spells it.", Setting::CountColumn)],
            Self::NoRoomForIds(_) => vec![Advice::new("{} skips the check.", Setting::ByPosition)],
            Self::TablesOfNoPairs => vec![Advice::new("Leave out {}.", Setting::Tables)],
            Self::EndsOfNoPairs { .. } => vec![
                Advice::new(
                    "Check the names, and say which side is pairs with {} or {}.",
                    Setting::TruthLayout.to(RowLayout::Pairs),
                )
                .and(Setting::PredLayout.to(RowLayout::Pairs)),
            ],
            _ => Vec::new(),
        }
    }
}
