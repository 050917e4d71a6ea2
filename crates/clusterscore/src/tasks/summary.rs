//! Scoring a table that is too large to collect.

use crate::dataset::{Census, SideRule, Unlabelled, note_coverage};
use crate::evidence::table_stats::{CellKind, Profile};
use crate::labels::{MISSING, NOISE};
use crate::metrics::catalogue::Basis;
use crate::{Evaluation, Metric, Noise, Options, Origin, Result, Rules, Side, ensure};

/// A table that another engine, such as Spark, has reduced to what the metrics need.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The cells, after the rules were applied.
    pub kinds: Vec<CellKind>,
    /// Items in the largest cell of their class; of their cluster.
    pub in_majority: [u64; 2],
    /// What each side held before the rules were applied.
    pub census: [Census; 2],
}

impl Census {
    /// What the engine must do with missing labels and with -1 on this side, or the refusal.
    pub fn fates(&self, rules: Rules, side: Side, examples: &str) -> Result<[Noise; 2]> {
        let rule = SideRule::new(rules, side, *self);
        if let Some(refusal) = rule.refusal(&Origin::in_memory(side.name()), Vec::new) {
            return Err(Unlabelled { examples: examples.into(), ..refusal }.into());
        }
        Ok([MISSING, NOISE].map(|code| match code {
            _ if rule.drops(code) => Noise::Drop,
            _ if code < rule.first_group_code() => Noise::Singletons,
            _ => Noise::Cluster,
        }))
    }
}

impl Summary {
    /// Whether `options` ask for something that needs every cell, and so a [`Tally`](crate::Tally).
    pub fn needs_cells(options: &Options) -> Result<bool> {
        let matches =
            |metric: &&Metric| matches!(metric.basis, Basis::BestMatching | Basis::BestShareMatching);
        Ok(options.label_metrics()?.iter().any(matches)
            || options.confidence.is_some()
            || options.rules.sampled_truth.is_some())
    }

    /// Scores the table.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation> {
        ensure!(!Self::needs_cells(options)?, "these options need every cell of the table, not its summary.");
        let (metrics, profile, mut notes) =
            (options.label_metrics()?, Profile::new(&self.kinds)?, Vec::new());
        for (census, side) in self.census.iter().zip(Side::BOTH) {
            SideRule::new(options.rules, side, *census).note_fates(&mut notes);
        }
        note_coverage(profile.sums.items, self.census[0].items, &mut notes)?;
        let mut statistics = profile.statistics(&metrics);
        statistics.in_majority = self.in_majority.map(|items| items as f64);
        statistics.add_overlaps(self.kinds.iter().copied(), &options.parameters);
        Ok(profile.evaluation(&metrics, &statistics, &options.parameters, notes))
    }
}
