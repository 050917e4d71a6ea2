//! Whether one clustering is really better than another.

use std::sync::Arc;

use super::intervals::bootstrap::Bootstrap;
use crate::base::side::Side;
use crate::dataset::Aligned;
use crate::dataset::Noise;
use crate::dataset::Rules;
use crate::evidence::class_sums::{Classes, Credit, Vector, statistics};
use crate::labels::{Label, Labels, MISSING};
use crate::metrics::catalogue::Better;
use crate::table::{Contingency, Tally};
use crate::{Evaluation, Metric, Options, Result, Scores, choice};

choice! {
    /// The outcome of a comparison, judged by pairwise F and BCubed F.
    Verdict, "verdict" {
        /// B is clearly better by one, and clearly worse by neither.
        BetterB = "b_better",
        /// The same for A.
        BetterA = "a_better",
        /// Both intervals include 0.
        Unclear = "no_clear_difference",
        /// One clearly favours A and the other B.
        Disagree = "metrics_disagree",
    }
}

/// One metric of two clusterings.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    /// The metric.
    pub metric: &'static Metric,
    /// A's value.
    pub a: Option<f64>,
    /// B's value.
    pub b: Option<f64>,
    /// The paired interval of B minus A, if the metric has intervals.
    pub interval: Option<(f64, f64)>,
}

impl Difference {
    /// B minus A.
    pub fn value(&self) -> Option<f64> {
        Some(self.b? - self.a?)
    }

    /// Whether B is the better one; `None` unless the interval excludes 0.
    pub fn favours_b(&self) -> Option<bool> {
        let (low, high) = self.interval.filter(|_| self.metric.better != Better::Neither)?;
        (low > 0.0 || high < 0.0).then(|| self.metric.prefers(low, 0.0))
    }
}

/// A class that fares differently under the two clusterings.
#[derive(Clone, Debug)]
pub struct ClassChange {
    /// Its label.
    pub label: String,
    /// Its items.
    pub size: u64,
    /// The BCubed F of its items under A and under B.
    pub scores: [f64; 2],
}

/// Two clusterings, side by side.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// A's scores, then B's.
    pub evaluations: [Evaluation; 2],
    /// Each chosen metric.
    pub differences: Vec<Difference>,
    /// The metrics that decide the verdict.
    pub deciding: Vec<Difference>,
    /// The outcome.
    pub verdict: Verdict,
    /// The level of the intervals.
    pub confidence: f64,
    /// The classes that B improves most, then those that it harms most, weighted by size.
    pub changes: [Vec<ClassChange>; 2],
    /// How many classes B improves, and how many it harms.
    pub changed: [usize; 2],
    /// How many classes are exactly one cluster under B alone, and under A alone.
    pub exact_only: [usize; 2],
    /// What a reader should know about the comparison itself.
    pub notes: Vec<crate::Note>,
}

impl Aligned {
    /// Compares predictions `a` and `b`, listing the `top` classes that change most each way.
    pub fn compare(&self, a: usize, b: usize, options: &Options, top: usize) -> Result<Comparison> {
        options.check()?;
        let (confidence, parameters) = (options.confidence.unwrap_or_default(), &options.parameters);
        let tables = [self.table(a)?, self.table(b)?];
        let plain = Options { confidence: None, ..options.clone() };
        let evaluations = [tables[0].evaluate(&plain)?, tables[1].evaluate(&plain)?];
        let apart = self.with_loose_classes_named(&tables[0], [a, b])?;
        let bootstrap = Bootstrap::new(
            apart.as_ref().unwrap_or(&tables).each_ref(),
            self.rules.sampled_truth,
            &confidence,
        )?;

        let differences = |[a, b]: [&Scores; 2]| -> Vec<Difference> {
            let difference = |(a, b): (&crate::Score, &crate::Score)| {
                let metric = a.metric;
                let value = |sums: &Vector| metric.value(&statistics(sums), parameters);
                let interval =
                    metric.has_interval().then(|| bootstrap.interval(|[a, b]| value(b) - value(a)));
                let interval = interval
                    .flatten()
                    .zip(a.value.zip(b.value))
                    .map(|((low, high), (a, b))| (low.min(b - a), high.max(b - a)));
                Difference { metric, a: a.value, b: b.value, interval }
            };
            a.iter().zip(b.iter()).map(difference).collect()
        };
        let judges: Vec<&Metric> =
            Metric::all().iter().copied().filter(|m| m.headline && m.has_interval()).collect();
        let chosen = differences(evaluations.each_ref().map(|evaluation| &evaluation.scores));
        let mut deciding: Vec<Difference> =
            chosen.iter().filter(|difference| judges.contains(&difference.metric)).copied().collect();
        if deciding.len() < judges.len() {
            let only = Options { metrics: crate::Selection::Only(judges.clone()), ..plain };
            deciding = differences([&tables[0].evaluate(&only)?.scores, &tables[1].evaluate(&only)?.scores]);
        }
        let verdict = match [false, true]
            .map(|b| deciding.iter().any(|difference| difference.favours_b() == Some(b)))
        {
            [true, true] => Verdict::Disagree,
            [true, false] => Verdict::BetterA,
            [false, true] => Verdict::BetterB,
            [false, false] => Verdict::Unclear,
        };

        let mut notes = Vec::new();
        bootstrap.add_notes(&mut notes);
        if tables[0].items != tables[1].items {
            notes.push(crate::Note::UnequalItems { a: tables[0].items, b: tables[1].items });
        }
        let class_score =
            |credit: &Credit| judges[judges.len() - 1].value(&statistics(&credit.vector()), parameters);
        let (changes, changed, exact_only) = class_changes(&tables, class_score, top);
        Ok(Comparison {
            evaluations,
            differences: chosen,
            deciding,
            verdict,
            confidence: confidence.level,
            changes,
            changed,
            exact_only,
            notes,
        })
    }

