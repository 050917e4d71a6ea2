//! A number in a table, and how it is rounded for people.

use clusterscore::Metric;

use crate::style::Style;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Unit {
    #[default]
    Plain,
    /// Shown in percent if asked.
    Share,
    /// Always shown in percent, with a percent sign.
    Percent,
    /// Shown with this many decimal places, whatever was asked.
    Places(usize),
}

#[derive(Clone, Copy, Default)]
pub struct Number {
    /// `None` if it is undefined.
    pub value: Option<f64>,
    pub unit: Unit,
    /// Whether a positive value gets a plus sign.
    pub signed: bool,
    /// Whether it is the best among several runs.
    pub best: bool,
    /// The low and the high end of its confidence interval.
    pub interval: Option<(f64, f64)>,
    pub standard_error: Option<f64>,
}

impl Number {
    pub fn of(metric: &Metric, value: Option<f64>) -> Self {
        let unit = if metric.is_share() { Unit::Share } else { Unit::Plain };
        Self { value, unit, ..Self::default() }
    }

    /// `value`, in percent if this number is shown so.
    pub fn scaled(&self, value: f64, style: Style) -> f64 {
        let in_percent = self.unit == Unit::Percent || (self.unit == Unit::Share && style.percent);
        if in_percent { 100.0 * value } else { value }
    }

    /// Rounds `value`, which is this number's own value, its standard error or an end of its interval.
    pub fn rounded(&self, value: f64, style: Style) -> String {
        let value = self.scaled(value, style);
        let places = match self.unit {
            Unit::Share if style.percent => style.digits.unwrap_or(2),
            Unit::Share | Unit::Plain => style.digits.unwrap_or(4),
            Unit::Percent => 1,
            Unit::Places(places) => places,
        };
        let sign = if self.signed && value > 0.0 { "+" } else { "" };
        let suffix = if self.unit == Unit::Percent { "%" } else { "" };

        let is_huge = value.is_finite() && value.abs() >= 1e12;
        let is_tiny = value != 0.0 && value.abs() < 1e-5;
        let would_read_as_zero = is_tiny && self.unit == Unit::Plain && style.digits.is_none();
        if is_huge || would_read_as_zero {
            format!("{sign}{value:.places$e}")
        } else {
            format!("{sign}{value:.places$}{suffix}")
        }
    }

    /// The standard error and the interval, each led by a space.
    pub fn uncertainty(&self, style: Style) -> String {
        let mut text = String::new();
        if let Some(error) = self.standard_error {
            text += &format!(" ± {}", self.rounded(error, style));
        }
        if let Some((low, high)) = self.interval {
            text += &format!(" [{}, {}]", self.rounded(low, style), self.rounded(high, style));
        }
        text
    }
}
