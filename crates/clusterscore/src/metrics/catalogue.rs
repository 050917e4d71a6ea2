//! Every metric, with its meaning and its formula. Nothing else in the project matches on a metric's id.

use std::sync::LazyLock;

use super::internal;
use crate::base::words::{quoted, suggestion};
use crate::evidence::totals::Statistics;
use crate::{Result, choice, ensure, invalid};

choice! {
    /// A group of related metrics. Its name selects them all.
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
        /// Needs points, and no truth.
        Internal = "internal",
    }
}

impl Family {
    /// The families that have a precision and a recall.
    pub const WITH_TRADE_OFF: [Self; 2] = [Self::Pairs, Self::BCubed];

    /// The first two metrics of the family: for [`WITH_TRADE_OFF`](Self::WITH_TRADE_OFF), precision and recall.
    pub fn trade_off(self) -> [&'static Metric; 2] {
        let first = Metric::all().iter().position(|metric| metric.family == self).unwrap_or(0);
        [Metric::all()[first], Metric::all()[first + 1]]
    }
}

/// Which way a metric improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Better {
    /// Larger values are better.
    Higher,
    /// Smaller values are better.
    Lower,
    /// The value describes a clustering and does not rank it.
    Neither,
}

/// The part of [`Statistics`] that a formula reads, so that nothing else is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// Pairs that at least one side puts together.
    JoinedPairs,
    AllPairs,
    BCubed,
    Gini,
    Entropy,
    ExpectedEntropy,
    Overlaps,
    Majorities,
    BestMatching,
    BestShareMatching,
    Silhouette,
    Dispersion,
    Separation,
    Extremes,
}

/// One entry of the catalogue.
#[derive(Debug)]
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
    /// When it gives a wrong impression.
    pub misleads: &'static str,
    /// Where it was defined.
    pub source: &'static str,
    /// Its least and greatest values.
    pub range: (f64, f64),
    /// Which way it improves.
    pub better: Better,
    /// Whether truth and prediction can be swapped, at beta 1.
    pub symmetric: bool,
    /// Whether it is computed when no metrics are named.
    pub default: bool,
    /// Whether it is one of the few that summaries and verdicts lead with.
    pub headline: bool,
    /// Whether it is an amount of information, in nats or bits.
    pub in_nats: bool,
    /// Why it can be undefined.
    pub(crate) undefined: &'static str,
    pub(crate) basis: Basis,
    /// NaN where undefined.
    pub(crate) compute: fn(&Statistics, &Parameters) -> f64,
}

/// The symbols in [`Metric::formula`].
pub const NOTATION: &str = "There are n items; n_ij of them are in class i, of size a_i, and in cluster j, of size b_j. \
    TP counts the pairs of items that are together on both sides, FP those together only in the prediction, FN those \
    together only in the truth, and TN the rest; some sources swap FP and FN. T is the truth and P the prediction. \
    Logarithms are natural.";

/// The fields that most entries share.
pub(crate) const SIMILARITY: Metric = Metric {
    id: "",
    name: "",
    family: Family::Pairs,
    meaning: "",
    formula: "",
    misleads: "",
    source: "",
    range: (0.0, 1.0),
    better: Better::Higher,
    symmetric: false,
    default: false,
    headline: false,
    in_nats: false,
    undefined: "it comes to 0/0",
    basis: Basis::AllPairs,
    compute: |_, _| f64::NAN,
};

/// The settings that formulas read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// Above 1 favours recall (and completeness).
    pub beta: f64,
    /// The share that identity F asks a cell to exceed.
    pub theta: f64,
    /// Gives information in bits, not nats.
    pub bits: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { beta: 1.0, theta: 0.5, bits: false }
    }
}

impl Parameters {
    pub(crate) fn check(&self) -> Result<()> {
        let Self { beta, theta, .. } = *self;
        ensure!(
            (0.0..=1e100).contains(&beta),
            "beta is {beta}. Give a finite number from 0 up; above 1 favours recall."
        );
        ensure!(
            (0.5..1.0).contains(&theta),
            "theta is {theta}. Give a share from 0.5 to just under 1, so that a class matches at most one cluster."
        );
        Ok(())
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

static CATALOGUE: LazyLock<Vec<&Metric>> =
    LazyLock::new(|| super::FAMILIES.into_iter().chain([internal::METRICS]).flatten().collect());

impl Metric {
    /// Every metric, family by family.
    pub fn all() -> &'static [&'static Self] {
        &CATALOGUE
    }

    /// The metric with this id.
    pub fn find(id: &str) -> Result<&'static Self> {
        Self::all().iter().copied().find(|metric| metric.id == id).ok_or_else(|| {
            let known = Self::all().iter().map(|metric| metric.id).chain(Family::NAMES.iter().copied());
            invalid!(
                "unknown metric {}.{} `clusterscore metrics` lists them.",
                quoted(id),
                suggestion(id, known)
            )
        })
    }

