//! Metrics over pairs of items.

use super::formula::Formula;
use super::metric::{Family, Metric, Role, SIMILARITY};
use crate::base::fixed::ratio_or;
use crate::evidence::{AllPairs, JoinedPairs};

const PAIRS: Metric = Metric {
    family: Family::Pairs,
    default: true,
    source: "Wallace 1983, Journal of the American Statistical Association 78",
    ..SIMILARITY
};

pub(super) fn precision(pairs: &JoinedPairs) -> f64 {
    ratio_or(pairs.true_positives, pairs.true_positives + pairs.false_positives, 1.0)
}

pub(super) fn recall(pairs: &JoinedPairs) -> f64 {
    ratio_or(pairs.true_positives, pairs.true_positives + pairs.false_negatives, 1.0)
}

/// From counts, not from precision and recall, so that it is 0 when there are errors and no true pair.
pub(super) fn f_score(pairs: &JoinedPairs, beta: f64) -> f64 {
    let weight = beta * beta;
    let right = (1.0 + weight) * pairs.true_positives;
    ratio_or(right, right + weight * pairs.false_negatives + pairs.false_positives, 1.0)
}

fn jaccard(pairs: &JoinedPairs) -> f64 {
    ratio_or(pairs.true_positives, pairs.true_positives + pairs.false_positives + pairs.false_negatives, 1.0)
}

fn rand(pairs: &AllPairs) -> f64 {
    let agreed = pairs.joined.true_positives + pairs.true_negatives;
    ratio_or(agreed, agreed + pairs.joined.false_positives + pairs.joined.false_negatives, 1.0)
}

/// The products reach 2^210, so they are floats. Neither exceeds the divisor, so the error stays near 1e-16.
fn adjusted_rand(pairs: &AllPairs) -> f64 {
    let JoinedPairs { true_positives: tp, false_positives: fp, false_negatives: fn_ } = pairs.joined;
    let tn = pairs.true_negatives;
    if fp == 0.0 && fn_ == 0.0 {
        return 1.0;
    }
    2.0 * (tp * tn - fp * fn_) / ((tp + fn_) * (fn_ + tn) + (tp + fp) * (fp + tn))
}

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "pairwise_precision",
        name: "Pairwise precision",
        meaning: "Of the pairs that the prediction puts together, the share that belong together.",
        formula: "TP / (TP + FP), or 1 if no pair is predicted",
        misleads: "All singletons score 1. One large wrong merge outweighs thousands of small ones.",
        role: Some(Role::Precision),
        compute: Formula::JoinedPairs(|pairs, _| precision(pairs)),
        ..PAIRS
    },
    Metric {
        id: "pairwise_recall",
        name: "Pairwise recall",
        meaning: "Of the pairs that belong together, the share that the prediction puts together.",
        formula: "TP / (TP + FN), or 1 if there is no true pair",
        misleads: "One cluster scores 1. The largest classes hold most of the pairs.",
        role: Some(Role::Recall),
        compute: Formula::JoinedPairs(|pairs, _| recall(pairs)),
        ..PAIRS
    },
    Metric {
        id: "pairwise_f",
        name: "Pairwise F",
        meaning: "The harmonic mean of pairwise precision and recall.",
        formula: "(1 + β²) TP / ((1 + β²) TP + β² FN + FP)",
        misleads: "A class weighs as the square of its size, so a high score can hide the loss of every small class.",
        symmetric: true,
        headline: true,
        role: Some(Role::F),
        reads_beta: true,
        decides_verdict: true,
        shown_if_fixed: true,
        compute: Formula::JoinedPairs(|pairs, parameters| f_score(pairs, parameters.beta)),
        ..PAIRS
    },
    Metric {
        id: "rand",
        name: "Rand index",
        meaning: "The share of all pairs on which the two sides agree.",
        formula: "(TP + TN) / (TP + FP + FN + TN)",
        misleads: "With many classes nearly every pair is apart on both sides, so any clustering scores close to 1.",
        source: "Rand 1971, Journal of the American Statistical Association 66",
        symmetric: true,
        compute: Formula::AllPairs(|pairs, _| rand(pairs)),
        ..PAIRS
    },
    Metric {
        id: "ari",
        name: "ARI",
        meaning: "The Rand index adjusted for chance: 0 on average for shuffled labels, 1 for a perfect match.",
        formula: "2 (TP·TN - FP·FN) / ((TP + FN)(FN + TN) + (TP + FP)(FP + TN))",
        misleads: "Large classes dominate it. It is 0 whenever one side is a single cluster, however close the other is.",
        source: "Hubert and Arabie 1985, Journal of Classification 2",
        range: (-0.5, 1.0),
        symmetric: true,
        compute: Formula::AllPairs(|pairs, _| adjusted_rand(pairs)),
        ..PAIRS
    },
    Metric {
        id: "fmi",
        name: "Fowlkes-Mallows",
        meaning: "The geometric mean of pairwise precision and recall.",
        formula: "TP / sqrt((TP + FP)(TP + FN))",
        misleads: "With few classes, even random labels score well above 0.",
        source: "Fowlkes and Mallows 1983, Journal of the American Statistical Association 78",
        symmetric: true,
        compute: Formula::JoinedPairs(|pairs, _| (precision(pairs) * recall(pairs)).sqrt()),
        ..PAIRS
    },
    Metric {
        id: "jaccard",
        name: "Pair Jaccard",
        meaning: "Of the pairs that either side puts together, the share that both do.",
        formula: "TP / (TP + FP + FN)",
        misleads: "It ranks clusterings exactly as pairwise F1 does, with lower numbers.",
        source: "Jaccard 1912, New Phytologist 11",
        symmetric: true,
        default: false,
        compute: Formula::JoinedPairs(|pairs, _| jaccard(pairs)),
        ..PAIRS
    },
];
