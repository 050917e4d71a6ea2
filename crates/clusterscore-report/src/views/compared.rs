//! The result of `compare`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::analysis::{ClassChange, ClassCounts, Comparison, Difference};
use clusterscore::building::words::{counted, grouped, percent};

use super::asides;
use crate::document::{Block, Cell, Number, Table, Unit, shortened};
use crate::formats::json::{self, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// Two runs, side by side.
pub struct Compared {
    /// The comparison.
    pub comparison: Comparison,
    /// How each file was read.
    pub inputs: Vec<String>,
}

impl Compared {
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
        let [a, b] = [&comparison.a, &comparison.b].map(|evaluation| evaluation.pred_clusters.into());
        let change = format!("B - A [{}% interval]", percent(comparison.confidence));
        let table = Table::new(
            ["Metric", "A", "B", &change, "Better"],
            rows.chain([vec!["Clusters".into(), a, b, Cell::Blank, "".into()]]),
        );
        let ClassCounts { improved, harmed, fixed, broken, .. } = comparison.classes;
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
            .zip([&comparison.improved, &comparison.harmed])
            .filter(|entry| !entry.1.is_empty())
        {
            let row = |change: &ClassChange| {
                [shortened(&change.label, 40).into(), change.size.into()]
                    .into_iter()
                    .chain([change.a, change.b].map(|f| Cell::in_unit(f, Unit::Share)))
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
        format!(
            "{} against {}",
            shortened(&self.comparison.b.name, 60),
            shortened(&self.comparison.a.name, 60)
        )
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        asides(&self.inputs, format)
            .chain([Block::Lead(self.comparison.summary())])
            .chain(self.details(false))
            .collect()
    }

    fn notes(&self) -> Vec<Note> {
        self.comparison.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.comparison, inputs: &self.inputs }, style, out)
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
