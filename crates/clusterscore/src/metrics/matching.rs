//! Metrics that match clusters to classes.

use crate::base::assignment::{Edge, best_matching};
use crate::base::buckets::Buckets;
use crate::base::side::Side;
use crate::evidence::totals::Statistics;
use crate::metrics::catalogue::{Basis, Better, Family, Metric, Parameters, SIMILARITY};
use crate::table::Contingency;

const MATCHING: Metric = Metric { family: Family::Matching, ..SIMILARITY };

const PURITY: Metric =
    Metric { basis: Basis::Majorities, source: "Amigó et al. 2009, Information Retrieval 12", ..MATCHING };

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "purity",
        name: "Purity",
        meaning: "The share of items that are in the largest class of their cluster.",
        formula: "Σ_j max_i n_ij / n",
        misleads: "All singletons score 1, and so do many-to-one accuracies, which are this number.",
        default: true,
        compute: |s, _| s.in_majority[1] / s.items,
        ..PURITY
    },
    Metric {
        id: "inverse_purity",
        name: "Inverse purity",
        meaning: "The share of items that are in the largest fragment of their class.",
        formula: "Σ_i max_j n_ij / n",
        misleads: "One cluster scores 1.",
        compute: |s, _| s.in_majority[0] / s.items,
        ..PURITY
    },
    Metric {
        id: "accuracy",
        name: "Accuracy",
        meaning: "The share of items that are right under the best one-to-one matching of clusters to classes.",
        formula: "max over matchings of Σ n_ij / n",
        misleads: "It ignores how the unmatched items are grouped, and one cluster scores the largest class's share.",
        source: "Meilă and Heckerman 2001, Machine Learning 42",
        symmetric: true,
        basis: Basis::BestMatching,
        compute: |s, _| s.matched_items / s.items,
        ..MATCHING
    },
    Metric {
        id: "normalized_accuracy",
        name: "Normalized accuracy",
        meaning: "The mean share of each class found under the best matching, scaled so that one cluster scores 0.",
        formula: "(max over matchings of Σ n_ij / a_i - 1) / (classes - 1)",
        misleads: "A class of one item counts as much as a class of a million.",
        source: "Gagolewski 2025, Journal of Classification 42",
        range: (-1.0, 1.0),
        undefined: "the truth has one class",
        basis: Basis::BestShareMatching,
        compute: |s, _| match s.groups {
            [1.0, 1.0] => 1.0,
            [1.0, _] => f64::NAN,
            [classes, _] => (s.matched_shares - 1.0) / (classes - 1.0),
        },
        ..MATCHING
    },
    Metric {
        id: "identity_f",
        name: "Identity F",
        meaning: "The F-score of whole classes found: a cluster finds a class if they share more than θ of each.",
        formula: "2m / (classes + clusters), where m counts the cells with n_ij > θ a_i and n_ij > θ b_j",
        misleads: "Every stray singleton counts as a false identity, and one item can tip a class over θ.",
        source: "Yu et al. 2022, FaceMap, arXiv:2203.10090",
        symmetric: true,
        basis: Basis::Overlaps,
        compute: |s, _| 2.0 * s.identities / (s.groups[0] + s.groups[1]),
        ..MATCHING
    },
    Metric {
        id: "fragments_per_class",
        name: "Fragments per class",
        meaning: "The number of clusters over which the average class is spread.",
        formula: "(cells with n_ij > 0) / classes",
        misleads: "One cluster scores a perfect 1. One stray item counts as much as half a class.",
        source: "A plain count of the table",
        range: (1.0, f64::INFINITY),
        better: Better::Lower,
        basis: Basis::Overlaps,
        compute: |s, _| s.cells / s.groups[0],
        ..MATCHING
    },
];

