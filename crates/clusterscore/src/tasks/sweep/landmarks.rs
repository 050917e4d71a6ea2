//! The points of a curve that a user acts on.

use serde::{Serialize, Serializer};

use super::merging::Reading;
use crate::base::serial::{self, Real};
use crate::metrics::{Better, Metric, Parameters, Scope, TradeOff};

/// "Near the best" and "a cliff" are both this share of the best value.
const TOLERANCE: f64 = 0.01;

/// A metric's best threshold; the strictest, if several tie.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Best {
    /// The metric.
    #[serde(skip)]
    pub metric: &'static Metric,
    /// The threshold.
    #[serde(serialize_with = "serial::real")]
    pub threshold: f64,
    /// The metric's value there.
    pub value: f64,
    /// The number of clusters there.
    pub clusters: u64,
    /// The strictest and loosest thresholds of the unbroken run around it that is within 1% of the value.
    #[serde(rename = "within_1_percent", serialize_with = "serial::ends")]
    pub near: (f64, f64),
    /// The first looser step that alone loses more than 1% of the value.
    pub cliff: Option<Cliff>,
}

/// A step at which a metric falls.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Cliff {
    /// The threshold that lets the harmful edge in.
    #[serde(serialize_with = "serial::real")]
    pub threshold: f64,
    /// Its distance from the best threshold.
    #[serde(serialize_with = "serial::real")]
    pub distance: f64,
    /// The metric's value after the fall.
    pub value: f64,
}

impl Best {
    /// `None` for a metric that does not rank.
    pub(super) fn find(
        metric: &'static Metric,
        values: &[f64],
        thresholds: &[f64],
        clusters: &[u64],
    ) -> Option<Self> {
        if metric.better == Better::Neither {
            return None;
        }
        let better_of =
            |best: usize, next: usize| if metric.prefers(values[next], values[best]) { next } else { best };
        let best = (0..values.len()).reduce(better_of)?;
        let value = values[best];
        let slack = TOLERANCE * value.abs();

        let is_near = |&index: &usize| (values[index] - value).abs() <= slack;
        let strictest = (0..=best).rev().take_while(is_near).last()?;
        let loosest = (best..values.len()).take_while(is_near).last()?;

        let falls = |&next: &usize| {
            let before = values[next - 1];
            metric.prefers(before, values[next]) && (before - values[next]).abs() > slack
        };
        let cliff = (best + 1..values.len()).find(falls).map(|next| Cliff {
            threshold: thresholds[next],
            distance: (thresholds[next] - thresholds[best]).abs(),
            value: values[next],
        });
        Some(Self {
            metric,
            threshold: thresholds[best],
            value,
            clusters: clusters[best],
            near: (thresholds[strictest], thresholds[loosest]),
            cliff,
        })
    }
}

/// The best recall among the thresholds that reach a required precision.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OperatingPoint {
    /// Which precision and recall.
    pub metrics: TradeOff,
    /// The precision asked for.
    pub required: f64,
    /// `None` if no threshold is precise enough.
    pub found: Option<Reached>,
}

/// The precision and the recall at a threshold.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reached {
    /// The threshold.
    pub threshold: f64,
    /// The precision there.
    pub precision: f64,
    /// The recall there.
    pub recall: f64,
}

impl Serialize for OperatingPoint {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Some(Reached { threshold, precision, recall }) = self.found else { return out.serialize_none() };
        let entries = [
            ("required", self.required),
            ("threshold", threshold),
            ("precision", precision),
            ("value", recall),
        ];
        out.collect_map(entries.map(|(key, value)| (key, Real(value))))
    }
}

/// Finds the operating points as the thresholds go by.
pub(super) struct OperatingSearch {
    points: Vec<OperatingPoint>,
}

impl OperatingSearch {
    pub fn new(required: f64, scope: Scope) -> Self {
        Self {
            points: TradeOff::all()
                .filter(|metrics| scope.offers(metrics.f))
                .map(|metrics| OperatingPoint { metrics, required, found: None })
                .collect(),
        }
    }

    pub fn offer(&mut self, threshold: f64, reading: &Reading, parameters: &Parameters) {
        for point in &mut self.points {
            let precision = point.metrics.precision.value(reading, parameters);
            let recall = point.metrics.recall.value(reading, parameters);
            if precision >= point.required && point.found.is_none_or(|found| recall > found.recall) {
                point.found = Some(Reached { threshold, precision, recall });
            }
        }
    }

    pub fn finish(self) -> Vec<OperatingPoint> {
        self.points
    }
}
