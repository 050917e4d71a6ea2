//! Why a guess could not be made.

use clusterscore::building::Cause;
use clusterscore::building::words::quoted;
use clusterscore::wording::{Advice, Setting};
use clusterscore::{Side, Sides};

use crate::base::options::{Delimiter, Header, RowLayout};

/// A file that can be read in several ways, or in none. `listing` names its columns or arrays.
#[derive(Debug, thiserror::Error)]
pub enum Unclear {
    #[error("{name}: it is unclear whether a line such as {} is one label or several columns.", quoted(line))]
    Delimiter { name: String, line: String, candidate: Delimiter },
    #[error("{names}: the first row, which starts with {}, may be an item or a header.{}", quoted(example), if example == "0" { " pandas writes that header above an unnamed column." } else { "" })]
    FirstRow { names: String, example: String },
    #[error("{name}: it is unclear which column holds {}. {listing}", side.name())]
    LabelColumn { name: String, side: Side, listing: String },
    #[error("{name}: it is unclear which column holds the item ids. {listing}")]
    IdColumn { name: String, listing: String },
    #[error("it is unclear which ids join {truth} and {pred}: two choices pair the rows in different ways.")]
    Key { truth: String, pred: String, keys: Vec<Sides<Vec<String>>> },
    #[error(
        "{name}: it is unclear which column holds {}: {copy} repeats {}, and {other} could be it.",
        side.name(),
        if *side == Side::Truth { Side::Pred.name() } else { Side::Truth.name() }
    )]
    CopyOfOtherSide { name: String, side: Side, copy: String, other: String },
    #[error("{name}: it is unclear whether each row is an item with its label, or {}.", rival.meaning())]
    Layout { name: String, side: Side, rival: RowLayout },
    #[error("{name}: it is unclear which columns hold the two items of each pair. {listing}")]
    PairColumns { name: String, listing: String },
    #[error(
        "{name}: column {column} seems to say whether each pair matches, so it is unclear which rows count."
    )]
    Answers { name: String, side: Side, column: String, may_ignore: bool },
    #[error("{name}: it is unclear which column says whether each pair matches in {}. {listing}", side.name())]
    AnswerColumn { name: String, side: Side, listing: String },
    #[error("{name}: {}", match known {
        Some(_) => "its ids do not say which table they are from, and the other side has the same ids in two tables.",
        None => "some numbers are in both columns, so it is unclear whether they are ids in one table or in two.",
    })]
    Tables { name: String, known: Option<[String; 2]> },
    #[error(
        "{name}: it is unclear whether {} is one label or several. For several, write a row for each.",
        quoted(cell)
    )]
    SeveralLabels { name: String, cell: String },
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

fn column_of(side: Side) -> Setting {
    if side == Side::Truth { Setting::TruthColumn } else { Setting::PredColumn }
}

fn layout_of(side: Side) -> Setting {
    if side == Side::Truth { Setting::TruthLayout } else { Setting::PredLayout }
}

fn choice_of_key(key: &Sides<Vec<String>>) -> Advice {
    Advice::new("One is {} with {}.", Setting::TruthIdColumn.to_each(&key.truth))
        .and(Setting::PredIdColumn.to_each(&key.pred))
}

fn uses_of_answers(side: Side, column: &str, may_ignore: bool) -> Vec<Advice> {
    let layout = layout_of(side);
    let mut advice = vec![
        Advice::new("To score on these pairs alone, pass {} with {}.", layout.to(RowLayout::JudgedPairs))
            .and(column_of(side).to(column)),
        Advice::new(
            "If the rows that match are all the matches there are, pass {} with {}.",
            layout.to(RowLayout::Pairs),
        )
        .and(column_of(side).to(column)),
    ];
    if may_ignore {
        advice.push(Advice::new("If every row is a match, pass {} alone.", layout.to(RowLayout::Pairs)));
    }
    advice
}

impl Cause for Unclear {
    fn advice(&self) -> Vec<Advice> {
        let advice = match self {
            Self::Delimiter { candidate, .. } => {
                Advice::new("Pass {} or {}.", Setting::Delimiter.to(Delimiter::None))
                    .and(Setting::Delimiter.to(candidate))
            }
            Self::FirstRow { .. } => Advice::new(
                "Pass {} if every file has a header, or {} if none has.",
                Setting::Header.to(Header::Yes),
            )
            .and(Setting::Header.to(Header::No)),
            Self::LabelColumn { side, .. } => {
                let sentence = "Name it with {}, and the item ids with {}, or with {} for this side alone.";
                let own_ids =
                    if *side == Side::Truth { Setting::TruthIdColumn } else { Setting::PredIdColumn };
                Advice::new(sentence, column_of(*side)).and(Setting::IdColumn).and(own_ids)
            }
            Self::IdColumn { .. } => {
                let sentence =
                    "Name it with {}, or with {} or {} for one side alone. {} pairs the rows in order.";
                Advice::new(sentence, Setting::IdColumn)
                    .and(Setting::TruthIdColumn)
                    .and(Setting::PredIdColumn)
                    .and(Setting::ByPosition)
            }
            Self::Key { keys, .. } => return keys.iter().map(choice_of_key).collect(),
            Self::CopyOfOtherSide { side, .. } => Advice::new("Name it with {}.", column_of(*side)),
            Self::Layout { side, rival, .. } => {
                Advice::new("Pass {} or {}.", layout_of(*side).to(RowLayout::Labels))
                    .and(layout_of(*side).to(rival))
            }
            Self::PairColumns { .. } => {
                Advice::new("Name them with {} and {}.", Setting::SourceColumn).and(Setting::TargetColumn)
            }
            Self::EdgeColumns { .. } => {
                Advice::new("Or name them with {}, {} and {}.", Setting::SourceColumn)
                    .and(Setting::TargetColumn)
                    .and(Setting::ScoreColumn)
            }
            Self::Answers { side, column, may_ignore, .. } => {
                return uses_of_answers(*side, column, *may_ignore);
            }
            Self::AnswerColumn { side, .. } => Advice::new("Name it with {}.", column_of(*side)),
            Self::Tables { known: None, .. } => {
                Advice::new("Pass {} or {}.", Setting::Tables.to("one")).and(Setting::Tables.to("left,right"))
            }
            Self::Tables { known: Some([first, second]), .. } => Advice::new(
                "Name the table of each column, in order: {} or {}.",
                Setting::Tables.to(format!("{first},{second}")),
            )
            .and(Setting::Tables.to(format!("{second},{first}"))),
            Self::SeveralLabels { .. } => Advice::new("Then pass {}.", Setting::Overlapping),
            Self::PointArray { .. } | Self::GraphArrays { .. } => {
                return Vec::new();
            }
        };
        vec![advice]
    }
}
