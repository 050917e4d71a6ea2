//! What becomes of items labelled -1, and of items with no label.

use std::sync::{Mutex, PoisonError};

use crate::base::choice::MoreOptions;
use crate::base::side::{Side, Sides};
use crate::choice;

choice! {
    /// What the label -1 means.
    #[derive(Default)]
    Noise, "noise rule" {
        /// Each such item is in no cluster. Against a truth, it counts as a cluster of its own. Among points, it has
        /// the silhouette 0 and is nobody's neighbour, and the other indices leave it out.
        #[default]
        Unassigned = "unassigned",
        /// Each such item is a cluster of its own, even among points.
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

/// Labels that mean "in no cluster", as -1 does. A number stands for any spelling of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoiseLabels(&'static [String]);

impl NoiseLabels {
    /// These labels, as they print.
    pub fn new(labels: impl IntoIterator<Item = impl ToString>) -> Self {
        // Each distinct list is kept for good, so that rules can be copied freely.
        static KEPT: Mutex<Vec<&'static [String]>> = Mutex::new(Vec::new());
        let labels: Vec<String> = labels.into_iter().map(|label| label.to_string()).collect();
        if labels.is_empty() {
            return Self::default();
        }
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(same) = kept.iter().find(|&&other| other == labels) {
            return Self(same);
        }
        Self(kept.push_mut(labels.leak()))
    }

    /// The labels.
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(String::as_str)
    }
}

/// The rules for noise and missing labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// For -1 in the prediction.
    pub noise: Noise,
    /// For -1 in the truth.
    pub truth_noise: Noise,
    /// Other labels that are noise, on whichever side has them. A number that both sides have is refused.
    pub noise_labels: NoiseLabels,
    /// The same, for one side.
    pub side_noise_labels: Sides<NoiseLabels>,
    /// For missing labels on either side.
    pub missing: Missing,
    /// The truth covers only a sample of the classes, so its missing labels are expected.
    pub sampled_truth: Option<Sampling>,
    /// The number of items that the sample was drawn from, if those given are only an excerpt.
    pub population: Option<u64>,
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

    /// What becomes of one side's missing labels. The items outside a sampled truth still fill their clusters.
    pub(crate) fn missing_of(&self, side: Side) -> Missing {
        if self.is_sampled(side) { Missing::Singletons } else { self.missing }
    }

    pub(super) fn is_sampled(&self, side: Side) -> bool {
        side == Side::Truth && self.sampled_truth.is_some()
    }
}
