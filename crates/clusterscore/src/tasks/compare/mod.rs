//! Whether one clustering is really better than another.

mod changes;
mod comparison;
mod pairing;

use changes::class_changes;
pub use comparison::{ClassChange, ClassCounts, Comparison, Difference, Verdict};

use super::evaluation::Run;
use super::intervals::{Resampler, Scored, suited_unit};
use super::options::{Options, Resample};
use crate::base::error::Result;
use crate::base::note::merge_notes;
use crate::dataset::Aligned;
use crate::evidence::{ClassSums, TableStats};
use crate::metrics::{BCUBED_F, Metric, Scores, Selection};

impl Aligned {
    /// Compares predictions `a` and `b`, listing the `top` classes that change most each way.
    ///
    /// The verdict rests on the metrics that `options` name, or else on pairwise F and BCubed F. If the rules leave
    /// items out, both runs are scored on those that both keep.
    pub fn compare(&self, a: usize, b: usize, options: &Options, top: usize) -> Result<Comparison> {
        options.check_settings(self.rules)?;
        self.on_shared_items(&[a, b])?.compare_on_same_items([a, b], options, top)
    }

    fn compare_on_same_items(&self, preds: [usize; 2], options: &Options, top: usize) -> Result<Comparison> {
        let confidence = options.confidence.unwrap_or_default();
        let parameters = &options.parameters;
        let tables = [self.table(preds[0])?, self.table(preds[1])?];
        let stats = tables.each_ref().map(TableStats::of_table);
        let deciding = deciding_metrics(&options.metrics, options.metrics_of(&tables[0])?);
        let shown = Options { metrics: options.metrics.clone().including(&deciding), ..options.clone() };
        let run = |run: usize| -> Result<Run> {
            Ok(Run::new(self.name(preds[run]), tables[run].evaluate_plainly(&stats[run], &shown)?))
        };
        let (a, b) = (run(0)?, run(1)?);

        let unit = confidence.resample.unwrap_or_else(|| suited_unit(&tables[0]));
        let named = self.with_named_classes(&tables[0])?;
        let recounted = match &named {
            Some(named) => Some([named.table(preds[0])?, named.table(preds[1])?]),
            None => None,
        };
        let resampled = recounted.as_ref().unwrap_or(&tables);
        let runs = [0, 1].map(|run| Scored { table: &resampled[run], stats: &stats[run] });
        let mut resampler = Resampler::new(&runs, unit, confidence, parameters)?;
        if unit == Resample::Items {
            resampler.pair_items(&named.as_ref().unwrap_or(self).joint_cells(preds, &resampled[0])?);
        }
        let differences = differences(&a, &b, &deciding, &resampler);
        let deciding: Vec<Difference> =
            differences.iter().filter(|difference| deciding.contains(&difference.metric)).copied().collect();

        let mut notes = merge_notes(&[(&a.name, &a.notes), (&b.name, &b.notes)]);
        notes.extend(resampler.notes(&a));
        let class_score = |sums: &ClassSums| BCUBED_F.value(&sums.weighted(), parameters);
        let changes = class_changes(&tables[0], &tables[1], class_score, top);
        Ok(Comparison {
            a,
            b,
            differences,
            verdict: verdict(&deciding),
            deciding,
            confidence: confidence.level,
            resampled: unit,
            given_items: self.shared.is_some().then(|| self.items() as u64),
            classes: changes.counts,
            improved: changes.improved,
            harmed: changes.harmed,
            notes,
        })
    }
}

/// Those that the user named, if any of them has an interval. `chosen` is what the `selection` comes to.
fn deciding_metrics(selection: &Selection, chosen: Vec<&'static Metric>) -> Vec<&'static Metric> {
    let usual = Metric::all_where(|metric| metric.decides_verdict);
    let mut named = match selection {
        Selection::Default => return usual,
        Selection::AroundDefault { before, after } => [usual.as_slice(), before, after].concat(),
        _ => chosen,
    };
    named.retain(|metric| metric.has_interval());
    if named.is_empty() { usual } else { named }
}

fn differences(
    a: &Scores,
    b: &Scores,
    deciding: &[&'static Metric],
    resampler: &Resampler<'_>,
) -> Vec<Difference> {
    // Only a run that is pairs has the link metrics.
    let of_both = a.iter().filter_map(|a| {
        Some(Difference { metric: a.metric, a: a.value, b: b.score(a.metric.id)?.value, interval: None })
    });
    let mut differences: Vec<Difference> = of_both.collect();
    let (values, places): (Vec<_>, Vec<_>) = differences
        .iter_mut()
        .filter(|difference| difference.metric.has_interval())
        .filter_map(|difference| Some(((difference.metric, difference.value()?), &mut difference.interval)))
        .unzip();
    for (place, interval) in places.into_iter().zip(resampler.intervals_of_differences(&values, deciding)) {
        *place = Some(interval);
    }
    differences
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
