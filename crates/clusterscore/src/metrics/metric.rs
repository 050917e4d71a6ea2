//! One entry of the catalogue.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::formula::{Evidence, Formula, Needs, Parameters, Total};
use crate::base::serial;
use crate::choice;
use crate::evidence::Silhouettes;

choice! {
    /// A group of related metrics. Its name selects them all.
    #[non_exhaustive]
    Family, "metric family" {
        /// Counts pairs of items.
        Pairs = "pairs",
        /// Averages over items.
        BCubed = "bcubed",
        /// Entropies.
        Information = "information",
        /// How well one side predicts the other.
        Association = "association",
        /// Matches clusters to classes.
        Matching = "matching",
        /// Judges the listed pairs of a prediction that is pairs.
        Links = "links",
        /// Needs points, and no truth.
        Internal = "internal",
    }
}

choice! {
    /// Which way a metric improves.
    Better, "direction" {
        /// Larger values are better.
        Higher = "higher",
        /// Smaller values are better.
        Lower = "lower",
        /// The value describes a clustering and does not rank it.
        Neither = "neither",
    }
}

/// A metric's part in its family's trade-off between wrong merges and wrong splits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Wrong merges lower it.
    Precision,
    /// Wrong splits lower it.
    Recall,
    /// It balances the two.
    F,
}

/// One entry of the catalogue.
#[derive(Clone, Debug, Serialize)]
pub struct Metric {
    /// The name that users type, such as `pairwise_f`.
    pub id: &'static str,
    /// The name in tables.
    pub name: &'static str,
    /// Its family.
    pub family: Family,
    /// What it says, in one sentence.
    pub meaning: &'static str,
    /// Its definition, in the notation of [`NOTATION`].
    pub formula: &'static str,
    /// Its least and greatest values.
    #[serde(serialize_with = "serial::ends")]
    pub range: (f64, f64),
    /// Which way it improves.
    pub better: Better,
    /// Whether truth and prediction can be swapped, at beta 1.
    pub symmetric: bool,
    /// Whether it is computed when no metrics are named.
    pub default: bool,
    /// When it gives a wrong impression.
    pub misleads: &'static str,
    /// Where it was defined.
    pub source: &'static str,
    /// Whether it is one of the few that summaries lead with.
    #[serde(skip)]
    pub headline: bool,
    /// Whether it is an amount of information, in nats or bits.
    #[serde(skip)]
    pub in_nats: bool,
    /// Its part in a trade-off, if it has one.
    #[serde(skip)]
    pub role: Option<Role>,
    /// Whether a comparison's verdict rests on it, when no metrics are named.
    #[serde(skip)]
    pub(crate) decides_verdict: bool,
    /// Whether [`Parameters::beta`] changes it.
    #[serde(skip)]
    pub(crate) reads_beta: bool,
    /// The beta that this entry is named for.
    #[serde(skip)]
    pub(crate) beta: f64,
    /// Whether it joins the default set where there is noise.
    #[serde(skip)]
    pub(crate) default_with_noise: bool,
    /// Whether an explanation says what it would be if one fault were fixed.
    #[serde(skip)]
    pub(crate) shown_if_fixed: bool,
    /// Whether an internal index needs two clusters, one of which has two points.
    #[serde(skip)]
    pub(crate) compares_clusters: bool,
    /// Why it can be undefined.
    #[serde(skip)]
    pub(crate) undefined: &'static str,
    #[serde(skip)]
    pub(crate) compute: Formula,
}

/// The symbols in [`Metric::formula`].
pub const NOTATION: &str = "There are n items; n_ij of them are in class i, of size a_i, and in cluster j, of size b_j. \
    TP counts the pairs of items that are together on both sides, FP those together only in the prediction, FN those \
    together only in the truth, and TN the rest; some sources swap FP and FN. T is the truth and P the prediction. \
    Logarithms are natural.";

