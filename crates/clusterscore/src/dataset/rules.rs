//! What becomes of items labelled -1, and of items with no label.

use crate::base::choice::MoreOptions;
use crate::base::side::Side;
use crate::choice;

choice! {
    /// What the label -1 means.
    #[derive(Default)]
    Noise, "noise rule" {
        /// Each such item is a cluster of its own.
        #[default]
        Singletons = "singletons",
        /// -1 is an ordinary label.
        Cluster = "cluster",
        /// Such items are left out.
        Drop = "drop",
    }
}

choice! {
    /// What becomes of an item that has no label, or that only one side lists.
    #[derive(Default)]
    Missing, "rule for missing labels" {
        /// The input is refused.
        #[default]
        Error = "error",
        /// Each such item is a cluster of its own.
        Singletons = "singletons",
        /// Such items are left out.
        Drop = "drop",
    }
}

choice! {
    /// How the labelled classes were chosen.
    Sampling, "sampling design" {
        /// In proportion to their size, as when random items are drawn and their classes completed.
        BySize = "by-size",
        /// Each with the same chance.
        Uniform = "uniform",
    }
}

/// The rules for noise and missing labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// For -1 in the prediction.
    pub noise: Noise,
    /// For -1 in the truth.
    pub truth_noise: Noise,
    /// For missing labels on either side.
    pub missing: Missing,
    /// The truth covers only a sample of the classes, so its missing labels are expected.
    pub sampled_truth: Option<Sampling>,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Rules {
    /// What -1 means on one side.
    pub fn noise_of(&self, side: Side) -> Noise {
        match side {
            Side::Truth => self.truth_noise,
            Side::Pred => self.noise,
        }
    }

    /// Whether a prediction's -2 and -3 may be noise too.
    pub(crate) fn reads_outliers(&self) -> bool {
        self.noise != Noise::Cluster
    }

    /// What becomes of one side's missing labels. The items outside a sampled truth still fill their clusters.
    pub(crate) fn missing_of(&self, side: Side) -> Missing {
        if self.is_sampled(side) { Missing::Singletons } else { self.missing }
    }

    pub(super) fn is_sampled(&self, side: Side) -> bool {
        side == Side::Truth && self.sampled_truth.is_some()
    }
}
