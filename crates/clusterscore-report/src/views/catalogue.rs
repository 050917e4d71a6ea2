//! The result of `metrics`.

use std::io::{self, Write};

use clusterscore::NOTATION;
use clusterscore::Note;
use clusterscore::{Better, Metric};

use crate::document::{Block, Table};
use crate::formats::json;
use crate::style::{Format, Style};
use crate::view::View;

/// Entries of the metric catalogue.
pub struct Catalogue {
    /// The metrics.
    pub metrics: Vec<&'static Metric>,
    /// Gives each in full, and not as one line.
    pub in_full: bool,
}

fn better(metric: &Metric) -> &'static str {
    match metric.better {
        Better::Higher => "higher",
        Better::Lower => "lower",
        Better::Neither => "neither",
    }
}

fn entry(metric: &Metric) -> [Block; 6] {
    let direction = if metric.better == Better::Neither {
        "it describes, and does not rank".into()
    } else {
        format!("{} is better", better(metric))
    };
    [
        Block::Heading(format!("{}: {}", metric.id, metric.name)),
        Block::Text(metric.meaning.into()),
        Block::Text(format!("Formula: {}.", metric.formula)),
        Block::Text(format!(
            "Range: {} to {}; {direction}.{}",
            metric.range.0,
            metric.range.1,
            if metric.default { " It is in the default set." } else { "" }
        )),
        Block::Text(format!("When it misleads: {}", metric.misleads)),
        Block::Text(format!("Source: {}.", metric.source)),
    ]
}

impl View for Catalogue {
    fn title(&self) -> String {
        "Metrics".into()
    }

    fn blocks(&self, _: Format, _: Style) -> Vec<Block> {
        if self.in_full {
            return self
                .metrics
                .iter()
                .flat_map(|metric| entry(metric))
                .chain([Block::Heading("Notation".into()), Block::Text(NOTATION.into())])
                .collect();
        }
        let row = |metric: &&Metric| {
            vec![
                metric.id.into(),
                metric.family.to_string().into(),
                if metric.default { "yes" } else { "" }.into(),
                metric.meaning.into(),
            ]
        };
        let hint = "`clusterscore metrics ID` gives the formula, the range, when it misleads and the source.";
        vec![
            Block::Table(Table::new(["Id", "Family", "Default", "Meaning"], self.metrics.iter().map(row))),
            Block::Text(hint.into()),
        ]
    }

    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        #[derive(serde::Serialize)]
        struct Shape<'a> {
            metrics: &'a [&'static Metric],
            notation: &'static str,
        }
        json::write(Shape { metrics: &self.metrics, notation: NOTATION }, style, out)
    }

    fn records(&self) -> Table {
        let row = |m: &&Metric| {
            [m.id, m.name, &m.family.to_string(), better(m), m.meaning, m.formula, m.misleads, m.source]
                .map(Into::into)
                .into()
        };
        Table::new(
            ["id", "name", "family", "better", "meaning", "formula", "misleads", "source"],
            self.metrics.iter().map(row),
        )
    }
}
