//! Looking metrics up.

use std::sync::LazyLock;

use super::error::MetricError;
use super::metric::{Family, Metric, Role};
use super::{association, bcubed, information, internal, links, matching, pairs};
use crate::base::error::Result;
use crate::base::words::suggestion;

const FAMILIES: [&[Metric]; 7] = [
    pairs::METRICS,
    bcubed::METRICS,
    information::METRICS,
    association::METRICS,
    matching::METRICS,
    links::METRICS,
    internal::METRICS,
];

static CATALOGUE: LazyLock<Vec<&Metric>> = LazyLock::new(|| FAMILIES.into_iter().flatten().collect());

impl Metric {
    /// Every metric, family by family.
    pub fn all() -> &'static [&'static Self] {
        &CATALOGUE
    }

    /// The metrics that pass a test, in the catalogue's order.
    pub(crate) fn all_where(test: impl Fn(&Self) -> bool) -> Vec<&'static Self> {
        Self::all().iter().copied().filter(|metric| test(metric)).collect()
    }

    /// The metric with this id.
    pub fn find(id: &str) -> Result<&'static Self> {
        if let Some(metric) = Self::all().iter().find(|metric| metric.id == id) {
            return Ok(metric);
        }
        let known = Self::all().iter().map(|metric| metric.id).chain(Family::NAMES.iter().copied());
        Err(MetricError::Unknown { id: id.into(), suggestion: suggestion(id, known) }.into())
    }
}

/// The precision, recall and F of one family.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TradeOff {
    /// Wrong merges lower it.
    pub precision: &'static Metric,
    /// Wrong splits lower it.
    pub recall: &'static Metric,
    /// It balances the two.
    pub f: &'static Metric,
}

impl TradeOff {
    /// Those of every family that has one.
    pub fn all() -> impl Iterator<Item = Self> {
        let precisions = Metric::all().iter().filter(|metric| metric.role == Some(Role::Precision));
        precisions.filter_map(|metric| metric.family.trade_off())
    }
}

impl Family {
    /// Its precision, recall and F, if it has them.
    pub fn trade_off(self) -> Option<TradeOff> {
        let with_role = |role| {
            Metric::all().iter().copied().find(|metric| metric.family == self && metric.role == Some(role))
        };
        Some(TradeOff {
            precision: with_role(Role::Precision)?,
            recall: with_role(Role::Recall)?,
            f: with_role(Role::F)?,
        })
    }
}
