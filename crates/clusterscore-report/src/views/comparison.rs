//! The result of `compare`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::analysis::{ClassChange, ClassCounts, Comparison, Difference};
use clusterscore::building::words::{counted, grouped, listed, percent};

use super::evaluation::ABOUT_NOISE;
use super::layout::input_blocks;
use crate::document::{Block, Cell, Number, Table, Unit, shortened};
use crate::formats::json::{self, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// Two runs, side by side.
pub struct ComparisonView {
    /// The comparison.
    pub comparison: Comparison,
    /// How each file was read.
    pub inputs: Vec<String>,
}

fn difference_row(difference: &Difference) -> Vec<Cell> {
    let metric = difference.metric;
    let change =
        Number { signed: true, interval: difference.interval, ..Number::of(metric, difference.value()) };
    let better = match difference.favours_b() {
        Some(true) => "B",
        Some(false) => "A",
        None if difference.interval.is_some() => "unclear",
        None => "",
    };
    vec![
        metric.name.into(),
        Cell::metric(metric, difference.a),
        Cell::metric(metric, difference.b),
        Cell::Number(change),
        better.into(),
    ]
}

/// A row for each of `differences`, and for the numbers of clusters and of noise.
fn difference_table(comparison: &Comparison, differences: &[&Difference]) -> Table {
    let Comparison { a, b, .. } = comparison;
    let change = format!("B - A [{}% interval]", percent(comparison.confidence));
    let rows = differences.iter().copied().map(difference_row);
    let mut table = Table::new(["Metric", "A", "B", &change, "Better"], rows);
    let counts = |name: &str, a: u64, b: u64| vec![name.into(), a.into(), b.into(), Cell::Blank, "".into()];
    table.rows.push(counts("Clusters", a.real_clusters, b.real_clusters));
    if a.noise + b.noise > 0 {
        table.rows.push(counts("Noise", a.noise, b.noise));
    }

    for (name, run) in [("A", a), ("B", b)] {
        let Some(clustered) = &run.clustered else { continue };
        table.columns.push(format!("{name}, clustered only"));
        let mut scores = differences.iter().map(|difference| Cell::score_in(clustered, difference.metric));
        for row in &mut table.rows {
            row.push(scores.next().unwrap_or(Cell::Blank));
        }
    }
    table
}

/// The table of some `differences`, and how to read it.
pub(super) fn difference_blocks(comparison: &Comparison, differences: &[&Difference]) -> [Block; 2] {
    let mut caption = format!("The intervals are from resampling {}.", comparison.resampled);
    if differences.len() > comparison.deciding.len() {
        let deciding = comparison.deciding.iter().map(|difference| difference.metric.name);
        caption += &format!(" The verdict rests on: {}.", listed(deciding, differences.len()));
    }
    if comparison.a.clustered.is_some() || comparison.b.clustered.is_some() {
        caption += &format!(" {ABOUT_NOISE}");
    }
    [Block::Table(difference_table(comparison, differences)), Block::Text(caption)]
}

fn change_table(title: &str, changes: &[ClassChange]) -> Table {
    let mut rows = Vec::new();
    for change in changes {
        rows.push(vec![
            shortened(&change.label, 40).into(),
            change.size.into(),
            Cell::in_unit(change.a, Unit::Share),
            Cell::in_unit(change.b, Unit::Share),
        ]);
    }
    Table::new([title, "Size", "BCubed F in A", "BCubed F in B"], rows)
}

/// How many classes B improves and harms, and those that change most.
pub(super) fn class_blocks(comparison: &Comparison) -> Vec<Block> {
    let ClassCounts { improved, harmed, fixed, broken, .. } = comparison.classes;
    let mut blocks = vec![Block::Text(format!(
        "B improves {} and harms {}. It fixes {}, now exactly one cluster each, and breaks {}.",
        counted(improved, "class"),
        grouped(harmed),
        grouped(fixed),
        grouped(broken)
    ))];
    if !comparison.improved.is_empty() {
        blocks.push(Block::Table(change_table("Most improved", &comparison.improved)));
    }
    if !comparison.harmed.is_empty() {
        blocks.push(Block::Table(change_table("Most harmed", &comparison.harmed)));
    }
    blocks
}

impl View for ComparisonView {
    fn title(&self) -> String {
        let Comparison { a, b, .. } = &self.comparison;
        format!("{} against {}", shortened(&b.name, 60), shortened(&a.name, 60))
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let comparison = &self.comparison;
        let mut blocks = input_blocks(&self.inputs, format);
        blocks.push(Block::Lead(comparison.summary()));
        blocks.extend(difference_blocks(comparison, &comparison.differences.iter().collect::<Vec<_>>()));
        blocks.extend(class_blocks(comparison));
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        self.comparison.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.comparison, inputs: &self.inputs }, style, out)
    }

    fn records(&self) -> Table {
        let mut rows = Vec::new();
        for difference in &self.comparison.differences {
            let (low, high) = difference.interval.unzip();
            let mut row = vec![Cell::from(difference.metric.id)];
            for value in [difference.a, difference.b, difference.value(), low, high] {
                row.push(Cell::metric(difference.metric, value));
            }
            rows.push(row);
        }
        Table::new(["metric", "a", "b", "difference", "low", "high"], rows)
    }
}
