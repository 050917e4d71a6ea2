//! The result of `metrics`.

use std::io::{self, Write};

use clusterscore::wording::{Advice, Task};
use clusterscore::{Better, Metric, NOTATION, Note};
use serde::Serialize;

use crate::document::{Block, Table};
use crate::formats::json;
use crate::style::{Format, Style};
use crate::view::View;

/// Entries of the metric catalogue.
pub struct CatalogueView {
    /// The metrics.
    pub metrics: Vec<&'static Metric>,
    /// Gives each in full, and not as one line.
    pub in_full: bool,
}

#[derive(Serialize)]
struct WithNotation<'a> {
    metrics: &'a [&'static Metric],
    notation: &'static str,
}

fn range_text(metric: &Metric) -> String {
    let (least, greatest) = metric.range;
    let direction = match metric.better {
        Better::Higher => "higher is better",
        Better::Lower => "lower is better",
        Better::Neither => "it describes, and does not rank",
    };
    let mut text = format!("Range: {least} to {greatest}; {direction}.");
    if metric.default {
        text += " It is in the default set.";
    }
    text
}

fn full_entries(metrics: &[&Metric]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for metric in metrics {
        blocks.extend([
            Block::Heading(format!("{}: {}", metric.id, metric.name)),
            Block::Text(metric.meaning.into()),
            Block::Text(format!("Formula: {}.", metric.formula)),
            Block::Text(range_text(metric)),
            Block::Text(format!("When it misleads: {}", metric.misleads)),
            Block::Text(format!("Source: {}.", metric.source)),
        ]);
    }
    blocks.push(Block::Heading("Notation".into()));
    blocks.push(Block::Text(NOTATION.into()));
    blocks
}

fn summary(metrics: &[&Metric], style: Style) -> Vec<Block> {
    let mut rows = Vec::new();
    for metric in metrics {
        let is_default = if metric.default { "yes" } else { "" };
        rows.push(vec![
            metric.id.into(),
            metric.family.to_string().into(),
            is_default.into(),
            metric.meaning.into(),
        ]);
    }
    let mut blocks = vec![Block::Table(Table::new(["Id", "Family", "Default", "Meaning"], rows))];
    let hint = Advice::new(
        "Look up an id in {} for the formula, the range, when it misleads and the source.",
        Task::Metrics,
    );
    blocks.extend(hint.worded(style.wording).map(Block::Text));
    blocks
}

impl View for CatalogueView {
    fn title(&self) -> String {
        "Metrics".into()
    }

    fn blocks(&self, _: Format, style: Style) -> Vec<Block> {
        if self.in_full { full_entries(&self.metrics) } else { summary(&self.metrics, style) }
    }

    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithNotation { metrics: &self.metrics, notation: NOTATION }, style, out)
    }

    fn records(&self) -> Table {
        let mut rows = Vec::new();
        for metric in &self.metrics {
            rows.push(vec![
                metric.id.into(),
                metric.name.into(),
                metric.family.to_string().into(),
                metric.better.to_string().into(),
                metric.meaning.into(),
                metric.formula.into(),
                metric.misleads.into(),
                metric.source.into(),
            ]);
        }
        Table::new(["id", "name", "family", "better", "meaning", "formula", "misleads", "source"], rows)
    }
}
