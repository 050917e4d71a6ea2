//! Why clusterings cannot be joined or scored.

use super::rules::{Missing, Sampling};
use crate::base::advice::{Advice, Setting, Task};
use crate::base::error::{Cause, ErrorKind};
use crate::base::words::{counted, grouped, quoted};

#[derive(Debug, thiserror::Error)]
pub(crate) enum DatasetError {
    #[error(
        "the truth is a sample, yet every item has a label, and {} of them are -1, which makes each a labelled class \
         of its own. Leave the labels of the items outside the sample empty.",
        grouped(noise)
    )]
    NoiseForUnlabelled { noise: u64 },
    #[error("no items to score: the input is empty.")]
    Empty,
    #[error("no items to score: every item was left out as noise or unlabelled.")]
    AllLeftOut,
    #[error("{name} has more than 2^31 rows, which is the limit for work on single items.")]
    TooManyRows { name: String },
    #[error("{place}: the item id is missing. Give every row an id.")]
    MissingId { place: String },
    #[error("{place}: duplicate id {}, first seen at {first_seen}. Remove the repeat.", quoted(id))]
    DuplicateId { place: String, id: String, first_seen: String },
    #[error(
        "{named} names its items (such as {examples}), but {unnamed} has no ids, and they are not the numbers of its \
         {}. Give {unnamed} item ids too.",
        counted(rows, "row")
    )]
    IdsOnOneSide { named: String, unnamed: String, examples: String, rows: usize },
    #[error(
        "{named} lists its ids out of order, and {unnamed} has no ids, so its rows could follow either the ids or \
         the rows of {named}. Give {unnamed} item ids."
    )]
    AmbiguousOrder { named: String, unnamed: String },
    #[error(
        "no id in common: {both}. Ids are compared as text, so \"007\" is not \"7\". Check that both use the same ids."
    )]
    NoCommonId { both: String },
    #[error(
        "no id in common: {both}. Ids are text, so {} is not {}: a spreadsheet or pandas has probably turned whole \
         numbers into floats. Save the ids as integers.",
        quoted(format!("{whole}.0")),
        quoted(whole)
    )]
    FloatIds { both: String, whole: String },
    #[error("{name} puts some items in several clusters, and this needs a partition.")]
    NeedsPartition { name: String },
    #[error(
        "this needs every item, and pairs leave out the items that match nothing. Give one side as a label for each \
         item."
    )]
    UnlistedItems,
    #[error(
        "{name} is pairs, which cannot say which classes were sampled. Give a label for each sampled item."
    )]
    SampledPairs { name: String },
    #[error("both sides have the label {label}, so it is unclear whether it is noise in the truth too.")]
    NoiseLabelOnBothSides { label: &'static str },
    #[error("{place}: this pair has the opposite answer at {first_seen}. Keep one of them.")]
    AnswersDiffer { place: String, first_seen: String },
    #[error(
        "{name} is judged pairs, which say nothing of the other pairs, and this needs a whole clustering."
    )]
    OnlyJudgedPairs { name: String },
}

impl Cause for DatasetError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Empty | Self::AllLeftOut => ErrorKind::NoItems,
            _ => ErrorKind::Invalid,
        }
    }

    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::DuplicateId { .. } => vec![
                Advice::new("If items can be in several clusters, pass {}.", Setting::Overlapping),
                Advice::new("If an id takes several columns, name each with {}.", Setting::IdColumn),
                Advice::new("{} and {} name the ids of one side.", Setting::TruthIdColumn).and(Setting::PredIdColumn),
                Advice::new(
                    "If this column does not hold item ids, name the right one with {}, or pair the rows in order \
                     with {}.",
                    Setting::IdColumn,
                )
                .and(Setting::ByPosition),
            ],
            Self::AmbiguousOrder { .. } => {
                let sentence = "To take the ids as row numbers, pass {}; to pair the rows in order, {}.";
                vec![Advice::new(sentence, Setting::ByRowNumber).and(Setting::ByPosition)]
            }
            Self::NoCommonId { .. } => {
                let sentence = "If the ids are in other columns, name them with {} and {}.";
                vec![Advice::new(sentence, Setting::TruthIdColumn).and(Setting::PredIdColumn)]
            }
            Self::NeedsPartition { .. } => {
                vec![Advice::new("{} gives extended BCubed for overlapping clusterings.", Task::Evaluate)]
            }
            Self::NoiseLabelOnBothSides { label } => vec![
                Advice::new("In its place, pass {}, {} or both.", Setting::PredNoiseLabel.to(label))
                    .and(Setting::TruthNoiseLabel.to(label)),
            ],
            Self::OnlyJudgedPairs { .. } => vec![Advice::new("{} scores on the judged pairs.", Task::Evaluate)],
            _ => Vec::new(),
        }
    }
}

/// Some items have no label, and no rule says what to do with them.
#[derive(Debug)]
pub(crate) struct Unlabelled {
    /// The input that lacks the labels.
    pub name: String,
    pub missing: u64,
    pub items: u64,
    /// Where some of them are, or empty.
    pub examples: String,
    /// Whether the examples are lines of a text file.
    pub in_text_file: bool,
    /// Whether this is a truth that could be scored as a sample.
    pub may_be_sampled: bool,
}

impl std::fmt::Display for Unlabelled {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "missing label in {} for {} of {}",
            self.name,
            grouped(self.missing),
            counted(self.items, "item")
        )?;
        if !self.examples.is_empty() {
            write!(out, " ({})", self.examples)?;
        }
        write!(out, ".")?;
        if self.in_text_file {
            write!(out, " A blank line, an empty cell or an unquoted NA is a missing label.")?;
        }
        Ok(())
    }
}

impl std::error::Error for Unlabelled {}

impl Cause for Unlabelled {
    fn kind(&self) -> ErrorKind {
        ErrorKind::MissingLabels
    }

    fn advice(&self) -> Vec<Advice> {
        let choose = "Label them, or choose: {} counts each as a cluster of its own, {} leaves them out.";
        let mut advice = vec![
            Advice::new(choose, Setting::Missing.to(Missing::Singletons))
                .and(Setting::Missing.to(Missing::Drop)),
        ];
        if self.may_be_sampled {
            let estimate = "If only some classes were labelled, each completely, {} or {} estimates the scores without bias.";
            advice.push(
                Advice::new(estimate, Setting::SampledTruth.to(Sampling::BySize))
                    .and(Setting::SampledTruth.to(Sampling::Uniform)),
            );
        }
        advice
    }
}
