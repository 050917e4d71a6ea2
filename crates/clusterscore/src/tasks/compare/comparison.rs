//! The result of comparing two clusterings.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::base::note::Note;
use crate::base::serial::{ListOf, MapOf, Real};
use crate::base::words::{counted, grouped, percent};
use crate::choice;
use crate::labels::OwnedLabel;
use crate::metrics::{Better, Metric};
use crate::tasks::evaluation::Run;
use crate::tasks::options::Resample;

choice! {
    /// The outcome of a comparison, by the metrics that decide it.
    Verdict, "verdict" {
        /// B is clearly better by at least one, and clearly worse by none.
        BetterB = "b_better",
        /// The same for A.
        BetterA = "a_better",
        /// All their intervals include 0.
        Unclear = "no_clear_difference",
        /// One clearly favours A and another B.
        Disagree = "metrics_disagree",
    }
}

/// One metric of two clusterings.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The metric.
    pub metric: &'static Metric,
    /// A's value.
    pub a: Option<f64>,
    /// B's value.
    pub b: Option<f64>,
    /// The paired interval of B minus A, if the metric has intervals.
    pub interval: Option<(f64, f64)>,
}

impl Difference {
    /// B minus A.
    pub fn value(&self) -> Option<f64> {
        Some(self.b? - self.a?)
    }

    /// Whether B is the better one; `None` unless the interval excludes 0.
    pub fn favours_b(&self) -> Option<bool> {
        let (low, high) = self.interval?;
        let is_clear = (low > 0.0 || high < 0.0) && self.metric.better != Better::Neither;
        is_clear.then(|| self.metric.prefers(low, 0.0))
    }
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (low, high) = self.interval.unzip();
        let entries =
            [("a", self.a), ("b", self.b), ("difference", self.value()), ("low", low), ("high", high)];
        out.collect_map(entries.map(|(key, value)| (key, value.map(Real))))
    }
}

/// A class that fares differently under the two clusterings.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClassChange {
    /// Its label.
    #[serde(rename = "class")]
    pub label: OwnedLabel,
    /// Its items.
    pub size: u64,
    /// The BCubed F of its items under A.
    pub a: f64,
    /// The same under B.
    pub b: f64,
}

/// How many classes fare differently under B.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct ClassCounts {
    /// Those with a higher BCubed F.
    pub improved: usize,
    /// Those with a lower one.
    pub harmed: usize,
    /// Those that are exactly one cluster under B, and not under A.
    pub fixed: usize,
    /// Those that are exactly one cluster under A, and not under B.
    pub broken: usize,
}

/// Two clusterings, side by side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// A's scores.
    pub a: Run,
    /// B's scores.
    pub b: Run,
    /// Each chosen metric.
    pub differences: Vec<Difference>,
    /// Those of them that decide the verdict. Their intervals all hold together, at the level of `confidence`.
    pub deciding: Vec<Difference>,
    /// The outcome.
    pub verdict: Verdict,
    /// The level of the intervals.
    pub confidence: f64,
    /// What was resampled for them.
    pub resampled: Resample,
    /// The number of items, if the runs leave some out and are compared on those that both keep.
    pub given_items: Option<u64>,
    /// How many classes change.
    pub classes: ClassCounts,
    /// The classes that B improves most, weighted by size.
    pub improved: Vec<ClassChange>,
    /// The classes that B harms most, weighted by size.
    pub harmed: Vec<ClassChange>,
    /// What a reader should know about the two runs and the comparison.
    pub notes: Vec<Note>,
}

impl Comparison {
    /// The verdict in plain words.
    pub fn summary(&self) -> String {
        let a = &self.a.name;
        let b = &self.b.name;
        let level = percent(self.confidence);
        let names = |favours_b: Option<bool>| -> Vec<&str> {
            let alike = self.deciding.iter().filter(|difference| difference.favours_b() == favours_b);
            alike.map(|difference| difference.metric.name).collect()
        };
        let for_a = joined(&names(Some(false)), "and");
        let for_b = joined(&names(Some(true)), "and");
        let unclear = joined(&names(None), "or");
        let rest = if unclear.is_empty() {
            String::new()
        } else {
            format!(" There is no clear difference in {unclear}.")
        };
        let caveat = "This is about these two runs: with other seeds, their methods may rank otherwise.";
        let verdict = match self.verdict {
            Verdict::BetterB => {
                format!("B ({b}) is better than A ({a}) by {for_b}, with {level}% confidence.{rest} {caveat}")
            }
            Verdict::BetterA => {
                format!("A ({a}) is better than B ({b}) by {for_a}, with {level}% confidence.{rest} {caveat}")
            }
            Verdict::Unclear => {
                format!(
                    "No clear difference between A ({a}) and B ({b}) in {unclear}, at {level}% confidence."
                )
            }
            Verdict::Disagree => {
                format!(
                    "The metrics disagree: A ({a}) is better by {for_a}, and B ({b}) by {for_b}. {caveat}"
                )
            }
        };
        let Some(given) = self.given_items else { return verdict };
        format!(
            "{verdict} It covers only the {} of {} that both runs keep.",
            grouped(self.a.items),
            counted(given, "item")
        )
    }
}

/// "x", "x and y", or "x, y and z".
fn joined(names: &[&str], conjunction: &str) -> String {
    match names {
        [others @ .., last] if !others.is_empty() => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}

impl Serialize for Comparison {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let by_id = self.differences.iter().map(|difference| (difference.metric.id, difference));
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("verdict", &self.verdict)?;
        map.serialize_entry("summary", &self.summary())?;
        map.serialize_entry("confidence", &self.confidence)?;
        map.serialize_entry("resampled", &self.resampled)?;
        map.serialize_entry(
            "deciding",
            &ListOf(self.deciding.iter().map(|difference| difference.metric.id)),
        )?;
        map.serialize_entry("metrics", &MapOf(by_id))?;
        map.serialize_entry("classes", &self.classes)?;
        map.serialize_entry("improved", &self.improved)?;
        map.serialize_entry("harmed", &self.harmed)?;
        map.serialize_entry("runs", &[&self.a, &self.b])?;
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}
