//! Which metrics a user asks for, and which a task can give.

use super::error::MetricError;
use super::formula::Needs;
use super::metric::{Family, Metric};
use crate::base::advice::Task;
use crate::base::error::{Error, Result};

/// Which metrics to compute.
///
/// ```
/// let chosen: clusterscore::Selection = "ari,bcubed".parse()?;
/// assert!("bcubd".parse::<clusterscore::Selection>().is_err());
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Selection {
    /// The default set.
    #[default]
    Default,
    /// Every metric that the input allows.
    All,
    /// These, in this order.
    Only(Vec<&'static Metric>),
    /// The default set of whichever task is run, among others.
    AroundDefault {
        /// The metrics that come first.
        before: Vec<&'static Metric>,
        /// The metrics that come last.
        after: Vec<&'static Metric>,
    },
}

impl std::str::FromStr for Selection {
    type Err = Error;

    /// Ids, family names and `default`, separated by commas, or `all`.
    fn from_str(list: &str) -> Result<Self> {
        let mut chosen: Vec<&'static Metric> = Vec::new();
        let mut default_at = None;
        for word in list.split(',').map(str::trim).filter(|word| !word.is_empty()) {
            match word.to_ascii_lowercase().as_str() {
                "all" => return Ok(Self::All),
                "default" => default_at = default_at.or(Some(chosen.len())),
                word => add_new(&mut chosen, named_by(word)?),
            }
        }
        match default_at {
            Some(_) if chosen.is_empty() => Ok(Self::Default),
            Some(at) => {
                let after = chosen.split_off(at);
                Ok(Self::AroundDefault { before: chosen, after })
            }
            None if chosen.is_empty() => Err(MetricError::NoneNamed.into()),
            None => Ok(Self::Only(chosen)),
        }
    }
}

fn add_new(chosen: &mut Vec<&'static Metric>, metrics: Vec<&'static Metric>) {
    for metric in metrics {
        if !chosen.contains(&metric) {
            chosen.push(metric);
        }
    }
}

fn named_by(word: &str) -> Result<Vec<&'static Metric>> {
    if let Ok(family) = word.parse::<Family>() {
        return Ok(Metric::all_where(|metric| metric.family == family));
    }
    Ok(match word {
        // learn-to-cluster's word for precision, recall and F.
        "pairwise" => Metric::all_where(|metric| metric.family == Family::Pairs && metric.role.is_some()),
        id => vec![Metric::find(id)?],
    })
}

/// What a task has to work with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Labels,
    /// Labels, and a prediction that is matching pairs.
    Links,
    SampledTruth,
    Overlapping,
    /// Matching pairs on both sides.
    Pairs,
    JudgedPairs,
    Sweep,
    /// A sweep against matching pairs.
    SweepOfPairs,
    Points,
    PrecomputedDistances,
}

impl Scope {
    pub fn offers(self, metric: &Metric) -> bool {
        let needs = metric.needs();
        match self {
            Self::Labels => needs <= Needs::WholeTable,
            Self::Links => needs <= Needs::LinksAndItems,
            Self::SampledTruth => needs <= Needs::ClassSums,
            Self::Overlapping => needs == Needs::BCubed,
            Self::Pairs => matches!(needs, Needs::ClassSums | Needs::Links),
            Self::JudgedPairs => needs == Needs::ClassSums && metric.role.is_some(),
            Self::Sweep => needs <= Needs::Totals,
            Self::SweepOfPairs => needs == Needs::ClassSums,
            Self::Points => needs >= Needs::Distances,
            Self::PrecomputedDistances => needs == Needs::Distances,
        }
    }

    fn defaults(self) -> Vec<&'static Metric> {
        Metric::all_where(|metric| metric.default && self.offers(metric))
    }

    fn refusal(self, metric: &Metric) -> MetricError {
        let id = metric.id;
        let needs = metric.needs();
        let needs_points = Self::Points.offers(metric);
        let why = match self {
            Self::PrecomputedDistances if needs_points => "cannot be computed from distances alone",
            Self::Points | Self::PrecomputedDistances => {
                return MetricError::ForAnotherTask { id, needs: "the truth", task: Task::Evaluate };
            }
            Self::Labels if !needs_points => "needs a prediction that is matching pairs",
            Self::JudgedPairs if !needs_points => "cannot be computed from judged pairs",
            Self::SampledTruth if !needs_points => "cannot be estimated from a sampled truth",
            Self::Overlapping if !needs_points => {
                "needs a partition, and here some items are in several clusters"
            }
            Self::SweepOfPairs if needs >= Needs::Links && !needs_points => {
                "cannot be followed through a sweep"
            }
            Self::Pairs | Self::SweepOfPairs if !needs_points => {
                "depends on the items that match nothing, which pairs leave out"
            }
            Self::Sweep if !needs_points => "cannot be followed through a sweep",
            _ => return MetricError::ForAnotherTask { id, needs: "points", task: Task::Internal },
        };
        let choices = Metric::all().iter().filter(|other| self.offers(other)).map(|other| other.id).collect();
        MetricError::Unavailable { id, why, choices }
    }
}

impl Selection {
    /// The chosen metrics among those that `scope` offers. Naming any other is an error.
    pub(crate) fn resolve(&self, scope: Scope) -> Result<Vec<&'static Metric>> {
        match self {
            Self::Default => Ok(scope.defaults()),
            Self::All => Ok(Metric::all_where(|metric| scope.offers(metric))),
            Self::Only(named) => match named.iter().find(|metric| !scope.offers(metric)) {
                Some(metric) => Err(scope.refusal(metric).into()),
                None => Ok(named.clone()),
            },
            Self::AroundDefault { before, after } => {
                Self::Only(around_default(before, after, scope)).resolve(scope)
            }
        }
    }

    /// The same choice, with any of these metrics that it lacks at its end.
    #[must_use]
    pub fn including(self, metrics: &[&'static Metric]) -> Self {
        let extended = |mut chosen| {
            add_new(&mut chosen, metrics.to_vec());
            chosen
        };
        match self {
            Self::All => Self::All,
            Self::Default => Self::AroundDefault { before: Vec::new(), after: metrics.to_vec() },
            Self::Only(named) => Self::Only(extended(named)),
            Self::AroundDefault { before, after } => Self::AroundDefault { before, after: extended(after) },
        }
    }

    /// The chosen metrics where there is no task, as in a catalogue. The default set is that of scoring labels.
    pub fn metrics(&self) -> Vec<&'static Metric> {
        match self {
            Self::Default => Scope::Labels.defaults(),
            Self::All => Metric::all().to_vec(),
            Self::Only(named) => named.clone(),
            Self::AroundDefault { before, after } => around_default(before, after, Scope::Labels),
        }
    }
}

fn around_default(
    before: &[&'static Metric],
    after: &[&'static Metric],
    scope: Scope,
) -> Vec<&'static Metric> {
    let mut chosen = before.to_vec();
    add_new(&mut chosen, scope.defaults());
    add_new(&mut chosen, after.to_vec());
    chosen
}
