//! The result of `report`: scores, comparisons and explanations on one page.

use std::io::{self, Write};
use std::path::Path;

use clusterscore::analysis::{Comparison, Report};
use clusterscore::building::words::counted;
use clusterscore::{Note, Result, Run, Score, TradeOff};

use super::layout::input_blocks;
use super::{comparison, evaluation, explanation, internal};
use crate::charts;
use crate::document::{Block, Card, Gallery, Table, shortened};
use crate::formats::json::{self, WithInputs};
use crate::style::{Format, Style};
use crate::thumbnails::ImageFolder;
use crate::view::View;

/// With more runs than this, the table of scores is easier to read than cards.
const MOST_RUNS_WITH_CARDS: usize = 3;
const MOST_SCORE_CARDS: usize = 4;

/// A report, laid out as one page.
pub struct ReportView {
    report: Report,
    inputs: Vec<String>,
    /// One entry for each of the report's explanations.
    galleries: Vec<Galleries>,
}

/// The thumbnails of one run's faults.
#[derive(Clone, Default)]
struct Galleries {
    merged: Vec<Gallery>,
    split: Vec<Gallery>,
}

/// A run's headline scores, or else its first ones, and its number of clusters.
fn cards(run: &Run) -> Vec<Card> {
    let has_headlines = run.iter().any(|score| score.metric.headline);
    let shown = run.iter().filter(|score| score.metric.headline || !has_headlines);
    let mut cards = Vec::new();
    for score in shown.take(MOST_SCORE_CARDS) {
        cards.push(Card { name: score.metric.name, value: score.into() });
    }
    cards.push(Card { name: "Clusters", value: run.real_clusters.into() });
    if run.noise > 0 {
        cards.push(Card { name: "Noise", value: run.noise.into() });
    }
    cards
}

fn overview(report: &Report) -> Vec<Block> {
    let runs = &report.runs;
    let mut blocks = Vec::new();
    if let Some(first) = runs.first() {
        let mut text =
            format!("{} in {}.", counted(first.items, "item"), counted(first.truth_clusters, "class"));
        if let Some(sentence) = evaluation::about_intervals(runs) {
            text += &format!(" {sentence}");
        }
        if runs.iter().any(|run| run.clustered.is_some()) {
            text += &format!(" {}", evaluation::ABOUT_NOISE);
        }
        blocks.push(Block::Text(text));
    }
    if runs.len() <= MOST_RUNS_WITH_CARDS {
        for run in runs {
            if runs.len() > 1 {
                blocks.push(Block::Aside(run.name.clone()));
            }
            blocks.push(Block::Cards(cards(run)));
        }
    }
    for comparison in &report.comparisons {
        blocks.push(Block::Lead(comparison.summary()));
    }

    let mut figures = Vec::new();
    for metrics in TradeOff::all() {
        figures.extend(charts::trade_off::figure(metrics, runs));
    }
    figures.extend(charts::sizes::figure(&report.explanations));
    blocks.push(Block::Figures(figures));
    blocks
}

/// The table of scores, followed by all the notes. A single run is shown beside the baselines.
fn scores_section(report: &Report, format: Format, style: Style) -> Vec<Block> {
    let table = match report.explanations.as_slice() {
        [only] => explanation::baseline_table(only),
        _ => evaluation::table(&report.runs, format),
    };
    let mut blocks = vec![Block::Heading("Scores".into()), Block::Table(table)];
    for note in evaluation::notes(&report.runs).iter().chain(&report.notes) {
        blocks.push(Block::Aside(note.worded(style.wording)));
    }
    blocks
}

/// Metrics that have no interval are left out, since the table of scores has their values.
fn comparison_section(comparison: &Comparison) -> Vec<Block> {
    let with_intervals: Vec<_> =
        comparison.differences.iter().filter(|difference| difference.interval.is_some()).collect();
    let mut blocks =
        vec![Block::Heading(format!("{} (B) against {} (A)", comparison.b.name, comparison.a.name))];
    blocks.extend(comparison::difference_blocks(comparison, &with_intervals));
    blocks.extend(comparison::class_blocks(comparison));
    blocks
}

fn internal_section(report: &Report, format: Format) -> Vec<Block> {
    if report.ratings.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![
        Block::Heading("Without the truth".into()),
        Block::Table(internal::table(&report.ratings, format)),
    ];
    for rating in &report.ratings {
        blocks.push(Block::Figures(vec![charts::silhouettes::figure(rating)]));
    }
    blocks
}

fn glossary(report: &Report) -> Vec<Block> {
    let mut scores: Vec<&Score> = Vec::new();
    if let Some(run) = report.runs.first() {
        scores.extend(run.iter());
    }
    if let Some(rating) = report.ratings.first() {
        scores.extend(rating.scores.iter());
    }
    let rows = scores.iter().map(|score| vec![score.metric.name.into(), score.metric.meaning.into()]);
    vec![
        Block::Heading("What the metrics mean".into()),
        Block::Table(Table::new(["Metric", "Meaning"], rows)),
    ]
}

impl ReportView {
    /// The example items that each part of a fault needs, to fill its row of thumbnails.
    pub const THUMBNAILS: usize = 5;

    /// With `images`, item ids are paths within that folder, and the worst faults get thumbnails.
    pub fn new(mut report: Report, inputs: Vec<String>, images: Option<&Path>) -> Result<Self> {
        let mut galleries = vec![Galleries::default(); report.explanations.len()];
        if let Some(images) = images {
            let mut folder = ImageFolder::new(images);
            for (explanation, galleries) in report.explanations.iter().zip(&mut galleries) {
                galleries.merged = folder.galleries(&explanation.merged);
                galleries.split = folder.galleries(&explanation.split);
            }
            report.notes.extend(folder.finish()?);
        }
        Ok(Self { report, inputs, galleries })
    }

    /// The results that it shows.
    pub fn report(&self) -> &Report {
        &self.report
    }

    fn explanation_sections(&self, format: Format) -> Vec<Block> {
        let explanations = &self.report.explanations;
        let mut blocks = Vec::new();
        for (explanation, galleries) in explanations.iter().zip(&self.galleries) {
            let name = &explanation.evaluation.name;
            let suffix = if explanations.len() > 1 { format!(" in {name}") } else { String::new() };
            blocks.extend(explanation::fault_blocks(&explanation.merged, &suffix, format));
            blocks.extend(galleries.merged.iter().cloned().map(Block::Gallery));
            blocks.extend(explanation::fault_blocks(&explanation.split, &suffix, format));
            blocks.extend(galleries.split.iter().cloned().map(Block::Gallery));
            blocks.extend(explanation::slice_blocks(explanation, &suffix));
        }
        blocks
    }
}

impl View for ReportView {
    fn title(&self) -> String {
        match self.report.runs.as_slice() {
            [only] => format!("{} against the truth", shortened(&only.name, 80)),
            runs => format!("{} against the truth", counted(runs.len(), "clustering")),
        }
    }

    fn blocks(&self, format: Format, style: Style) -> Vec<Block> {
        let report = &self.report;
        let mut blocks = overview(report);
        blocks.extend(scores_section(report, format, style));
        for comparison in &report.comparisons {
            blocks.extend(comparison_section(comparison));
        }
        blocks.extend(self.explanation_sections(format));
        blocks.extend(internal_section(report, format));
        blocks.extend(glossary(report));
        blocks.extend(input_blocks(&self.inputs, format));
        blocks
    }

    /// None are left for the end of the page: they follow the table of scores.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.report, inputs: &self.inputs }, style, out)
    }

    fn records(&self) -> Table {
        evaluation::records(&self.report.runs)
    }
}
