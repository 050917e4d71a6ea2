//! Goodman and Kruskal's tau.

use super::formula::Formula;
use super::metric::{Family, Metric, SIMILARITY};
use crate::base::fixed::ratio_or;
use crate::base::side::Side;
use crate::evidence::Ginis;

const TAU: Metric = Metric {
    family: Family::Association,
    source: "Goodman and Kruskal 1954, Journal of the American Statistical Association 49",
    ..SIMILARITY
};

fn tau(ginis: &Ginis, guessed: Side) -> f64 {
    1.0 - ratio_or(ginis.given_other[guessed], ginis.alone[guessed], 0.0)
}

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "gk_tau_truth_given_pred",
        name: "Tau (truth given prediction)",
        meaning: "The share of errors in guessing an item's class that knowing its cluster removes.",
        formula: "(Σ n_ij² / b_j - Σ a_i² / n) / (n - Σ a_i² / n), or 1 for one class",
        misleads: "All singletons score 1.",
        compute: Formula::Ginis(|ginis, _| tau(ginis, Side::Truth)),
        ..TAU
    },
    Metric {
        id: "gk_tau_pred_given_truth",
        name: "Tau (prediction given truth)",
        meaning: "The share of errors in guessing an item's cluster that knowing its class removes.",
        formula: "(Σ n_ij² / a_i - Σ b_j² / n) / (n - Σ b_j² / n), or 1 for one cluster",
        misleads: "Merging whole classes costs nothing.",
        compute: Formula::Ginis(|ginis, _| tau(ginis, Side::Pred)),
        ..TAU
    },
];
