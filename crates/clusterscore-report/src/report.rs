//! Scores, comparisons and explanations on one page.

use std::path::PathBuf;

use clusterscore::analysis::{ExplainOptions, Explanation};
use clusterscore::internal::{InternalOptions, Rating, Space};
use clusterscore::words::{counted, listed, printable, quoted};
use clusterscore::{Aligned, Evaluation, Family, Options, Result, ensure};
use serde_json::{Value, json};

use crate::document::{Block, Cell, Format, Gallery, Table, View, shortened};
use crate::views::{Compared, Explained, FAULT_NOUNS, Rated, Scored, asides};
use crate::{charts, thumbnails};

/// What a report holds besides the scores.
#[derive(Default)]
pub struct ReportOptions<'a> {
    /// The metrics and rules. Intervals are always given.
    pub options: Options,
    /// The faults to list.
    pub explain: ExplainOptions,
    /// The items' points, for a silhouette plot.
    pub space: Option<&'a Space<'a>>,
    /// The ids of those points; without them they are in the truth's order.
    pub point_ids: Option<std::sync::Arc<clusterscore::LabelList>>,
    /// The folder in which item ids name images.
    pub images: Option<PathBuf>,
}

/// Everything that is known about some runs.
pub struct Report {
    scored: Scored,
    /// Each later run against the first.
    comparisons: Vec<Compared>,
    explanations: Vec<(Explained, [Vec<Gallery>; 2])>,
    ratings: Vec<(String, Rating)>,
    notes: Vec<String>,
}

