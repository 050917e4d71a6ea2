//! Scoring a table that is too large to collect.

use super::error::TaskError;
use super::evaluation::Evaluation;
use super::options::Options;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::{Side, Sides};
use crate::dataset::{Census, Noise, Rules, SideRule, Unlabelled, note_coverage};
use crate::evidence::{CellHistogram, CellKind, TableStats};
use crate::labels::{MISSING, NOISE};
use crate::metrics::{Metric, Needs, Scope, Scores};

/// A table that another engine, such as Spark, has reduced to what the metrics need.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The cells, after the rules were applied.
    pub all: GroupedCells,
    /// The same without the prediction's noise, where some of that is scored.
    pub clustered: Option<GroupedCells>,
    /// What each side held before the rules were applied.
    pub census: Sides<Census>,
    /// Which other labels were taken as -1.
    pub notes: Vec<Note>,
}

/// Cells without their labels.
#[derive(Clone, Debug, Default)]
pub struct GroupedCells {
    /// How many cells there are of each kind.
    pub kinds: Vec<CellKind>,
    /// Items in the largest cell of their class, and of their cluster.
    pub in_majority: Sides<u64>,
}

impl GroupedCells {
    fn scores(&self, stats: &TableStats, metrics: &[&'static Metric], options: &Options) -> Scores {
        if self.kinds.is_empty() {
            return Scores::undefined(metrics);
        }
        Scores::new(
            metrics,
            &CellHistogram::of_kinds(&self.kinds, self.in_majority, stats),
            &options.parameters,
        )
    }
}

/// What an engine must do with one side's items that are in no group.
#[derive(Clone, Copy, Debug)]
pub struct Fates {
    /// With those that have no label.
    pub missing: Noise,
    /// With those labelled -1.
    pub noise: Noise,
}

impl Fates {
    /// The fates under `rules`, or the refusal of missing labels. `examples` says where some of those are.
    pub fn new(rules: Rules, side: Side, census: Census, examples: impl FnOnce() -> String) -> Result<Self> {
        let rule = SideRule::new(rules, side, census);
        if let Some(refusal) = rule.refusal(&Origin::in_memory(side.name()), Vec::new) {
            return Err(Unlabelled { examples: examples(), ..refusal }.into());
        }
        let fate = |code| {
            if rule.drops(code) {
                Noise::Drop
            } else if code < rule.first_group_code() {
                Noise::Singletons
            } else {
                Noise::Cluster
            }
        };
        Ok(Self { missing: fate(MISSING), noise: fate(NOISE) })
    }
}

impl Summary {
    /// Whether `options` ask for something that needs every cell, and so a [`Tally`](crate::Tally).
    pub fn needs_cells(options: &Options) -> Result<bool> {
        let metrics = options.metrics_in(Scope::Labels, options.rules)?;
        let needs_classes = options.confidence.is_some() || options.rules.sampled_truth.is_some();
        Ok(needs_classes || metrics.iter().any(|metric| metric.needs() > Needs::CellHistogram))
    }

    /// Scores the table.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation> {
        if Self::needs_cells(options)? {
            return Err(TaskError::SummaryIsNotEnough.into());
        }
        let metrics = options.metrics_in(Scope::Labels, options.rules)?;
        let stats = TableStats::of_kinds(&self.all.kinds)?;
        let mut notes = self.notes.clone();
        for side in Side::BOTH {
            SideRule::new(options.rules, side, self.census[side]).note_fates(&mut notes);
        }
        note_coverage(stats.items(), self.census.truth.items, &mut notes)?;
        let mut evaluation = Evaluation::of_table(&stats, self.all.scores(&stats, &metrics, options), notes);
        let rule = SideRule::new(options.rules, Side::Pred, self.census.pred);
        if rule.drops(NOISE) {
            evaluation.noise = rule.noise_items();
        } else if let Some(clustered) = &self.clustered {
            let clustered_stats = TableStats::of_kinds(&clustered.kinds)?;
            let noise = stats.items() - clustered_stats.items();
            if noise > 0 {
                evaluation.set_scored_noise(noise, clustered.scores(&clustered_stats, &metrics, options));
            }
        }
        Ok(evaluation)
    }
}
