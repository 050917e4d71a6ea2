//! The result of `eval`.

use std::io::{self, Write};

use clusterscore::building::merge_notes;
use clusterscore::building::words::{counted, grouped, percent};
use clusterscore::{Metric, Note, Run, Scores};

use super::layout::{goes_side_by_side, input_blocks, mark_best_runs};
use crate::document::{Block, Cell, Table};
use crate::formats::json::{self, Runs, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// One or more runs against the truth.
pub struct EvaluationView {
    /// Each run's name and scores.
    pub runs: Vec<Run>,
    /// How each file was read.
    pub inputs: Vec<String>,
}

/// The metrics of the run that has most. A run with overlapping clusters has fewer than the others.
fn metrics(runs: &[Run]) -> Vec<&'static Metric> {
    match runs.iter().max_by_key(|run| run.iter().len()) {
        Some(fullest) => fullest.iter().map(|score| score.metric).collect(),
        None => Vec::new(),
    }
}

/// Runs that drop different items are scored against different parts of the truth.
fn share_truth(runs: &[Run]) -> bool {
    runs.array_windows()
        .all(|[run, next]| run.items == next.items && run.truth_clusters == next.truth_clusters)
}

/// The heading of the scores on the items that are not noise.
pub(super) const CLUSTERED: &str = "Clustered only";

/// What the scores of a run with noise are on, as a sentence.
pub(super) const ABOUT_NOISE: &str =
    "Each item of noise is scored as a cluster of its own; \"clustered only\" leaves those out.";

/// Says what the brackets hold, if there are intervals.
pub(super) fn about_intervals(runs: &[Run]) -> Option<String> {
    let first = runs.iter().find(|run| run.confidence.is_some())?;
    let mut units: Vec<String> = runs.iter().filter_map(|run| Some(run.resampled?.to_string())).collect();
    units.sort_unstable();
    units.dedup();
    let drawn = if units.is_empty() {
        String::new()
    } else {
        format!(" They are from resampling {}.", units.join(" or "))
    };
    Some(format!("Brackets hold {}% intervals.{drawn}", percent(first.confidence?)))
}

pub(super) fn table(runs: &[Run], format: Format) -> Table {
    let metrics = metrics(runs);
    let shows_noise = runs.iter().any(|run| run.noise > 0);
    let shows_truth = !share_truth(runs);

    let mut columns = vec!["Run"];
    columns.extend(metrics.iter().map(|metric| metric.name));
    columns.extend(["Clusters", "Singletons"]);
    if shows_noise {
        columns.push("Noise");
    }
    if shows_truth {
        columns.extend(["Items", "Classes"]);
    }
    let row_of = |name: String, scores: &Scores| -> Vec<Cell> {
        let cells = metrics.iter().map(|metric| Cell::score_in(scores, metric));
        [name.into()].into_iter().chain(cells).collect()
    };

    let mut table = Table::new(columns, []);
    for run in runs {
        let mut row = row_of(run.name.clone(), run);
        row.extend([run.real_clusters, run.real_singletons()].map(Cell::from));
        if shows_noise {
            row.push(run.noise.into());
        }
        if shows_truth {
            row.extend([run.items, run.truth_clusters].map(Cell::from));
        }
        table.rows.push(row);
    }
    // Giving up on hard items raises the scores of the rest, so those do not compete.
    mark_best_runs(&mut table, &metrics);
    let is_side_by_side = goes_side_by_side(&table, format);
    for (index, run) in runs.iter().enumerate().rev() {
        let Some(clustered) = &run.clustered else { continue };
        let name = if is_side_by_side { CLUSTERED.into() } else { format!("{}, clustered only", run.name) };
        let mut row = row_of(name, clustered);
        row.resize(table.columns.len(), Cell::Blank);
        table.rows.insert(index + 1, row);
    }
    if is_side_by_side { table.transposed("Metric") } else { table }
}

