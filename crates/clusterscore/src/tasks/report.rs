//! Scores, comparisons and explanations of several runs at once.

use serde::Serialize;

use super::compare::Comparison;
use super::evaluation::Run;
use super::explain::{ExplainOptions, Explanation};
use super::internal::{InternalOptions, Rating};
use super::options::Options;
use crate::base::choice::MoreOptions;
use crate::base::error::{ErrorKind, Result};
use crate::base::note::Note;
use crate::dataset::Aligned;
use crate::geometry::{Distance, Points, Space};

/// Classes listed for each comparison, each way.
const CHANGED_CLASSES: usize = 5;

/// What a report holds besides the scores.
#[derive(Clone, Debug, Default)]
pub struct ReportOptions<'a> {
    /// The faults to list.
    pub explain: ExplainOptions,
    /// The items' points, for the internal indices. Without ids, they are in the truth's order.
    pub points: Option<&'a Points<'a>>,
    /// How far apart two points are.
    pub distance: Distance,
    #[doc(hidden)]
    pub more: MoreOptions,
}

/// Everything that is known about some runs.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Each run's scores, with intervals.
    pub runs: Vec<Run>,
    /// Each later run against the first.
    pub comparisons: Vec<Comparison>,
    /// One for each run.
    pub explanations: Vec<Explanation>,
    /// The internal indices of each run that has them.
    #[serde(skip)]
    pub ratings: Vec<Rating>,
    /// What a reader should know, besides the notes of each run.
    pub notes: Vec<Note>,
}

impl Aligned {
    /// Scores, explains and compares every prediction. Intervals are always given. If the rules leave
    /// items out, every run is scored on those that all keep.
    pub fn report(&self, options: &Options, contents: &ReportOptions<'_>) -> Result<Report> {
        let runs: Vec<usize> = (0..self.predictions()).collect();
        self.on_shared_items(&runs)?.report_each(options, contents)
    }

    fn report_each(&self, options: &Options, contents: &ReportOptions<'_>) -> Result<Report> {
        let options = Options { confidence: Some(options.confidence.unwrap_or_default()), ..options.clone() };
        let space = contents.points.map(|points| Space::new(points, contents.distance)).transpose()?;
        let mut report = Report::default();
        for index in 0..self.predictions() {
            let explanation = self.explain(index, &options, &contents.explain)?;
            report.runs.push(explanation.evaluation.clone());
            report.explanations.push(explanation);
            if index > 0 {
                report.comparisons.push(self.compare(0, index, &options, CHANGED_CLASSES)?);
            }
            if let Some(space) = &space {
                match self.rate(index, space) {
                    Ok(rating) => report.ratings.push(rating),
                    // A run of one cluster, say, has no silhouette, and the rest of the report still stands.
                    Err(cause) if cause.kind() == ErrorKind::Invalid => {
                        report.notes.push(Note::NoSilhouettePlot { cause })
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(report)
    }

    fn rate(&self, index: usize, space: &Space<'_>) -> Result<Rating> {
        let mut labeling = self.prediction(index)?;
        if space.points.items.ids.is_none() {
            labeling.items.ids = None;
        }
        space.rate(
            &labeling,
            &InternalOptions { rules: self.rules.without_noise_labels(), ..InternalOptions::default() },
        )
    }
}
