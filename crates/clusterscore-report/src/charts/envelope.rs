//! Reducing a sweep's curve, which may have millions of points, to one entry for each column of a chart.

use clusterscore::sweep::{Best, Sweep};

/// The ends of a chart's threshold axis. Infinite thresholds are drawn at the nearer end.
#[derive(Clone, Copy)]
pub struct ThresholdRange {
    pub strictest: f64,
    pub loosest: f64,
}

impl ThresholdRange {
    pub fn of(sweep: &Sweep) -> Self {
        let mut finite = sweep.thresholds.iter().copied().filter(|threshold| threshold.is_finite());
        let strictest = finite.next().unwrap_or(0.0);
        Self { strictest, loosest: finite.next_back().unwrap_or(strictest) }
    }
}

/// The ends of a chart's value axis, which always covers 0 to 1.
pub struct ValueRange {
    pub low: f64,
    pub high: f64,
}

impl ValueRange {
    pub fn of<'a>(values: impl IntoIterator<Item = &'a f64>) -> Self {
        let mut range = Self { low: 0.0, high: 1.0 };
        for value in values {
            range.low = value.min(range.low);
            range.high = value.max(range.high);
        }
        range
    }
}

/// The values of a curve that fall in one column.
#[derive(Clone, Copy)]
pub struct Span {
    pub least: f64,
    pub greatest: f64,
    pub last: f64,
}

impl Span {
    fn flat(value: f64) -> Self {
        Self { least: value, greatest: value, last: value }
    }
}

/// The curve whose best point is `best`.
pub fn values_of<'a>(sweep: &'a Sweep, best: &Best) -> &'a [f64] {
    sweep.curves.iter().find(|curve| curve.metric == best.metric).map_or(&[], |curve| &curve.values)
}

/// The span of `values` in each column, from strict to loose. It is `None` before the first threshold.
pub fn envelope(sweep: &Sweep, values: &[f64], columns: usize) -> Vec<Option<Span>> {
    let ThresholdRange { strictest, loosest } = ThresholdRange::of(sweep);
    let mut spans: Vec<Option<Span>> = vec![None; columns];
    for (threshold, &value) in sweep.thresholds.iter().zip(values) {
        let fraction = (threshold - strictest) / (loosest - strictest);
        let column = ((fraction * columns as f64) as usize).min(columns - 1);
        let span = spans[column].get_or_insert(Span::flat(value));
        span.least = span.least.min(value);
        span.greatest = span.greatest.max(value);
        span.last = value;
    }
    // The clustering does not change between thresholds, so an empty column repeats the last value.
    for column in 1..columns {
        if spans[column].is_none() {
            spans[column] = spans[column - 1].map(|before| Span::flat(before.last));
        }
    }
    spans
}