impl Report {
    /// Scores, explains and compares the predictions of `aligned`, which are called `names`.
    pub fn new(
        aligned: &Aligned,
        names: &[String],
        inputs: Vec<String>,
        settings: &ReportOptions<'_>,
    ) -> Result<Self> {
        let options = Options {
            confidence: settings.options.confidence.or(Some(Default::default())),
            ..settings.options.clone()
        };
        let explain = ExplainOptions {
            examples: if settings.images.is_some() { 5 } else { 3 },
            ..settings.explain.clone()
        };
        let (mut runs, mut comparisons, mut explanations, mut ratings) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (mut unreadable, mut notes) = (Vec::new(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            if options.rules.sampled_truth.is_some() {
                runs.push((name.clone(), aligned.evaluate(index, &options)?));
            } else {
                let explanation = aligned.explain(index, &options, &explain)?;
                let galleries = [(&explanation.merged, FAULT_NOUNS[0]), (&explanation.split, FAULT_NOUNS[1])]
                    .map(|(faults, nouns)| {
                        settings.images.as_ref().map_or(Vec::new(), |folder| {
                            thumbnails::galleries(faults, folder, nouns, &mut unreadable)
                        })
                    });
                runs.push((name.clone(), explanation.evaluation.clone()));
                explanations
                    .push((Explained { name: name.clone(), explanation, inputs: Vec::new() }, galleries));
            }
            if index > 0 {
                let comparison = aligned.compare(0, index, &options, 5)?;
                comparisons.push(Compared {
                    names: [names[0].clone(), name.clone()],
                    comparison,
                    inputs: Vec::new(),
                });
            }
            if let Some(space) = settings.space {
                let internal = InternalOptions { rules: options.rules, ..InternalOptions::default() };
                let (mut labeling, ids) = (aligned.prediction(index)?, settings.point_ids.as_ref());
                labeling.items.ids = labeling.items.ids.filter(|_| ids.is_some());
                match space.rate_by_id(&mut labeling, ids, &internal) {
                    Ok(rating) => ratings.push((name.clone(), rating)),
                    Err(error) if error.kind() == clusterscore::ErrorKind::Invalid => {
                        notes.push(format!("There is no silhouette plot: {error}"))
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        if let Some(folder) = settings.images.as_ref().filter(|_| !unreadable.is_empty()) {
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
            notes.push(format!(
                "No readable image in {folder} for {}: {ids}.",
                counted(unreadable.len(), "item")
            ));
        }
        Ok(Self { scored: Scored { runs, inputs }, comparisons, explanations, ratings, notes })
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
        let first = &runs[0].1;
        let level = first.confidence.map_or(String::new(), |level| {
            format!(" Brackets hold {}% intervals.", crate::views::level(level))
        });
        let mut blocks = vec![Block::Text(format!(
            "{} in {}.{level}",
            counted(first.items, "item"),
            counted(first.truth_clusters, "class")
        ))];
        for (name, evaluation) in runs.iter().filter(|_| runs.len() <= 3) {
            blocks.extend((runs.len() > 1).then(|| Block::Aside(name.clone())));
            blocks.push(cards(evaluation));
        }
        blocks.extend(self.comparisons.iter().map(|compared| Block::Lead(compared.verdict())));
        let scores: Vec<_> =
            runs.iter().map(|(name, evaluation)| (name.as_str(), &evaluation.scores)).collect();
        let mut figures: Vec<_> = Family::WITH_TRADE_OFF
            .into_iter()
            .filter_map(|family| charts::trade_off(family, &scores))
            .collect();
        fn sizes(explanation: &Explanation, side: usize) -> &[(u64, u64)] {
            &explanation.sizes[side]
        }
        if let Some((first, _)) = self.explanations.first() {
            let preds =
                self.explanations.iter().map(|(run, _)| (run.name.as_str(), sizes(&run.explanation, 1)));
            figures.push(charts::sizes(
                &[("Truth", sizes(&first.explanation, 0))].into_iter().chain(preds).collect::<Vec<_>>(),
            ));
        }
        blocks.push(Block::Figures(figures));
        blocks
    }
}

impl View for Report {
    fn title(&self) -> String {
        match &self.scored.runs[..] {
            [(name, _)] => format!("{} against the truth", shortened(name, 80)),
            runs => format!("{} against the truth", counted(runs.len(), "clustering")),
        }
    }

    fn blocks(&self, format: Format) -> Vec<Block> {
        let mut blocks = self.overview();
        let baselines =
            self.explanations.first().filter(|_| self.scored.runs.len() == 1).map(|first| first.0.context());
        blocks.extend([
            Block::Heading("Scores".into()),
            Block::Table(baselines.unwrap_or_else(|| self.scored.table(format))),
        ]);
        blocks.extend(self.scored.notes().into_iter().chain(self.notes.iter().cloned()).map(Block::Aside));
        for compared in &self.comparisons {
            blocks
                .push(Block::Heading(format!("{} (B) against {} (A)", compared.names[1], compared.names[0])));
            blocks.extend(compared.details(true));
        }
        for (explained, galleries) in &self.explanations {
            let prefix =
                if self.explanations.len() > 1 { format!(" in {}", explained.name) } else { String::new() };
            for (kind, galleries) in galleries.iter().enumerate() {
                blocks.extend(explained.faults(kind, &prefix, format));
                blocks.extend(galleries.iter().cloned().map(Block::Gallery));
            }
            blocks.extend(explained.slices(&prefix));
        }
        if !self.ratings.is_empty() {
            blocks.push(Block::Heading("Without the truth".into()));
            blocks.push(Block::Table(Rated::table(&self.ratings, format)));
            blocks.extend(
                self.ratings
                    .iter()
                    .map(|(name, rating)| Block::Figures(vec![charts::silhouettes(name, rating)])),
            );
        }
        let scores = self.scored.runs[0]
            .1
            .iter()
            .chain(self.ratings.iter().take(1).flat_map(|rating| rating.1.scores.iter()));
        let meanings = scores.map(|score| vec![score.metric.name.into(), score.metric.meaning.into()]);
        blocks.extend([
            Block::Heading("What the metrics mean".into()),
            Block::Table(Table::new(["Metric", "Meaning"], meanings)),
        ]);
        blocks.extend(asides(&self.scored.inputs, format));
        blocks
    }

    /// They stand beside the scores.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    fn json(&self) -> Value {
        let mut all = self.scored.json();
        all["comparisons"] = self.comparisons.iter().map(View::json).collect();
        all["explanations"] = self.explanations.iter().map(|entry| entry.0.json()).collect();
        all["notes"] = json!(self.notes);
        all
    }

    fn records(&self) -> Table {
        self.scored.records()
    }
}
