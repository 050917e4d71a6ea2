//! Why a table cannot give its evidence.

use crate::base::advice::{Advice, Setting};
use crate::base::error::Cause;
use crate::dataset::{Missing, Noise};

#[derive(Debug, thiserror::Error)]
pub(super) enum EvidenceError {
    #[error("the grouped counts do not fit together. Check that the data does not change while it is read.")]
    InconsistentCounts,
    #[error("more than 2^26 items are noise or unlabelled in the truth, which is the limit for intervals.")]
    TooManySingletonClasses,
    #[error(
        "the population is {population}, and {items} items are given. Give the size of the data that those are from."
    )]
    SmallPopulation { population: u64, items: u64 },
}

impl Cause for EvidenceError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::InconsistentCounts | Self::SmallPopulation { .. } => Vec::new(),
            Self::TooManySingletonClasses => vec![
                Advice::new("Pass {} or {}.", Setting::TruthNoise.to(Noise::Drop))
                    .and(Setting::Missing.to(Missing::Drop)),
            ],
        }
    }
}
