//! The result of `internal`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::building::words::{counted, grouped};
use clusterscore::internal::{ClusterRating, Rating};

use super::{asides, oriented};
use crate::charts;
use crate::document::{Block, Cell, Table, Unit, shortened};
use crate::formats::json::{self, Runs, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// One or more labelings of the same points.
pub struct Rated {
    /// Each labeling's name and indices.
    pub runs: Vec<Rating>,
    /// How many of the worst clusters to list. By default, people see ten and programs get all.
    pub top: Option<usize>,
    /// How each file was read.
    pub inputs: Vec<String>,
}

impl Rated {
    pub(crate) fn table(runs: &[Rating], format: Format) -> Table {
        let metrics: Vec<_> =
            runs.iter().take(1).flat_map(|run| run.scores.iter()).map(|score| score.metric).collect();
        let row = |rating: &Rating| {
            let counts = [
                rating.items.into(),
                rating.clusters.into(),
                rating.singletons.into(),
                Cell::in_unit(rating.singleton_share(), Unit::Percent),
            ];
            [rating.name().into()]
                .into_iter()
                .chain(rating.scores.iter().map(Cell::from))
                .chain(counts)
                .collect()
        };
        let counts = ["Points", "Clusters", "Singletons", "Singleton share"];
        let mut table = Table::new(
            ["Run"].into_iter().chain(metrics.iter().map(|metric| metric.name)).chain(counts),
            runs.iter().map(row),
        );
        metrics.iter().enumerate().for_each(|(column, metric)| table.mark_best(column + 1, metric));
        oriented(table, format)
    }
}

impl View for Rated {
    fn title(&self) -> String {
        "Scores without truth".into()
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let mut blocks: Vec<Block> =
            asides(&self.inputs, format).chain([Block::Table(Self::table(&self.runs, format))]).collect();
        blocks.extend(
            (format == Format::Table && self.runs.len() > 1).then(|| Block::Text("* marks the best.".into())),
        );
        let top = self.top.unwrap_or(if self.runs.len() == 1 { 10 } else { 0 });
        for rating in self.runs.iter().filter(|run| !run.worst.is_empty()) {
            let name = rating.name();
            blocks.extend(
                (format == Format::Html).then(|| Block::Figures(vec![charts::silhouettes::figure(rating)])),
            );
            if top > 0 {
                let row = |cluster: &ClusterRating| {
                    let (label, nearest) = (shortened(&cluster.label, 40), shortened(&cluster.nearest, 40));
                    vec![
                        label.into(),
                        cluster.size.into(),
                        Cell::in_unit(cluster.silhouette, Unit::Share),
                        cluster.radius.map_or(Cell::Blank, Cell::plain),
                        nearest.into(),
                    ]
                };
                let (shown, all) =
                    (grouped(top.min(rating.worst.len())), counted(rating.worst.len(), "cluster"));
                blocks.push(Block::Heading(format!("{name}: the worst {shown} of {all} of two or more")));
                blocks.push(Block::Table(Table::new(
                    ["Cluster", "Size", "Silhouette", "Radius", "Nearest"],
                    rating.worst.iter().take(top).map(row),
                )));
            }
        }
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        clusterscore::building::merge_notes(
            &self.runs.iter().map(|run| (run.name(), &run.notes[..])).collect::<Vec<_>>(),
        )
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let top = self.top.unwrap_or(usize::MAX);
        match &self.runs[..] {
            [only] => {
                json::write(WithInputs { result: only.with_top(top), inputs: &self.inputs }, style, out)
            }
            runs => json::write(
                WithInputs {
                    result: Runs { runs: &runs.iter().map(|run| run.with_top(top)).collect::<Vec<_>>() },
                    inputs: &self.inputs,
                },
                style,
                out,
            ),
        }
    }

    fn records(&self) -> Table {
        let errors = |rating: &Rating| {
            rating
                .scores
                .iter()
                .filter_map(|score| Some((score.metric, score.standard_error?)))
                .collect::<Vec<_>>()
        };
        let sampled =
            self.runs.iter().map(|run| errors(run)).find(|errors| !errors.is_empty()).unwrap_or_default();
        let ids =
            self.runs.iter().take(1).flat_map(|run| run.scores.iter()).map(|score| score.metric.id.into());
        let row = |rating: &Rating| {
            let counts =
                [rating.name().into(), rating.items.into(), rating.clusters.into(), rating.singletons.into()];
            let errors = sampled.iter().map(|(metric, _)| {
                Cell::metric(metric, rating.scores.score(metric.id).and_then(|score| score.standard_error))
            });
            counts.into_iter().chain(rating.scores.iter().map(Cell::from)).chain(errors).collect()
        };
        let columns = ["name", "items", "clusters", "singletons"].map(String::from).into_iter().chain(ids);
        Table::new(
            columns.chain(sampled.iter().map(|(metric, _)| format!("{}_standard_error", metric.id))),
            self.runs.iter().map(row),
        )
    }
}
