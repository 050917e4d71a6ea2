//! BCubed: precision and recall for each item, averaged over the items.

use super::formula::{Formula, harmonic_mean};
use super::metric::{Family, Metric, Role, SIMILARITY};

const BCUBED: Metric = Metric {
    family: Family::BCubed,
    default: true,
    source: "Bagga and Baldwin 1998, COLING-ACL; for overlapping clusters, Amigó et al. 2009, Information Retrieval 12",
    ..SIMILARITY
};

/// A comparison also scores single classes by this.
pub(crate) const BCUBED_F: Metric = Metric {
    id: "bcubed_f",
    name: "BCubed F",
    meaning: "The harmonic mean of BCubed precision and recall.",
    formula: "(1 + β²) precision · recall / (β² precision + recall)",
    misleads: "Where most classes are tiny, all singletons score high. Some tools average each item's F, which differs.",
    symmetric: true,
    headline: true,
    role: Some(Role::F),
    reads_beta: true,
    decides_verdict: true,
    shown_if_fixed: true,
    compute: Formula::BCubed(|bcubed, parameters| {
        harmonic_mean(bcubed.precision, bcubed.recall, parameters.beta * parameters.beta)
    }),
    ..BCUBED
};

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "bcubed_precision",
        name: "BCubed precision",
        meaning: "For the average item, the share of its cluster that has its class.",
        formula: "Σ n_ij² / b_j / n",
        misleads: "All singletons score 1.",
        role: Some(Role::Precision),
        compute: Formula::BCubed(|bcubed, _| bcubed.precision),
        ..BCUBED
    },
    Metric {
        id: "bcubed_recall",
        name: "BCubed recall",
        meaning: "For the average item, the share of its class that is in its cluster.",
        formula: "Σ n_ij² / a_i / n",
        misleads: "One cluster scores 1. Each item counts itself, so tiny classes score well even when shattered.",
        role: Some(Role::Recall),
        compute: Formula::BCubed(|bcubed, _| bcubed.recall),
        ..BCUBED
    },
    BCUBED_F,
];