    /// Whether this is a share, which can be shown in percent.
    pub fn is_share(&self) -> bool {
        self.range.1 == 1.0
    }

    /// Whether it gets a confidence interval. These are sums over classes, and their coverage is tested.
    pub fn has_interval(&self) -> bool {
        matches!(self.basis, Basis::JoinedPairs | Basis::BCubed)
    }

    /// Whether it follows from a table's running sums alone.
    pub(crate) fn is_from_sums(&self) -> bool {
        self.has_interval() || matches!(self.basis, Basis::AllPairs | Basis::Gini | Basis::Entropy)
    }

    /// Precision, recall and F, pairwise and BCubed.
    pub(crate) fn precision_recall_f() -> Vec<&'static Self> {
        let wanted = |m: &&Self| m.has_interval() && (m.headline || m.family.trade_off().contains(m));
        Self::all().iter().copied().filter(wanted).collect()
    }

    /// Whether `value` beats `other`.
    pub fn prefers(&self, value: f64, other: f64) -> bool {
        match self.better {
            Better::Higher => value > other,
            Better::Lower => value < other,
            Better::Neither => false,
        }
    }

    /// The value, or NaN. Rounding never takes it out of its range.
    #[inline]
    pub(crate) fn value(&self, statistics: &Statistics, parameters: &Parameters) -> f64 {
        let value = (self.compute)(statistics, parameters).clamp(self.range.0, self.range.1) + 0.0;
        if self.in_nats && parameters.bits { value / std::f64::consts::LN_2 } else { value }
    }
}

/// Which metrics to compute.
///
/// ```
/// let chosen: clusterscore::Selection = "ari,bcubed".parse()?;
/// assert!("bcubd".parse::<clusterscore::Selection>().is_err());
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    /// The default set.
    #[default]
    Default,
    /// Every metric that the input allows.
    All,
    /// These, in this order.
    Only(Vec<&'static Metric>),
}

impl std::str::FromStr for Selection {
    type Err = crate::Error;

    /// Ids and family names separated by commas, or `all`.
    fn from_str(list: &str) -> Result<Self> {
        let mut chosen: Vec<&'static Metric> = Vec::new();
        for word in list.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            let word = word.to_ascii_lowercase();
            let named: Vec<&'static Metric> = match word.as_str() {
                "all" => return Ok(Self::All),
                "default" => Metric::all()
                    .iter()
                    .copied()
                    .filter(|m| m.default && m.family != Family::Internal)
                    .collect(),
                // learn-to-cluster's word for precision, recall and F.
                "pairwise" => {
                    Metric::all().iter().copied().filter(|metric| metric.id.starts_with(&word)).collect()
                }
                family if Family::NAMES.contains(&family) => {
                    let family: Family = family.parse()?;
                    Metric::all().iter().copied().filter(|metric| metric.family == family).collect()
                }
                id => vec![Metric::find(id)?],
            };
            for metric in named {
                if !chosen.contains(&metric) {
                    chosen.push(metric);
                }
            }
        }
        ensure!(!chosen.is_empty(), "no metric is named. `clusterscore metrics` lists them.");
        Ok(Self::Only(chosen))
    }
}

impl Selection {
    /// The chosen metrics among those that `available` accepts. Naming another is an error that ends in `why`.
    pub(crate) fn resolve(
        &self,
        available: impl Fn(&Metric) -> bool,
        why: &str,
    ) -> Result<Vec<&'static Metric>> {
        let Self::Only(named) = self else {
            let wanted = |metric: &&Metric| (metric.default || *self == Self::All) && available(metric);
            return Ok(Metric::all().iter().copied().filter(wanted).collect());
        };
        match named.iter().find(|metric| !available(metric)) {
            None => Ok(named.clone()),
            Some(metric) => {
                let others: Vec<_> = Metric::all().iter().filter(|m| available(m)).map(|m| m.id).collect();
                let misplaced = metric.family == Family::Internal && !available(&internal::METRICS[0]);
                let why = if misplaced { "needs points: use `internal`" } else { why };
                Err(invalid!("{} {why}. The choices here are {}.", metric.id, others.join(", ")))
            }
        }
    }
}
