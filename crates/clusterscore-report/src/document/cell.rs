//! One cell of a table.

use clusterscore::building::words::grouped;
use clusterscore::{Metric, Score, Scores};

use super::number::{Number, Unit};
use crate::style::Style;

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Count(u128),
    Number(Number),
    /// A number that does not apply, as opposed to one that is undefined.
    Blank,
}

impl Cell {
    pub fn plain(value: impl Into<Option<f64>>) -> Self {
        Self::Number(Number { value: value.into(), ..Number::default() })
    }

    pub fn in_unit(value: f64, unit: Unit) -> Self {
        Self::Number(Number { value: Some(value), unit, ..Number::default() })
    }

    pub fn metric(metric: &Metric, value: impl Into<Option<f64>>) -> Self {
        Self::Number(Number::of(metric, value.into()))
    }

    /// Blank if the metric is not among the `scores`.
    pub fn score_in(scores: &Scores, metric: &Metric) -> Self {
        scores.score(metric.id).map_or(Self::Blank, Self::from)
    }

    /// What the cell is ranked and sorted by.
    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(*count as f64),
            Self::Number(number) => number.value,
            Self::Text(_) | Self::Blank => None,
        }
    }

    pub fn is_best(&self) -> bool {
        matches!(self, Self::Number(Number { best: true, .. }))
    }

    /// The value alone, not yet escaped.
    pub fn text(&self, style: Style) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Count(count) => grouped(count),
            Self::Number(number) => match number.value {
                Some(value) => number.rounded(value, style),
                None => "undefined".into(),
            },
            Self::Blank => String::new(),
        }
    }

    /// What follows the value: its standard error and its interval, if it has them.
    pub fn uncertainty(&self, style: Style) -> String {
        match self {
            Self::Number(number) => number.uncertainty(style),
            _ => String::new(),
        }
    }
}

impl From<&Score> for Cell {
    fn from(score: &Score) -> Self {
        Self::Number(Number {
            interval: score.interval,
            standard_error: score.standard_error,
            ..Number::of(score.metric, score.value)
        })
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count.into())
    }
}
