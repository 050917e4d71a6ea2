//! Goodman and Kruskal's tau.

use crate::evidence::totals::{Statistics, ratio_or};
use crate::metrics::catalogue::{Basis, Family, Metric, SIMILARITY};

const TAU: Metric = Metric {
    family: Family::Association,
    basis: Basis::Gini,
    source: "Goodman and Kruskal 1954, Journal of the American Statistical Association 49",
    ..SIMILARITY
};

fn tau(s: &Statistics, side: usize) -> f64 {
    1.0 - ratio_or(s.gini_given_other[side], s.gini[side], 0.0)
}

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "gk_tau_truth_given_pred",
        name: "Tau (truth given prediction)",
        meaning: "The share of errors in guessing an item's class that knowing its cluster removes.",
        formula: "(Σ n_ij² / b_j - Σ a_i² / n) / (n - Σ a_i² / n), or 1 for one class",
        misleads: "All singletons score 1.",
        compute: |s, _| tau(s, 0),
        ..TAU
    },
    Metric {
        id: "gk_tau_pred_given_truth",
        name: "Tau (prediction given truth)",
        meaning: "The share of errors in guessing an item's cluster that knowing its class removes.",
        formula: "(Σ n_ij² / a_i - Σ b_j² / n) / (n - Σ b_j² / n), or 1 for one cluster",
        misleads: "Merging whole classes costs nothing.",
        compute: |s, _| tau(s, 1),
        ..TAU
    },
];
