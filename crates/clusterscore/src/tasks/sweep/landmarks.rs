//! The points of a curve that a user acts on.

use crate::evidence::totals::Statistics;
use crate::metrics::catalogue::Better;
use crate::{Family, Metric, Parameters};

/// "Near the best" and "a cliff" are both this share of the best value.
const TOLERANCE: f64 = 0.01;

/// A metric's best threshold; the strictest, if several tie.
#[derive(Clone, Copy, Debug)]
pub struct Best {
    /// The metric.
    pub metric: &'static Metric,
    /// The threshold.
    pub threshold: f64,
    /// The metric's value there.
    pub value: f64,
    /// The number of clusters there.
    pub clusters: u64,
    /// The strictest and loosest thresholds of the unbroken run around it that is within 1% of the value.
    pub near: (f64, f64),
    /// The first looser step that alone loses more than 1% of the value.
    pub cliff: Option<Cliff>,
}

/// A step at which a metric falls.
#[derive(Clone, Copy, Debug)]
pub struct Cliff {
    /// The threshold that lets the harmful edge in.
    pub threshold: f64,
    /// Its distance from the best threshold.
    pub distance: f64,
    /// The metric's value after the fall.
    pub value: f64,
}

impl Best {
    pub(super) fn find(
        metric: &'static Metric,
        thresholds: &[f64],
        values: &[f64],
        clusters: &[u64],
    ) -> Option<Self> {
        if metric.better == Better::Neither {
            return None;
        }
        let at = (0..values.len())
            .reduce(|best, next| if metric.prefers(values[next], values[best]) { next } else { best })?;
        let (value, slack) = (values[at], TOLERANCE * values[at].abs());
        let is_near = |&index: &usize| (values[index] - value).abs() <= slack;
        let near =
            ((0..=at).rev().take_while(is_near).last()?, (at..values.len()).take_while(is_near).last()?);
        let falls = |&next: &usize| {
            metric.prefers(values[next - 1], values[next]) && (values[next - 1] - values[next]).abs() > slack
        };
        let cliff = (at + 1..values.len()).find(falls).map(|next| Cliff {
            threshold: thresholds[next],
            distance: (thresholds[next] - thresholds[at]).abs(),
            value: values[next],
        });
        Some(Self {
            metric,
            threshold: thresholds[at],
            value,
            clusters: clusters[at],
            near: (thresholds[near.0], thresholds[near.1]),
            cliff,
        })
    }
}

/// The best recall among the thresholds that reach a required precision.
#[derive(Clone, Copy, Debug)]
pub struct OperatingPoint {
    /// The precision and recall metrics.
    pub metrics: [&'static Metric; 2],
    /// The precision asked for.
    pub required: f64,
    /// The threshold, precision and recall; `None` if no threshold is precise enough.
    pub found: Option<(f64, f64, f64)>,
}

pub(super) struct OperatingSearch([OperatingPoint; 2]);

impl OperatingSearch {
    pub fn new(required: f64) -> Self {
        Self(Family::WITH_TRADE_OFF.map(|family| OperatingPoint {
            metrics: family.trade_off(),
            required,
            found: None,
        }))
    }

    pub fn offer(&mut self, threshold: f64, statistics: &Statistics, parameters: &Parameters) {
        for point in &mut self.0 {
            let [precision, recall] = point.metrics.map(|metric| metric.value(statistics, parameters));
            if precision >= point.required && point.found.is_none_or(|found| recall > found.2) {
                point.found = Some((threshold, precision, recall));
            }
        }
    }

    pub fn finish(self) -> Vec<OperatingPoint> {
        self.0.into()
    }
}