/// What most entries share. A test checks that every entry fills in the blanks.
pub(super) const SIMILARITY: Metric = Metric {
    id: "",
    name: "",
    family: Family::Pairs,
    meaning: "",
    formula: "",
    range: (0.0, 1.0),
    better: Better::Higher,
    symmetric: false,
    default: false,
    misleads: "",
    source: "",
    headline: false,
    in_nats: false,
    role: None,
    decides_verdict: false,
    reads_beta: false,
    beta: 1.0,
    default_with_noise: false,
    shown_if_fixed: false,
    compares_clusters: true,
    undefined: "it comes to 0/0",
    compute: Formula::BCubed(|_, _| f64::NAN),
};

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Metric {
    /// The same entry, named and described as it is under `beta`: "Pairwise F2" in place of "Pairwise F".
    pub fn under_beta(&'static self, beta: f64) -> &'static Self {
        // Each is kept for good, so that results can refer to it as they do to the catalogue.
        static KEPT: Mutex<BTreeMap<(&str, u64), &Metric>> = Mutex::new(BTreeMap::new());
        if !self.reads_beta || beta == 1.0 {
            return self;
        }
        let renamed = || {
            let name = if self.name.ends_with(" F") {
                format!("{}{beta}", self.name)
            } else {
                format!("{} (beta {beta})", self.name)
            };
            let meaning = format!(
                "{} It is weighted by beta = {beta}; above 1, splits cost more than merges.",
                self.meaning
            );
            &*Box::leak(Box::new(Self {
                name: name.leak(),
                meaning: meaning.leak(),
                symmetric: false,
                reads_beta: false,
                beta,
                ..self.clone()
            }))
        };
        KEPT.lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry((self.id, beta.to_bits()))
            .or_insert_with(renamed)
    }

    /// Whether this is a share, which can be shown in percent.
    pub fn is_share(&self) -> bool {
        let (_, greatest) = self.range;
        greatest == 1.0
    }

    /// Whether it gets a confidence interval. Every metric of labels that ranks clusterings does.
    pub fn has_interval(&self) -> bool {
        self.needs() <= Needs::WholeTable && self.better != Better::Neither
    }

    /// The sum over the cells that it is made from, if any.
    pub(crate) fn total(&self) -> Option<Total> {
        match self.compute {
            Formula::Total(total, _) => Some(total),
            _ => None,
        }
    }

    pub(crate) fn needs(&self) -> Needs {
        self.compute.needs()
    }

    /// Its standard error, if it is a multiple of the mean of a `sample` of silhouettes, which has this `error`.
    pub(crate) fn standard_error(&self, sample: &Silhouettes, error: f64) -> Option<f64> {
        let Formula::Silhouettes(compute) = self.compute else { return None };
        Some(compute(&Silhouettes {
            positions: Vec::new(),
            terms: Vec::new(),
            mean: error,
            points: sample.points,
        }))
    }

    /// Whether `value` beats `other`.
    pub fn prefers(&self, value: f64, other: f64) -> bool {
        match self.better {
            Better::Higher => value > other,
            Better::Lower => value < other,
            Better::Neither => false,
        }
    }

    /// The nearest value that lies in its range.
    #[inline]
    pub(crate) fn clamp(&self, value: f64) -> f64 {
        let (least, greatest) = self.range;
        value.clamp(least, greatest)
    }

    /// The value, or NaN where it is undefined. Rounding never takes it out of its range.
    ///
    /// # Panics
    ///
    /// If `evidence` is less than the metric [`needs`](Self::needs). Tasks choose their metrics by that.
    #[inline]
    pub(crate) fn value(&self, evidence: &impl Evidence, parameters: &Parameters) -> f64 {
        let Some(value) = evidence.apply(self.compute, parameters) else {
            panic!("{} was applied to too little evidence", self.id)
        };
        // Adding 0 turns -0 into 0.
        let value = self.clamp(value) + 0.0;
        if self.in_nats && parameters.bits { value / std::f64::consts::LN_2 } else { value }
    }
}
