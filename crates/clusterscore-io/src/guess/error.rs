//! Why a guess could not be made.

use clusterscore::Side;
use clusterscore::building::Cause;
use clusterscore::building::words::quoted;
use clusterscore::wording::{Advice, Setting};

use crate::base::options::Delimiter;

/// A file that can be read in several ways, or in none. `listing` names its columns or arrays.
#[derive(Debug, thiserror::Error)]
pub enum Unclear {
    #[error("{name}: it is unclear whether a line such as {} is one label or several columns.", quoted(line))]
    Delimiter { name: String, line: String, candidate: Delimiter },
    #[error("{name}: it is unclear which column holds {}. {listing}", side.name())]
    LabelColumn { name: String, side: Side, listing: String },
    #[error("{name}: it is unclear which column holds the item ids. {listing}")]
    IdColumn { name: String, listing: String },
    #[error(
        "{name}: it is unclear which column holds the prediction: {copy} repeats the truth, and {other} could be it."
    )]
    CopyOfTruth { name: String, copy: String, other: String },
    #[error(
        "{name}: it is unclear which columns hold the edges. {listing} Give three, called source, target and score."
    )]
    EdgeColumns { name: String, listing: String },
    #[error(
        "{name}: it is unclear which array holds the points. Its arrays are {listing}; name that one \"features\"."
    )]
    PointArray { name: String, listing: String },
    #[error(
        "{name}: it is unclear which arrays hold the graph. Its arrays are {listing}; call the neighbours \"idx\" and \
         their scores \"dist\"."
    )]
    GraphArrays { name: String, listing: String },
}

impl Cause for Unclear {
    fn advice(&self) -> Vec<Advice> {
        let advice = match self {
            Self::Delimiter { candidate, .. } => {
                Advice::new("Pass {} or {}.", Setting::Delimiter.to(Delimiter::None))
                    .and(Setting::Delimiter.to(candidate))
            }
            Self::LabelColumn { side, .. } => {
                let setting = if *side == Side::Truth { Setting::TruthColumn } else { Setting::PredColumn };
                Advice::new("Name it with {}, and the item ids with {}.", setting).and(Setting::IdColumn)
            }
            Self::IdColumn { .. } => {
                Advice::new("Name it with {}, or pair the rows in order with {}.", Setting::IdColumn)
                    .and(Setting::ByPosition)
            }
            Self::CopyOfTruth { .. } => Advice::new("Name it with {}.", Setting::PredColumn),
            Self::EdgeColumns { .. } | Self::PointArray { .. } | Self::GraphArrays { .. } => {
                return Vec::new();
            }
        };
        vec![advice]
    }
}
