//! The result of `internal`.

use std::io::{self, Write};

use clusterscore::building::merge_notes;
use clusterscore::building::words::{counted, grouped};
use clusterscore::internal::Rating;
use clusterscore::{Metric, Note};

use super::layout::{goes_side_by_side, input_blocks, mark_best_runs};
use crate::charts;
use crate::document::{Block, Cell, Table, Unit, shortened};
use crate::formats::json::{self, Runs, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// One or more labelings of the same points.
pub struct InternalView {
    /// Each labeling's name and indices.
    pub runs: Vec<Rating>,
    /// How many of the worst clusters to list. By default, JSON lists all, and tables list ten of a single run.
    pub top: Option<usize>,
    /// How each file was read.
    pub inputs: Vec<String>,
}

/// The indices of the run that has most. In a report, only a run with noise has those for noise.
fn metrics(runs: &[Rating]) -> Vec<&'static Metric> {
    match runs.iter().max_by_key(|run| run.scores.iter().len()) {
        Some(fullest) => fullest.scores.iter().map(|score| score.metric).collect(),
        None => Vec::new(),
    }
}

fn standard_error(run: &Rating, metric: &Metric) -> Option<f64> {
    run.scores.score(metric.id)?.standard_error
}

pub(super) fn table(runs: &[Rating], format: Format) -> Table {
    let metrics = metrics(runs);
    let shows_noise = runs.iter().any(|run| run.noise > 0);
    let mut columns = vec!["Run"];
    columns.extend(metrics.iter().map(|metric| metric.name));
    columns.extend(["Points", "Clusters", "Singletons", "Singleton share"]);
    if shows_noise {
        columns.extend(["Noise", "Noise share"]);
    }

    let mut rows = Vec::new();
    for run in runs {
        let mut row = vec![Cell::from(run.name())];
        row.extend(metrics.iter().map(|metric| Cell::score_in(&run.scores, metric)));
        row.extend([run.items, run.real_clusters, run.real_singletons()].map(Cell::from));
        row.push(Cell::in_unit(
            run.real_singletons() as f64 / run.real_clusters.max(1) as f64,
            Unit::Percent,
        ));
        if shows_noise {
            row.extend([run.noise.into(), Cell::in_unit(run.noise_share(), Unit::Percent)]);
        }
        rows.push(row);
    }
    let mut table = Table::new(columns, rows);
    mark_best_runs(&mut table, &metrics);
    if goes_side_by_side(&table, format) { table.transposed("Metric") } else { table }
}

fn worst_cluster_blocks(run: &Rating, top: usize) -> Vec<Block> {
    let mut rows = Vec::new();
    for cluster in run.worst.iter().take(top) {
        rows.push(vec![
            shortened(&cluster.label, 40).into(),
            cluster.size.into(),
            Cell::in_unit(cluster.silhouette, Unit::Share),
            cluster.radius.map_or(Cell::Blank, Cell::plain),
            shortened(&cluster.nearest, 40).into(),
        ]);
    }
    let heading = format!(
        "{}: the worst {} of {} of two or more",
        run.name(),
        grouped(rows.len()),
        counted(run.worst.len(), "cluster")
    );
    let table = Table::new(["Cluster", "Size", "Silhouette", "Radius", "Nearest"], rows);
    vec![Block::Heading(heading), Block::Table(table)]
}

impl View for InternalView {
    fn title(&self) -> String {
        "Scores without truth".into()
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let mut blocks = input_blocks(&self.inputs, format);
        blocks.push(Block::Table(table(&self.runs, format)));
        if format == Format::Table && self.runs.len() > 1 {
            blocks.push(Block::Text("* marks the best.".into()));
        }
        let top = self.top.unwrap_or(if self.runs.len() == 1 { 10 } else { 0 });
        for run in self.runs.iter().filter(|run| !run.worst.is_empty()) {
            if format == Format::Html {
                blocks.push(Block::Figures(vec![charts::silhouettes::figure(run)]));
            }
            if top > 0 {
                blocks.extend(worst_cluster_blocks(run, top));
            }
        }
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        let by_run: Vec<_> = self.runs.iter().map(|run| (run.name(), run.notes.as_slice())).collect();
        merge_notes(&by_run)
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let top = self.top.unwrap_or(usize::MAX);
        let runs: Vec<_> = self.runs.iter().map(|run| run.with_top(top)).collect();
        let inputs = &self.inputs;
        match runs.as_slice() {
            [only] => json::write(WithInputs { result: only, inputs }, style, out),
            runs => json::write(WithInputs { result: Runs { runs }, inputs }, style, out),
        }
    }

    fn records(&self) -> Table {
        let metrics = metrics(&self.runs);
        let mut estimated = metrics.clone();
        estimated.retain(|metric| self.runs.iter().any(|run| standard_error(run, metric).is_some()));

        let mut table = Table::new(["name", "items", "clusters", "singletons"], []);
        table.columns.extend(metrics.iter().map(|metric| metric.id.into()));
        table.columns.extend(estimated.iter().map(|metric| format!("{}_standard_error", metric.id)));
        let shows_noise = self.runs.iter().any(|run| run.noise > 0);
        if shows_noise {
            table.columns.push("noise".into());
        }
        for run in &self.runs {
            let mut row =
                vec![run.name().into(), run.items.into(), run.clusters.into(), run.singletons.into()];
            row.extend(run.scores.iter().map(Cell::from));
            for metric in &estimated {
                row.push(Cell::metric(metric, standard_error(run, metric)));
            }
            if shows_noise {
                row.push(run.noise.into());
            }
            table.rows.push(row);
        }
        table
    }
}
