//! The result of `compare`.

use clusterscore::analysis::{ClassChange, Comparison, Difference, Verdict};
use clusterscore::words::{counted, grouped};
use serde_json::{Value, json};

use super::scored::run_json;
use super::{asides, level, merged_notes, number};
use crate::document::{Block, Cell, Format, Number, Table, Unit, View, shortened};

/// Two runs, side by side.
pub struct Compared {
    /// The names of A and B.
    pub names: [String; 2],
    /// The comparison.
    pub comparison: Comparison,
    /// How each file was read.
    pub inputs: Vec<String>,
}

impl Compared {
    /// The outcome in plain words.
    pub fn verdict(&self) -> String {
        let Comparison { verdict, deciding, confidence, .. } = &self.comparison;
        let ([a, b], level) = (&self.names, level(*confidence));
        let names = |favours: Option<bool>, joint: &str| {
            deciding
                .iter()
                .filter(|difference| difference.favours_b() == favours)
                .map(|difference| difference.metric.name)
                .collect::<Vec<_>>()
                .join(joint)
        };
        let unclear = Some(names(None, " or "))
            .filter(|names| !names.is_empty())
            .map_or(String::new(), |names| format!(" {names} shows no clear difference."));
        match verdict {
            Verdict::BetterB => format!(
                "B ({b}) is better than A ({a}) by {}, with {level}% confidence.{unclear}",
                names(Some(true), " and ")
            ),
            Verdict::BetterA => format!(
                "A ({a}) is better than B ({b}) by {}, with {level}% confidence.{unclear}",
                names(Some(false), " and ")
            ),
            Verdict::Unclear => format!(
                "No clear difference between A ({a}) and B ({b}): neither {} differs with {level}% confidence.",
                names(None, " nor ")
            ),
            Verdict::Disagree => format!(
                "The metrics disagree: {} favours A ({a}) and {} favours B ({b}). Pairs weigh large classes most; BCubed weighs every item alike.",
                names(Some(false), " and "),
                names(Some(true), " and "),
            ),
        }
    }

    /// The differences and the classes that changed. `brief` leaves out metrics that have no interval.
    pub(crate) fn details(&self, brief: bool) -> Vec<Block> {
        let comparison = &self.comparison;
        let row = |difference: &Difference| {
            let change = Number {
                signed: true,
                interval: difference.interval,
                ..Number::of(difference.metric, difference.value())
            };
            let favours = difference.favours_b().map_or(
                if difference.interval.is_some() { "unclear" } else { "" },
                |b| {
                    if b { "B" } else { "A" }
                },
            );
            let [a, b] = [difference.a, difference.b].map(|value| Cell::metric(difference.metric, value));
            vec![difference.metric.name.into(), a, b, Cell::Number(change), favours.into()]
        };
        let rows = comparison
            .differences
            .iter()
            .filter(|difference| !brief || difference.interval.is_some())
            .map(row);
        let [a, b] = comparison.evaluations.each_ref().map(|evaluation| evaluation.pred_clusters.into());
        let change = format!("B - A [{}% interval]", level(comparison.confidence));
        let table = Table::new(
            ["Metric", "A", "B", &change, "Better"],
            rows.chain([vec!["Clusters".into(), a, b, Cell::Blank, "".into()]]),
        );
        let ([improved, harmed], [fixed, broken]) = (comparison.changed, comparison.exact_only);
        let summary = format!(
            "B improves {} and harms {}. It fixes {}, now exactly one cluster each, and breaks {}.",
            counted(improved, "class"),
            grouped(harmed),
            grouped(fixed),
            grouped(broken)
        );
        let mut blocks = vec![Block::Table(table), Block::Text(summary)];
        for (title, changes) in ["Most improved", "Most harmed"]
            .into_iter()
            .zip(&comparison.changes)
            .filter(|entry| !entry.1.is_empty())
        {
            let row = |change: &ClassChange| {
                [shortened(&change.label, 40).into(), change.size.into()]
                    .into_iter()
                    .chain(change.scores.map(|f| Cell::in_unit(f, Unit::Share)))
                    .collect()
            };
            blocks.push(Block::Table(Table::new(
                [title, "Size", "BCubed F in A", "BCubed F in B"],
                changes.iter().map(row),
            )));
        }
        blocks
    }
}

impl View for Compared {
    fn title(&self) -> String {
        format!("{} against {}", shortened(&self.names[1], 60), shortened(&self.names[0], 60))
    }

    fn blocks(&self, format: Format) -> Vec<Block> {
        asides(&self.inputs, format).chain([Block::Lead(self.verdict())]).chain(self.details(false)).collect()
    }

    fn notes(&self) -> Vec<String> {
        let runs =
            self.names.iter().zip(self.comparison.evaluations.iter().map(|evaluation| &evaluation.notes));
        [merged_notes(runs), super::worded(&self.comparison.notes)].concat()
    }

    fn json(&self) -> Value {
        let comparison = &self.comparison;
        let difference = |d: &Difference| {
            let (low, high) = d.interval.unzip();
            (
                d.metric.id,
                json!({ "a": number(d.a), "b": number(d.b), "difference": number(d.value()), "low": number(low), "high": number(high) }),
            )
        };
        let changes = |changes: &[ClassChange]| -> Value {
            changes.iter().map(|change| json!({ "class": change.label, "size": change.size, "a": change.scores[0], "b": change.scores[1] })).collect()
        };
        json!({
            "verdict": comparison.verdict.to_string(),
            "summary": self.verdict(),
            "confidence": comparison.confidence,
            "metrics": comparison.differences.iter().map(difference).collect::<Value>(),
            "classes": { "improved": comparison.changed[0], "harmed": comparison.changed[1], "fixed": comparison.exact_only[0], "broken": comparison.exact_only[1] },
            "improved": changes(&comparison.changes[0]),
            "harmed": changes(&comparison.changes[1]),
            "runs": self.names.iter().zip(&comparison.evaluations).map(|(name, evaluation)| run_json(name, evaluation)).collect::<Value>(),
            "notes": self.notes(),
            "inputs": self.inputs,
        })
    }

    fn records(&self) -> Table {
        let row = |d: &Difference| {
            let (low, high) = d.interval.unzip();
            [d.metric.id.into()]
                .into_iter()
                .chain([d.a, d.b, d.value(), low, high].map(|value| Cell::metric(d.metric, value)))
                .collect()
        };
        Table::new(
            ["metric", "a", "b", "difference", "low", "high"],
            self.comparison.differences.iter().map(row),
        )
    }
}
