//! Whether one clustering is really better than another.

mod changes;
mod comparison;

use std::sync::Arc;

use changes::class_changes;
pub use comparison::{ClassChange, ClassCounts, Comparison, Difference, Verdict};

use super::evaluation::Run;
use super::intervals::{Bootstrap, including};
use super::options::{Confidence, Options};
use crate::base::error::Result;
use crate::base::note::{Note, merge_notes};
use crate::dataset::{Aligned, Noise};
use crate::evidence::ClassSums;
use crate::labels::{Label, MISSING, NOISE};
use crate::metrics::{BCUBED_F, Metric, Parameters, Score, Scores, Selection};
use crate::table::{Contingency, Tally};

impl Aligned {
    /// Compares predictions `a` and `b`, listing the `top` classes that change most each way.
    pub fn compare(&self, a: usize, b: usize, options: &Options, top: usize) -> Result<Comparison> {
        options.check_settings(self.rules)?;
        let confidence = options.confidence.unwrap_or_default();
        let parameters = &options.parameters;
        let table_a = self.table(a)?;
        let table_b = self.table(b)?;
        let plain = Options { confidence: None, ..options.clone() };
        let run_a = Run::new(self.name(a), table_a.evaluate(&plain)?);
        let run_b = Run::new(self.name(b), table_b.evaluate(&plain)?);

        let bootstrap = self.paired_bootstrap([a, b], [&table_a, &table_b], &confidence)?;
        let differences = paired_differences(&run_a, &run_b, &bootstrap, parameters);
        let judges = Metric::all_where(|metric| metric.decides_verdict);
        let mut deciding: Vec<Difference> =
            differences.iter().filter(|difference| difference.metric.decides_verdict).copied().collect();
        if deciding.len() < judges.len() {
            let only_judges = Options { metrics: Selection::Only(judges), ..plain };
            let scores_a = table_a.evaluate(&only_judges)?;
            let scores_b = table_b.evaluate(&only_judges)?;
            deciding = paired_differences(&scores_a, &scores_b, &bootstrap, parameters);
        }

        let mut notes = merge_notes(&[(&run_a.name, &run_a.notes), (&run_b.name, &run_b.notes)]);
        notes.extend(bootstrap.note());
        if table_a.items != table_b.items {
            notes.push(Note::UnequalItems { a: table_a.items, b: table_b.items });
        }
        let class_score = |sums: &ClassSums| BCUBED_F.value(&sums.weighted(), parameters);
        let changes = class_changes(&table_a, &table_b, class_score, top);
        Ok(Comparison {
            a: run_a,
            b: run_b,
            differences,
            verdict: verdict(&deciding),
            deciding,
            confidence: confidence.level,
            classes: changes.counts,
            improved: changes.improved,
            harmed: changes.harmed,
            notes,
        })
    }

    /// Resampling must draw the same classes for both runs. The truth's implicit singletons share one code, so if
    /// there are any, each gets a label of its own and both tables are counted again.
    fn paired_bootstrap(
        &self,
        preds: [usize; 2],
        tables: [&Contingency; 2],
        confidence: &Confidence,
    ) -> Result<Bootstrap<2>> {
        let classes = &tables[0].margins.truth;
        let is_unsampled = |code| self.rules.sampled_truth.is_some() && code == MISSING;
        let needs_label =
            |code| classes.is_implicit_singleton(code) && !classes.rule.drops(code) && !is_unsampled(code);
        let truth = self.truth.partition()?;
        if !truth.codes.iter().any(|&code| needs_label(code)) {
            return Bootstrap::new(tables, confidence);
        }

        let mut named = truth.clone();
        let dictionary = Arc::make_mut(&mut named.dictionary);
        for (item, code) in named.codes.iter_mut().enumerate().filter(|(_, code)| needs_label(**code)) {
            *code = dictionary.code(Label::Object(&(item as u64).to_be_bytes()));
        }
        let mut rules = self.rules;
        // The new labels would hide that the others are only -1 and +1.
        if !classes.is_implicit_singleton(NOISE) {
            rules.truth_noise = Noise::Cluster;
        }
        let count_again = |pred: usize| {
            Tally::new(&named, self.preds[pred].partition()?)?.into_marked_table(rules, Vec::new())
        };
        let [a, b] = preds;
        Bootstrap::new([&count_again(a)?, &count_again(b)?], confidence)
    }
}

fn paired_differences(
    a: &Scores,
    b: &Scores,
    bootstrap: &Bootstrap<2>,
    parameters: &Parameters,
) -> Vec<Difference> {
    let of_scores = |(a, b): (&Score, &Score)| {
        let metric = a.metric;
        let mut difference = Difference { metric, a: a.value, b: b.value, interval: None };
        if metric.has_interval()
            && let Some(value) = difference.value()
        {
            let interval =
                bootstrap.interval(|[a, b]| metric.value(b, parameters) - metric.value(a, parameters));
            difference.interval = interval.map(|interval| including(interval, value));
        }
        difference
    };
    // Only a run that is pairs has the link metrics.
    a.iter().filter_map(|score| Some((score, b.score(score.metric.id)?))).map(of_scores).collect()
}

fn verdict(deciding: &[Difference]) -> Verdict {
    let any_for_a = deciding.iter().any(|difference| difference.favours_b() == Some(false));
    let any_for_b = deciding.iter().any(|difference| difference.favours_b() == Some(true));
    match (any_for_a, any_for_b) {
        (true, true) => Verdict::Disagree,
        (true, false) => Verdict::BetterA,
        (false, true) => Verdict::BetterB,
        (false, false) => Verdict::Unclear,
    }
}