/// The sentences under the table: the size of the truth, and what each mark means.
fn caption(runs: &[Run], table: &Table, format: Format) -> Vec<String> {
    let mut sentences = Vec::new();
    let first = &runs[0];
    if share_truth(runs) {
        sentences.push(format!(
            "{} in {}, {} of them singletons.",
            counted(first.items, "item"),
            counted(first.truth_clusters, "class"),
            grouped(first.truth_singletons)
        ));
    }
    if runs.iter().any(|run| run.clustered.is_some()) {
        sentences.push(ABOUT_NOISE.into());
    }
    sentences.extend(about_intervals(runs));
    if first.iter().any(|score| score.standard_error.is_some()) {
        sentences.push("± gives one standard error.".into());
    }
    if format == Format::Table && table.rows.iter().flatten().any(Cell::is_best) {
        sentences.push("* marks the best.".into());
    }
    sentences
}

pub(super) fn notes(runs: &[Run]) -> Vec<Note> {
    let by_run: Vec<_> = runs.iter().map(|run| (run.name.as_str(), run.notes.as_slice())).collect();
    merge_notes(&by_run)
}

/// The parts of a score, each of which has a column in CSV.
#[derive(Clone, Copy, PartialEq)]
enum Statistic {
    Value,
    Low,
    High,
    StandardError,
}

struct ScoreColumn {
    metric: &'static Metric,
    statistic: Statistic,
}

impl ScoreColumn {
    fn name(&self) -> String {
        let suffix = match self.statistic {
            Statistic::Value => "",
            Statistic::Low => "_low",
            Statistic::High => "_high",
            Statistic::StandardError => "_standard_error",
        };
        format!("{}{suffix}", self.metric.id)
    }

    fn value(&self, run: &Run) -> Option<f64> {
        let score = run.score(self.metric.id)?;
        match self.statistic {
            Statistic::Value => score.value,
            Statistic::Low => score.interval.map(|(low, _)| low),
            Statistic::High => score.interval.map(|(_, high)| high),
            Statistic::StandardError => score.standard_error,
        }
    }
}

/// Each metric's value, and those of its other statistics that some run has.
fn score_columns(runs: &[Run]) -> Vec<ScoreColumn> {
    let mut columns = Vec::new();
    for metric in metrics(runs) {
        for statistic in [Statistic::Value, Statistic::Low, Statistic::High, Statistic::StandardError] {
            let column = ScoreColumn { metric, statistic };
            if statistic == Statistic::Value || runs.iter().any(|run| column.value(run).is_some()) {
                columns.push(column);
            }
        }
    }
    columns
}

pub(super) fn records(runs: &[Run]) -> Table {
    let scores = score_columns(runs);
    let counts = ["name", "items", "truth_clusters", "pred_clusters", "truth_singletons", "pred_singletons"];
    let mut table = Table::new(counts, []);
    table.columns.extend(scores.iter().map(ScoreColumn::name));
    // These come last, so that the other columns have the same place with noise and without.
    let shows_noise = runs.iter().any(|run| run.noise > 0);
    let metrics = metrics(runs);
    if shows_noise {
        table.columns.extend(["real_clusters".into(), "noise".into()]);
        table.columns.extend(metrics.iter().map(|metric| format!("{}_clustered", metric.id)));
    }
    for run in runs {
        let mut row = vec![
            run.name.as_str().into(),
            run.items.into(),
            run.truth_clusters.into(),
            run.pred_clusters.into(),
            run.truth_singletons.into(),
            run.pred_singletons.into(),
        ];
        for column in &scores {
            row.push(Cell::metric(column.metric, column.value(run)));
        }
        if shows_noise {
            let clustered = run.clustered.as_ref().unwrap_or(run);
            row.extend([run.real_clusters, run.noise].map(Cell::from));
            row.extend(metrics.iter().map(|metric| Cell::metric(metric, clustered.get(metric.id))));
        }
        table.rows.push(row);
    }
    table
}

impl View for EvaluationView {
    fn title(&self) -> String {
        "Scores against the truth".into()
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let mut blocks = input_blocks(&self.inputs, format);
        if self.runs.is_empty() {
            return blocks;
        }
        let table = table(&self.runs, format);
        let caption = caption(&self.runs, &table, format);
        blocks.push(Block::Table(table));
        if !caption.is_empty() {
            blocks.push(Block::Text(caption.join(" ")));
        }
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        notes(&self.runs)
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: Runs { runs: &self.runs }, inputs: &self.inputs }, style, out)
    }

    fn records(&self) -> Table {
        records(&self.runs)
    }
}
