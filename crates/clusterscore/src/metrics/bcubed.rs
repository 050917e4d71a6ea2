//! BCubed: precision and recall for each item, averaged over the items.

use crate::evidence::totals::harmonic_mean;
use crate::metrics::catalogue::{Basis, Family, Metric, SIMILARITY};

const BCUBED: Metric = Metric {
    family: Family::BCubed,
    basis: Basis::BCubed,
    default: true,
    source: "Bagga and Baldwin 1998, COLING-ACL; for overlapping clusters, Amigó et al. 2009, Information Retrieval 12",
    ..SIMILARITY
};

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "bcubed_precision",
        name: "BCubed precision",
        meaning: "For the average item, the share of its cluster that has its class.",
        formula: "Σ n_ij² / b_j / n",
        misleads: "All singletons score 1.",
        compute: |s, _| 1.0 - s.gini_given_other[0],
        ..BCUBED
    },
    Metric {
        id: "bcubed_recall",
        name: "BCubed recall",
        meaning: "For the average item, the share of its class that is in its cluster.",
        formula: "Σ n_ij² / a_i / n",
        misleads: "One cluster scores 1. Each item counts itself, so tiny classes score well even when shattered.",
        compute: |s, _| 1.0 - s.gini_given_other[1],
        ..BCUBED
    },
    Metric {
        id: "bcubed_f",
        name: "BCubed F",
        meaning: "The harmonic mean of BCubed precision and recall.",
        formula: "(1 + β²) precision · recall / (β² precision + recall)",
        misleads: "Where most classes are tiny, all singletons score high. Some tools average each item's F, which differs.",
        symmetric: true,
        headline: true,
        compute: |s, p| {
            harmonic_mean(1.0 - s.gini_given_other[0], 1.0 - s.gini_given_other[1], p.beta * p.beta)
        },
        ..BCUBED
    },
];
