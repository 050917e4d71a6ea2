//! Scores, comparisons and explanations on one page.

use std::path::Path;

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::analysis::Report;
use clusterscore::building::words::{counted, listed, printable, quoted};
use clusterscore::{Evaluation, Result, TradeOff, ensure};

use crate::document::{Block, Cell, Gallery, Table, shortened};
use crate::formats::json::{self, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;
use crate::views::{Compared, Explained, FAULT_NOUNS, Rated, Scored, asides};
use crate::{charts, thumbnails};

/// A report, laid out as one page.
pub struct Page {
    report: Report,
    scored: Scored,
    comparisons: Vec<Compared>,
    explanations: Vec<(Explained, [Vec<Gallery>; 2])>,
}

impl Page {
    /// The example items that each part of a fault needs, to fill its row of thumbnails.
    pub const THUMBNAILS: usize = 5;

    /// With `images`, item ids are paths within that folder, and the worst faults get thumbnails.
    pub fn new(mut report: Report, inputs: Vec<String>, images: Option<&Path>) -> Result<Self> {
        let mut unreadable = Vec::new();
        let mut explanations = Vec::new();
        for explanation in &report.explanations {
            let galleries = [(&explanation.merged, FAULT_NOUNS[0]), (&explanation.split, FAULT_NOUNS[1])]
                .map(|(faults, nouns)| {
                    images.map_or(Vec::new(), |folder| {
                        thumbnails::galleries(faults, folder, nouns, &mut unreadable)
                    })
                });
            explanations
                .push((Explained { explanation: explanation.clone(), inputs: Vec::new() }, galleries));
        }
        let compared = |comparison| Compared { comparison, inputs: Vec::new() };
        let comparisons = report.comparisons.iter().cloned().map(compared).collect();
        if let Some(folder) = images.filter(|_| !unreadable.is_empty()) {
            let (folder, ids) =
                (printable(&folder.to_string_lossy()), listed(unreadable.iter().map(quoted), 3));
            let shown = explanations
                .iter()
                .flat_map(|entry| entry.1.iter().flatten())
                .flat_map(|gallery| &gallery.parts)
                .any(|part| !part.1.is_empty());
            ensure!(
                shown,
                "no item id names an image in {folder}: the ids are {ids}. Give the folder that the ids are paths within; JPEG, PNG, WebP and BMP are read."
            );
            report.notes.push(Note::Text(format!(
                "No readable image in {folder} for {}: {ids}.",
                counted(unreadable.len(), "item")
            )));
        }
        Ok(Self { scored: Scored { runs: report.runs.clone(), inputs }, comparisons, explanations, report })
    }

    /// The results that it shows.
    pub fn report(&self) -> &Report {
        &self.report
    }

    fn overview(&self) -> Vec<Block> {
        let runs = &self.scored.runs;
        let cards = |evaluation: &Evaluation| {
            let leading = evaluation.iter().filter(|score| {
                score.metric.headline || !evaluation.iter().any(|other| other.metric.headline)
            });
            let counts = [("Clusters".into(), evaluation.pred_clusters.into())];
            Block::Cards(
                leading
                    .take(4)
                    .map(|score| (score.metric.name.into(), Cell::from(score)))
                    .chain(counts)
                    .collect(),
            )
        };
        let first = &runs[0];
        let level = first.confidence.map_or(String::new(), |level| {
            format!(" Brackets hold {}% intervals.", clusterscore::building::words::percent(level))
        });
        let mut blocks = vec![Block::Text(format!(
            "{} in {}.{level}",
            counted(first.items, "item"),
            counted(first.truth_clusters, "class")
        ))];
        for run in runs.iter().filter(|_| runs.len() <= 3) {
            blocks.extend((runs.len() > 1).then(|| Block::Aside(run.name.clone())));
            blocks.push(cards(run));
        }
        blocks.extend(self.comparisons.iter().map(|compared| Block::Lead(compared.comparison.summary())));
        let mut figures: Vec<_> =
            TradeOff::all().filter_map(|family| charts::trade_off::figure(family, runs)).collect();
        figures.extend(charts::sizes::figure(&self.report.explanations));
        blocks.push(Block::Figures(figures));
        blocks
    }
}

impl View for Page {
    fn title(&self) -> String {
        match &self.scored.runs[..] {
            [clusterscore::Run { name, .. }] => format!("{} against the truth", shortened(name, 80)),
            runs => format!("{} against the truth", counted(runs.len(), "clustering")),
        }
    }

    fn blocks(&self, format: Format, style: Style) -> Vec<Block> {
        let mut blocks = self.overview();
        let baselines =
            self.explanations.first().filter(|_| self.scored.runs.len() == 1).map(|first| first.0.context());
        blocks.extend([
            Block::Heading("Scores".into()),
            Block::Table(baselines.unwrap_or_else(|| self.scored.table(format))),
        ]);
        blocks.extend(
            self.scored
                .notes()
                .into_iter()
                .chain(self.report.notes.iter().cloned())
                .map(|note| Block::Aside(note.worded(style.wording))),
        );
        for compared in &self.comparisons {
            blocks.push(Block::Heading(format!(
                "{} (B) against {} (A)",
                compared.comparison.b.name, compared.comparison.a.name
            )));
            blocks.extend(compared.details(true));
        }
        for (explained, galleries) in &self.explanations {
            let prefix = if self.explanations.len() > 1 {
                format!(" in {}", explained.explanation.evaluation.name)
            } else {
                String::new()
            };
            for (kind, galleries) in galleries.iter().enumerate() {
                blocks.extend(explained.faults(kind, &prefix, format));
                blocks.extend(galleries.iter().cloned().map(Block::Gallery));
            }
            blocks.extend(explained.slices(&prefix));
        }
        if !self.report.ratings.is_empty() {
            blocks.push(Block::Heading("Without the truth".into()));
            blocks.push(Block::Table(Rated::table(&self.report.ratings, format)));
            blocks.extend(
                self.report
                    .ratings
                    .iter()
                    .map(|rating| Block::Figures(vec![charts::silhouettes::figure(rating)])),
            );
        }
        let scores = self.scored.runs[0]
            .iter()
            .chain(self.report.ratings.iter().take(1).flat_map(|rating| rating.scores.iter()));
        let meanings = scores.map(|score| vec![score.metric.name.into(), score.metric.meaning.into()]);
        blocks.extend([
            Block::Heading("What the metrics mean".into()),
            Block::Table(Table::new(["Metric", "Meaning"], meanings)),
        ]);
        blocks.extend(asides(&self.scored.inputs, format));
        blocks
    }

    /// They stand beside the scores.
    fn notes(&self) -> Vec<Note> {
        Vec::new()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.report, inputs: &self.scored.inputs }, style, out)
    }

    fn records(&self) -> Table {
        self.scored.records()
    }
}
