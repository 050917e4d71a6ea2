//! What a score should be read against: trivial clusterings, chance, and one dominant class.

use crate::evidence::table_stats::{CellKind, Profile};
use crate::evidence::totals::{Pairs, Statistics, ratio_or};
use crate::metrics::catalogue::Basis;
use crate::{Metric, Parameters, Result, Scores};

/// Below this many items, chance explains almost any result.
const FEWEST_FOR_NOTES: f64 = 50.0;

/// The scores of a clustering that knows nothing.
#[derive(Clone, Debug)]
pub struct Baseline {
    /// `singletons`, `one_cluster` or `chance`.
    pub id: &'static str,
    /// Its name in tables.
    pub name: &'static str,
    /// The metrics that do not need the cells.
    pub scores: Scores,
}

/// The mean pair counts over all shuffles of the prediction.
fn shuffled_pairs(Pairs { tp, fp, fn_, tn }: Pairs) -> Pairs {
    let all = tp + fp + fn_ + tn;
    let product = |truth: f64, pred: f64| ratio_or(truth * pred, all, 0.0);
    let (together, apart) = ([tp + fn_, tp + fp], [fp + tn, fn_ + tn]);
    Pairs {
        tp: product(together[0], together[1]),
        fp: product(apart[0], together[1]),
        fn_: product(together[0], apart[1]),
        tn: product(apart[0], apart[1]),
    }
}

pub(crate) fn add_notes(profile: &Profile, statistics: &Statistics, notes: &mut Vec<crate::Note>) {
    let (items, pairs) = (statistics.items, statistics.pairs);
    if items < FEWEST_FOR_NOTES {
        return;
    }
    if let Some(&(largest, 1)) = profile.sizes[0].last() {
        let share = largest as f64 * (largest - 1) as f64 / 2.0 / (pairs.tp + pairs.fn_);
        if share > 0.3 && share > 2.5 * largest as f64 / items {
            notes.push(crate::Note::DominantClass { size: largest, share });
        }
    }
    let chance = shuffled_pairs(pairs);
    let room = chance.fp.min(chance.fn_);
    if room >= 20.0
        && chance.tn > 0.0
        && pairs.tp - chance.tp < (0.005 * room).max(3.0 * chance.tp.sqrt()).min(0.1 * room)
    {
        notes.push(crate::Note::NoBetterThanChance);
    }
}

pub(super) fn baselines(
    profile: &Profile,
    metrics: &[&'static Metric],
    parameters: &Parameters,
) -> Result<Vec<Baseline>> {
    let metrics: Vec<_> =
        metrics.iter().copied().filter(|m| m.is_from_sums() || m.basis == Basis::ExpectedEntropy).collect();
    let items = profile.sums.items;
    let trivial = |kind: &dyn Fn(u64, u64) -> CellKind| -> Result<Statistics> {
        let kinds: Vec<CellKind> =
            profile.sizes[0].iter().map(|&(size, classes)| kind(size, classes)).collect();
        Ok(Profile::new(&kinds)?.statistics(&metrics))
    };
    let singletons = trivial(&|size, classes| CellKind {
        count: 1,
        class_size: size,
        cluster_size: 1,
        cells: size * classes,
    })?;
    let one_cluster = trivial(&|size, classes| CellKind {
        count: size,
        class_size: size,
        cluster_size: items,
        cells: classes,
    })?;

    let mut chance = profile.statistics(&[]);
    chance.pairs = shuffled_pairs(chance.pairs);
    chance.expected_entropy_given_other = profile.expected_entropies();
    chance.entropy_given_other = chance.expected_entropy_given_other;
    // Each of an item's groupmates is of another group on the other side with the chance that any item is.
    let n = chance.items;
    chance.gini_given_other =
        [0, 1].map(|side| ratio_or(chance.gini[side] * (n - chance.groups[1 - side]), n - 1.0, 0.0));

    let rows = [
        ("singletons", "All singletons", singletons),
        ("one_cluster", "One cluster", one_cluster),
        ("chance", "Chance", chance),
    ];
    Ok(rows
        .map(|(id, name, statistics)| Baseline {
            id,
            name,
            scores: Scores::new(&metrics, &statistics, parameters),
        })
        .into())
}
