//! Why a task cannot be done with these options or this input.

use crate::base::advice::{Advice, Setting};
use crate::base::error::Cause;
use crate::base::words::counted;
use crate::dataset::Missing;
use crate::geometry::Scoring;
use crate::metrics::Better;

#[derive(Debug, thiserror::Error)]
pub(super) enum TaskError {
    #[error(
        "the options have other rules for noise and missing labels than those that the data was prepared with. Give \
         the rules once, where the clusterings are aligned or counted."
    )]
    RulesGivenTwice,
    #[error("the confidence level is {0}. Give a share between 0 and 1, such as 0.95.")]
    ConfidenceLevel(f64),
    #[error("the number of resamples is {0}. Give 20 to 1,000,000.")]
    Resamples(usize),
    #[error("an interval or a sampled truth needs a partition, and here some items are in several clusters.")]
    IntervalOfOverlap,
    #[error("an interval or a sampled truth needs whole classes, and judged pairs have none.")]
    IntervalOfJudgedPairs,
    #[error("{name} has no answer for {} of the truth, such as {example}.", counted(pairs, "judged pair"))]
    UnansweredPairs { name: String, pairs: u64, example: String },
    #[error("no pairs to score: none has an answer on both sides.")]
    NoJudgedPairs,
    #[error("the truth labels {}, and an estimate needs at least two.", counted(classes, "class"))]
    TooFewSampledClasses { classes: usize },
    #[error("a sampled truth was drawn class by class, so its items cannot be resampled.")]
    ResamplingItemsOfSample,
    #[error("a population is what a sampled truth was drawn from, and this truth is no sample.")]
    PopulationWithoutSample,
    #[error("{id} is better when it is {better}, so this limit would fail the best runs.")]
    LimitOnWrongSide { id: &'static str, better: Better },
    #[error("the limit of {id} is {value}. Give a value from {least} to {greatest}.")]
    LimitOutOfRange { id: &'static str, value: f64, least: f64, greatest: f64 },
    #[error("the margin is {0}. Give the loss that is acceptable, such as 0.01 for one point in a hundred.")]
    Margin(f64),
    #[error("these options need every cell of the table, not its summary.")]
    SummaryIsNotEnough,
    #[error("{name} has fewer than two clusters: every point is noise.")]
    AllNoise { name: String },
    #[error("a sample needs at least two points.")]
    SampleTooSmall,
    #[error("the required precision is {0}. Give a share from 0 to 1.")]
    RequiredPrecision(f64),
    #[error("no {}edge joins two different items, so there is no threshold to choose.", if *mutual { "mutual " } else { "" })]
    NoEdges { mutual: bool },
    #[error("{graph}: nothing tells whether the scores are similarities or distances.")]
    UnknownScoring { graph: String },
    #[error("the threshold is NaN. Give a number.")]
    ThresholdIsNan,
}

impl Cause for TaskError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::UnknownScoring { .. } => vec![
                Advice::new("Pass {} or {}.", Setting::Scores.to(Scoring::Similarity))
                    .and(Setting::Scores.to(Scoring::Distance)),
            ],
            Self::UnansweredPairs { .. } => vec![
                Advice::new(
                    "{} takes those as different, and {} leaves them out.",
                    Setting::Missing.to(Missing::Singletons),
                )
                .and(Setting::Missing.to(Missing::Drop)),
            ],
            Self::LimitOnWrongSide { better, .. } => {
                vec![Advice::new(
                    "Use {}.",
                    if *better == Better::Lower { Setting::FailOver } else { Setting::FailUnder },
                )]
            }
            Self::ResamplingItemsOfSample => vec![Advice::new("Leave out {}.", Setting::Resample)],
            Self::PopulationWithoutSample => {
                vec![Advice::new("Say how it was drawn with {}.", Setting::SampledTruth)]
            }
            _ => Vec::new(),
        }
    }
}