    /// Both tables again, with a label of its own for each loose item of the truth, so that it is the same
    /// class in both. `None` if there is no such item.
    fn with_loose_classes_named(
        &self,
        table: &Contingency,
        preds: [usize; 2],
    ) -> Result<Option<[Contingency; 2]>> {
        let (margin, truth) = (table.margins.each_ref()[Side::Truth], self.truth.partition()?);
        let sampled = self.rules.sampled_truth.is_some();
        let loose = |code: u32| {
            margin.is_implicit_singleton(code) && !margin.rule.drops(code) && !(sampled && code == MISSING)
        };
        if !truth.codes.iter().any(|&code| loose(code)) {
            return Ok(None);
        }
        let mut named: Labels = truth.clone();
        let dictionary = Arc::make_mut(&mut named.dictionary);
        for (item, code) in named.codes.iter_mut().enumerate().filter(|(_, code)| loose(**code)) {
            *code = dictionary.code(Label::Object(&(item as u64).to_be_bytes()));
        }
        let noise_is_label = !margin.is_implicit_singleton(crate::labels::NOISE);
        let rules = Rules {
            truth_noise: if noise_is_label { Noise::Cluster } else { self.rules.truth_noise },
            ..self.rules
        };
        let table = |pred: usize| Tally::new(&named, self.preds[pred].partition()?)?.into_table(rules);
        Ok(Some([table(preds[0])?, table(preds[1])?]))
    }
}

fn class_changes(
    tables: &[Contingency; 2],
    score: impl Fn(&Credit) -> f64,
    top: usize,
) -> ([Vec<ClassChange>; 2], [usize; 2], [usize; 2]) {
    let classes = Classes::new(&tables.each_ref());
    let [before, after] = tables.each_ref().map(|table| classes.credits(table));
    let (mut changed, mut exact_only) = ([Vec::new(), Vec::new()], [0; 2]);
    for (index, (before, after)) in
        before.iter().zip(&after).enumerate().filter(|(_, (a, b))| a.items > 0 && b.items > 0)
    {
        let scores = [score(before), score(after)];
        let gain = (scores[1] - scores[0]) * before.items as f64;
        if (scores[1] - scores[0]).abs() > 1e-12 {
            changed[usize::from(gain < 0.0)].push((
                std::cmp::Reverse(gain.abs().to_bits()),
                index,
                scores.map(f64::to_bits),
            ));
        }
        if before.is_perfect() != after.is_perfect() {
            exact_only[usize::from(before.is_perfect())] += 1;
        }
    }
    let counts = changed.each_ref().map(Vec::len);
    let dictionary = &tables[0].margins.each_ref()[Side::Truth].dictionary;
    let worst = changed.map(|mut changed| {
        changed.sort_unstable();
        let change = |&(_, index, scores): &(_, usize, [u64; 2])| ClassChange {
            label: dictionary.label(classes.codes[index]).to_string(),
            size: before[index].items,
            scores: scores.map(f64::from_bits),
        };
        changed.iter().take(top).map(change).collect()
    });
    (worst, counts, exact_only)
}