/// Fills in what the matching metrics among `metrics` read.
pub(crate) fn add_matching_statistics(
    table: &Contingency,
    metrics: &[&Metric],
    parameters: &Parameters,
    statistics: &mut Statistics,
) {
    /// Shares are matched as integers, so that ties are exact.
    const WHOLE_SHARE: u128 = 1 << 60;
    let needs = |basis| metrics.iter().any(|metric| metric.basis == basis);
    if needs(Basis::Majorities) {
        statistics.in_majority = [in_class_majority(table) as f64, in_cluster_majority(table) as f64];
    }
    if needs(Basis::Overlaps) {
        statistics.add_overlaps(table.kinds(&table.cells), parameters);
    }
    let wanted: Vec<Basis> =
        [Basis::BestMatching, Basis::BestShareMatching].into_iter().filter(|&b| needs(b)).collect();
    if wanted.is_empty() {
        return;
    }
    let totals = crate::parallel::map(&wanted, |&basis| match basis {
        Basis::BestMatching => best_total(table, |count, _| count) as f64,
        _ => {
            let share = |count, size| (u128::from(count) * WHOLE_SHARE / u128::from(size)) as u64;
            best_total(table, share) as f64 / WHOLE_SHARE as f64
        }
    });
    for (basis, total) in wanted.into_iter().zip(totals) {
        *(if basis == Basis::BestMatching {
            &mut statistics.matched_items
        } else {
            &mut statistics.matched_shares
        }) = total;
    }
}

impl Statistics {
    pub(crate) fn add_overlaps(
        &mut self,
        kinds: impl Iterator<Item = crate::evidence::table_stats::CellKind>,
        parameters: &Parameters,
    ) {
        for kind in kinds {
            self.cells += kind.cells as f64;
            self.identities += if kind.is_identity(parameters.theta) { kind.cells as f64 } else { 0.0 };
        }
    }
}

fn in_class_majority(table: &Contingency) -> u64 {
    let margin = table.margins.each_ref()[Side::Truth];
    let mut largest = vec![0; margin.totals.len()];
    for cell in &table.cells {
        let largest = &mut largest[cell.class as usize];
        *largest = table.overlap(cell).max(*largest);
    }
    largest[margin.first_group_code as usize..].iter().sum::<u64>() + margin.implicit_singletons()
}

/// The cells are in order of cluster, so this side needs no array.
fn in_cluster_majority(table: &Contingency) -> u64 {
    let margin = table.margins.each_ref()[Side::Pred];
    let (mut total, mut largest, mut cluster) = (margin.implicit_singletons(), 0, 0);
    for cell in &table.cells[table.cells.partition_point(|cell| margin.is_implicit_singleton(cell.cluster))..]
    {
        let so_far = if cell.cluster == cluster { largest } else { 0 };
        (largest, cluster) = (so_far.max(table.overlap(cell)), cell.cluster);
        total += largest - so_far;
    }
    total
}

/// The greatest total of `weight(cell count, class size)` over a one-to-one matching.
fn best_total(table: &Contingency, weight: impl Fn(u64, u64) -> u64) -> u128 {
    let crate::Sides { truth, pred } = &table.margins;
    let (classes, clusters) = (truth.totals.len() as u32, pred.totals.len() as u32);
    let loose_both = |cell: &&crate::table::Cell| {
        truth.is_implicit_singleton(cell.class) && pred.is_implicit_singleton(cell.cluster)
    };
    let lone_items: u64 = table.cells.iter().filter(loose_both).map(|cell| cell.count).sum();
    // Of a group's loose items only one can be matched, so they stand as one partner of that group's own.
    let edges = table.cells.iter().filter(|cell| !loose_both(cell)).map(|cell| {
        let row = if truth.is_implicit_singleton(cell.class) { classes + cell.cluster } else { cell.class };
        let column =
            if pred.is_implicit_singleton(cell.cluster) { clusters + cell.class } else { cell.cluster };
        (row, Edge { column, weight: weight(table.overlap(cell), truth.size(cell.class)) })
    });
    let rows = classes + if truth.implicit_singletons() > 0 { clusters } else { 0 };
    let matched = best_matching(&Buckets::new(rows as usize, edges), (clusters + classes) as usize);
    let total: u128 = matched.iter().flatten().map(|edge| u128::from(edge.weight)).sum();
    total + u128::from(lone_items) * u128::from(weight(1, 1))
}
