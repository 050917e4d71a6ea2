//! Estimates from a truth that labels only a sample of the classes, each completely.
//!
//! These are the ratio estimators of Binette et al. 2022 (arXiv:2210.01230), with their second-order
//! correction of bias. The derivatives are taken numerically, so the metrics' own formulas serve.

use crate::base::side::Side;
use crate::base::words::{counted, grouped};
use crate::evidence::class_sums::{Classes, Credit, Vector, add_scaled, loose_class_cells, statistics};
use crate::labels::MISSING;
use crate::table::Contingency;
use crate::{Evaluation, Metric, Options, Result, Score, Scores, ensure};

use crate::dataset::Sampling;

impl Sampling {
    /// A class's sums, divided by its chance of being drawn.
    pub(crate) fn weigh(self, class: &Vector) -> Vector {
        if self == Self::Uniform || class[0] == 0.0 { *class } else { class.map(|sum| sum / class[0]) }
    }
}

pub(crate) fn estimate(
    table: &Contingency,
    sampling: Sampling,
    metrics: &[&'static Metric],
    options: &Options,
) -> Result<Evaluation> {
    let mut credits = Classes::new(&[table]).credits(table);
    for cell in loose_class_cells(table, true)? {
        credits.extend((0..cell.count).map(|_| Credit::of(1, table.kind(&cell))));
    }
    ensure!(
        credits.len() >= 2,
        "the truth labels {}, and an estimate needs at least two.",
        counted(credits.len(), "class")
    );
    let classes: Vec<Vector> = credits.iter().map(|credit| sampling.weigh(&credit.vector())).collect();
    let count = classes.len() as f64;
    let mut mean = Vector::default();
    classes.iter().for_each(|class| add_scaled(&mut mean, class, 1.0 / count));

    let score = |&metric: &&'static Metric| {
        let step = 0.01 / count;
        let towards = |class: &Vector, step: f64| {
            let mut sums = mean.map(|sum| sum * (1.0 - step));
            add_scaled(&mut sums, class, step);
            metric.value(&statistics(&sums), &options.parameters)
        };
        let plain = towards(&mean, 0.0);
        let (mut variance, mut bias) = (0.0, 0.0);
        for class in &classes {
            let (up, down) = (towards(class, step) - plain, towards(class, -step) - plain);
            variance += ((up - down) / (2.0 * step)).powi(2) / (count * (count - 1.0));
            bias += (up + down) / (2.0 * step * step) / (count * (count - 1.0));
        }
        let within = |value: f64| value.clamp(metric.range.0, metric.range.1);
        let (value, error) = (within(plain - bias), variance.sqrt());
        let interval = options
            .confidence
            .map(|c| (within(value - c.width() * error), within(value + c.width() * error)));
        Score { metric, value: Some(value), interval, standard_error: Some(error) }
    };

    let profile = table.profile();
    let unlabelled = table.margins.each_ref()[Side::Truth].totals[MISSING as usize];
    let (mut groups, mut singletons, mut notes) =
        (profile.groups(), profile.singletons(), table.notes.clone());
    groups[0] -= unlabelled;
    singletons[0] -= unlabelled;
    notes.push(crate::Note::Text(format!(
        "These are estimates from {} sampled {}, which hold {} of the {}. Each class must be labelled completely.",
        counted(groups[0], "class"),
        if sampling == Sampling::BySize { "in proportion to size" } else { "uniformly" },
        grouped(table.items - unlabelled),
        counted(table.items, "item"),
    )));
    let evaluation =
        Evaluation::new(table.items, groups, singletons, Scores(metrics.iter().map(score).collect()), notes);
    Ok(Evaluation { confidence: options.confidence.map(|confidence| confidence.level), ..evaluation })
}
