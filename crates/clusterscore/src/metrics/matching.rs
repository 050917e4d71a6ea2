//! Metrics that match clusters to classes.

use super::formula::{Formula, Total};
use super::metric::{Better, Family, Metric, SIMILARITY};
use crate::base::side::Side;
use crate::evidence::{CellKind, Counts, Gain};

const MATCHING: Metric = Metric { family: Family::Matching, ..SIMILARITY };

const PURITY: Metric = Metric { source: "Amigó et al. 2009, Information Retrieval 12", ..MATCHING };

fn share_of_items(items: f64, counts: &Counts) -> f64 {
    items / counts.items
}

fn normalized_accuracy(classes_found: f64, counts: &Counts) -> f64 {
    let groups = counts.groups;
    if groups.truth == 1.0 {
        return if groups.pred == 1.0 { 1.0 } else { f64::NAN };
    }
    (classes_found - 1.0) / (groups.truth - 1.0)
}

/// The share of the larger of its class and its cluster that a cell holds.
fn share_of_larger(cell: &CellKind) -> f64 {
    cell.count as f64 / cell.class_size.max(cell.cluster_size) as f64
}

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "purity",
        name: "Purity",
        meaning: "The share of items that are in the largest class of their cluster.",
        formula: "Σ_j max_i n_ij / n",
        misleads: "All singletons score 1, and so do many-to-one accuracies, which are this number.",
        default: true,
        compute: Formula::Total(Total::InMajority(Side::Pred), share_of_items),
        ..PURITY
    },
    Metric {
        id: "inverse_purity",
        name: "Inverse purity",
        meaning: "The share of items that are in the largest fragment of their class.",
        formula: "Σ_i max_j n_ij / n",
        misleads: "One cluster scores 1.",
        compute: Formula::Total(Total::InMajority(Side::Truth), share_of_items),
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
        compute: Formula::Total(Total::Matched(Gain::Items), share_of_items),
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
        compute: Formula::Total(Total::Matched(Gain::ShareOfClass), normalized_accuracy),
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
        compute: Formula::Total(
            Total::CellsWhere(|cell, parameters| share_of_larger(cell) > parameters.theta),
            |identities, counts| 2.0 * identities / (counts.groups.truth + counts.groups.pred),
        ),
        ..MATCHING
    },
    Metric {
        id: "element_centric",
        name: "Element-centric similarity",
        meaning: "For the average item, how much of the larger of its class and its cluster the two share.",
        formula: "Σ n_ij² / max(a_i, b_j) / n",
        misleads: "It takes the worse of each item's BCubed precision and recall, so it does not tell merges from splits.",
        source: "Gates et al. 2019, Scientific Reports 9",
        symmetric: true,
        compute: Formula::Total(
            Total::Cells(|cell, _| cell.count as f64 * share_of_larger(cell)),
            share_of_items,
        ),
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
        compute: Formula::Total(Total::Cells(|_, _| 1.0), |cells, counts| cells / counts.groups.truth),
        ..MATCHING
    },
];
