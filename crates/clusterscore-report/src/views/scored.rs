//! The result of `eval`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::building::words::{counted, grouped, percent};
use clusterscore::{Metric, Run};

use super::{asides, oriented};
use crate::document::{Block, Cell, Number, Table};
use crate::formats::json::{self, Runs, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// One or more runs against the truth.
pub struct Scored {
    /// Each run's name and scores.
    pub runs: Vec<Run>,
    /// How each file was read.
    pub inputs: Vec<String>,
}

impl Scored {
    /// Those of any run: an overlapping one has fewer than the others.
    fn metrics(&self) -> Vec<&'static Metric> {
        let fullest = self.runs.iter().max_by_key(|evaluation| evaluation.iter().len());
        fullest.into_iter().flat_map(|evaluation| evaluation.iter()).map(|score| score.metric).collect()
    }

    fn shares_truth(&self) -> bool {
        self.runs
            .windows(2)
            .all(|pair| (pair[0].items, pair[0].truth_clusters) == (pair[1].items, pair[1].truth_clusters))
    }

    pub(crate) fn table(&self, format: Format) -> Table {
        let (metrics, counts) = (self.metrics(), if self.shares_truth() { 2 } else { 4 });
        let row = |run: &Run| {
            let scores = metrics.iter().map(|metric| run.score(metric.id).map_or(Cell::Blank, Cell::from));
            let sizes =
                [run.pred_clusters, run.pred_singletons, run.items, run.truth_clusters].map(Cell::from);
            [run.name.as_str().into()]
                .into_iter()
                .chain(scores)
                .chain(sizes.into_iter().take(counts))
                .collect()
        };
        let sizes = ["Clusters", "Singletons", "Items", "Classes"].into_iter().take(counts);
        let mut table = Table::new(
            ["Run"].into_iter().chain(metrics.iter().map(|metric| metric.name)).chain(sizes),
            self.runs.iter().map(row),
        );
        metrics.iter().enumerate().for_each(|(column, metric)| table.mark_best(column + 1, metric));
        oriented(table, format)
    }
}

impl View for Scored {
    fn title(&self) -> String {
        "Scores against the truth".into()
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let (mut blocks, table): (Vec<Block>, _) =
            (asides(&self.inputs, format).collect(), self.table(format));
        let Some(first) = self.runs.first() else { return blocks };
        let mut key = Vec::new();
        if self.shares_truth() {
            let (items, classes) = (counted(first.items, "item"), counted(first.truth_clusters, "class"));
            key.push(format!(
                "{items} in {classes}, {} of them singletons.",
                grouped(first.truth_singletons)
            ));
        }
        key.extend(first.confidence.map(|share| format!("Brackets hold {}% intervals.", percent(share))));
        key.extend(
            first
                .iter()
                .any(|score| score.standard_error.is_some())
                .then(|| "± gives one standard error.".into()),
        );
        key.extend(
            (format == Format::Table && table.rows.iter().flatten().any(Cell::is_best))
                .then(|| "* marks the best.".into()),
        );
        blocks.push(Block::Table(table));
        blocks.extend((!key.is_empty()).then(|| Block::Text(key.join(" "))));
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        clusterscore::building::merge_notes(
            &self.runs.iter().map(|run| (run.name.as_str(), &run.notes[..])).collect::<Vec<_>>(),
        )
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: Runs { runs: &self.runs }, inputs: &self.inputs }, style, out)
    }

    fn records(&self) -> Table {
        type Part = fn(&clusterscore::Score) -> Option<f64>;
        let parts: [(&str, Part); 4] = [
            ("", |score| score.value),
            ("_low", |score| Some(score.interval?.0)),
            ("_high", |score| Some(score.interval?.1)),
            ("_standard_error", |score| score.standard_error),
        ];
        let all =
            self.metrics().into_iter().flat_map(|metric| parts.map(|(suffix, part)| (metric, suffix, part)));
        let columns: Vec<_> = all
            .filter(|(metric, suffix, part)| {
                suffix.is_empty() || self.runs.iter().any(|run| run.score(metric.id).and_then(part).is_some())
            })
            .collect();
        let row = |run: &Run| {
            let counts =
                [run.items, run.truth_clusters, run.pred_clusters, run.truth_singletons, run.pred_singletons]
                    .map(Cell::from);
            let scores = columns.iter().map(|(metric, _, part)| {
                Cell::Number(Number::of(metric, run.score(metric.id).and_then(part)))
            });
            [run.name.as_str().into()].into_iter().chain(counts).chain(scores).collect()
        };
        let counts =
            ["name", "items", "truth_clusters", "pred_clusters", "truth_singletons", "pred_singletons"]
                .map(String::from);
        Table::new(
            counts
                .into_iter()
                .chain(columns.iter().map(|(metric, suffix, _)| format!("{}{suffix}", metric.id))),
            self.runs.iter().map(row),
        )
    }
}
