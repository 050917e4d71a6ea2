//! Metrics from entropies.
//!
//! Each is written over conditional entropies, which are sums of positive terms, so that no score is a
//! ratio of two rounding residues.

use super::formula::{Formula, harmonic_mean};
use super::metric::{Better, Family, Metric, SIMILARITY};
use crate::base::fixed::ratio_or;
use crate::base::side::{Side, Sides};
use crate::evidence::{ChanceEntropies, Entropies};

/// A mean of the two entropies.
#[derive(Clone, Copy)]
enum Mean {
    Arithmetic,
    Geometric,
    Min,
    Max,
}

impl Mean {
    fn of(self, Sides { truth, pred }: Sides<f64>) -> f64 {
        match self {
            Self::Arithmetic => (truth + pred) / 2.0,
            Self::Geometric => (truth * pred).sqrt(),
            Self::Min => truth.min(pred),
            Self::Max => truth.max(pred),
        }
    }
}

/// The side with less entropy, whose sums carry less rounding error.
fn coarser_side(entropies: &Entropies) -> Side {
    if entropies.given_other.pred < entropies.given_other.truth { Side::Pred } else { Side::Truth }
}

fn are_identical(entropies: &Entropies) -> bool {
    entropies.given_other.truth == 0.0 && entropies.given_other.pred == 0.0
}

fn mutual_information(entropies: &Entropies) -> f64 {
    let side = coarser_side(entropies);
    entropies.alone[side] - entropies.given_other[side]
}

fn normalized(entropies: &Entropies, mean: Mean) -> f64 {
    if are_identical(entropies) {
        return 1.0;
    }
    ratio_or(mutual_information(entropies), mean.of(entropies.alone), 0.0)
}

/// With u and v the expected conditional entropies, H(T) - E[MI] = u, H(P) - E[MI] = v, and
/// MI - E[MI] = u - H(T|P).
fn adjusted(entropies: &ChanceEntropies, mean: Mean) -> f64 {
    let ChanceEntropies { observed, expected_given_other: expected } = entropies;
    let Sides { truth: u, pred: v } = *expected;
    if are_identical(observed) {
        return 1.0;
    }
    // A side is one cluster or all singletons, so every shuffle has the same MI.
    if u == 0.0 || v == 0.0 {
        return 0.0;
    }
    let side = coarser_side(observed);
    let mean_above_chance = if let Mean::Geometric = mean {
        // sqrt(H(T) H(P)) - E[MI], multiplied out so that nothing cancels.
        let expected_mi = observed.alone[side] - expected[side];
        (expected_mi * (u + v) + u * v) / (mean.of(observed.alone) + expected_mi)
    } else {
        mean.of(*expected)
    };
    (expected[side] - observed.given_other[side]) / mean_above_chance
}

/// The share of one side's entropy that knowing the other side removes.
fn explained(entropies: &Entropies, side: Side) -> f64 {
    (1.0 - ratio_or(entropies.given_other[side], entropies.alone[side], 0.0)).max(0.0)
}

fn v_measure(entropies: &Entropies, beta: f64) -> f64 {
    harmonic_mean(explained(entropies, Side::Truth), explained(entropies, Side::Pred), beta)
}

const INFORMATION: Metric = Metric { family: Family::Information, ..SIMILARITY };

const NMI: Metric = Metric {
    symmetric: true,
    misleads: "It rises with the number of clusters: with many small classes, all singletons score about 0.9.",
    source: "Vinh, Epps and Bailey 2010, Journal of Machine Learning Research 11",
    ..INFORMATION
};

const AMI: Metric = Metric {
    range: (f64::NEG_INFINITY, 1.0),
    misleads: "It is 0 whenever one side is one cluster or all singletons, however close the other is.",
    ..NMI
};

const V_MEASURE: Metric =
    Metric { default: true, source: "Rosenberg and Hirschberg 2007, EMNLP-CoNLL", ..INFORMATION };

const AMOUNT: Metric = Metric {
    range: (0.0, f64::INFINITY),
    in_nats: true,
    better: Better::Neither,
    misleads: "Its scale grows with the number of groups, so it does not compare across data sets.",
    source: "Shannon 1948, Bell System Technical Journal 27",
    ..INFORMATION
};

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "nmi",
        name: "NMI",
        meaning: "Mutual information as a share of the arithmetic mean of the entropies, as in scikit-learn since 0.22.",
        formula: "MI / ((H(T) + H(P)) / 2)",
        default: true,
        headline: true,
        compute: Formula::Entropies(|entropies, _| normalized(entropies, Mean::Arithmetic)),
        ..NMI
    },
    Metric {
        id: "nmi_geometric",
        name: "NMI (geometric)",
        meaning: "Mutual information as a share of the geometric mean of the entropies, as in older papers and dscore.",
        formula: "MI / sqrt(H(T) H(P))",
        source: "Strehl and Ghosh 2002, Journal of Machine Learning Research 3",
        default: true,
        compute: Formula::Entropies(|entropies, _| normalized(entropies, Mean::Geometric)),
        ..NMI
    },
    Metric {
        id: "ami",
        name: "AMI",
        meaning: "NMI adjusted for chance: 0 on average for shuffled labels, 1 for a perfect match.",
        formula: "(MI - E[MI]) / ((H(T) + H(P)) / 2 - E[MI]), with E over all shuffles of the items",
        default: true,
        compute: Formula::ChanceEntropies(|entropies, _| adjusted(entropies, Mean::Arithmetic)),
        ..AMI
    },
    Metric {
        id: "homogeneity",
        name: "Homogeneity",
        meaning: "The share of the uncertainty about an item's class that knowing its cluster removes.",
        formula: "1 - H(T|P) / H(T), or 1 for one class",
        misleads: "All singletons score 1.",
        compute: Formula::Entropies(|entropies, _| explained(entropies, Side::Truth)),
        ..V_MEASURE
    },
    Metric {
        id: "completeness",
        name: "Completeness",
        meaning: "The share of the uncertainty about an item's cluster that knowing its class removes.",
        formula: "1 - H(P|T) / H(P), or 1 for one cluster",
        misleads: "One cluster scores 1, and with many small classes all singletons score high too.",
        compute: Formula::Entropies(|entropies, _| explained(entropies, Side::Pred)),
        ..V_MEASURE
    },
    Metric {
        id: "v_measure",
        name: "V-measure",
        meaning: "The harmonic mean of homogeneity and completeness.",
        formula: "(1 + β) homogeneity · completeness / (β homogeneity + completeness)",
        misleads: "At β = 1 it is NMI under another name, with the same bias towards many clusters.",
        symmetric: true,
        reads_beta: true,
        compute: Formula::Entropies(|entropies, parameters| v_measure(entropies, parameters.beta)),
        ..V_MEASURE
    },
    Metric {
        id: "mi",
        name: "Mutual information",
        meaning: "The information that an item's cluster gives about its class.",
        formula: "Σ n_ij / n · log(n n_ij / (a_i b_j))",
        misleads: "Splitting a cluster never lowers it, so all singletons reach the maximum.",
        better: Better::Higher,
        symmetric: true,
        compute: Formula::Entropies(|entropies, _| mutual_information(entropies)),
        ..AMOUNT
    },
    Metric {
        id: "vi",
        name: "Variation of information",
        meaning: "The information lost and gained in going from one side to the other; a true distance.",
        formula: "H(T|P) + H(P|T)",
        source: "Meilă 2007, Journal of Multivariate Analysis 98",
        better: Better::Lower,
        symmetric: true,
        compute: Formula::Entropies(|entropies, _| entropies.given_other.truth + entropies.given_other.pred),
        ..AMOUNT
    },
    Metric {
        id: "nmi_min",
        name: "NMI (min)",
        meaning: "Mutual information as a share of the smaller entropy.",
        formula: "MI / min(H(T), H(P))",
        misleads: "Any refinement of the truth scores 1, and so does any merging of whole classes into two or more.",
        compute: Formula::Entropies(|entropies, _| normalized(entropies, Mean::Min)),
        ..NMI
    },
    Metric {
        id: "nmi_max",
        name: "NMI (max)",
        meaning: "Mutual information as a share of the larger entropy.",
        formula: "MI / max(H(T), H(P))",
        compute: Formula::Entropies(|entropies, _| normalized(entropies, Mean::Max)),
        ..NMI
    },
    Metric {
        id: "ami_geometric",
        name: "AMI (geometric)",
        meaning: "AMI with the geometric mean of the entropies.",
        formula: "(MI - E[MI]) / (sqrt(H(T) H(P)) - E[MI])",
        compute: Formula::ChanceEntropies(|entropies, _| adjusted(entropies, Mean::Geometric)),
        ..AMI
    },
    Metric {
        id: "ami_min",
        name: "AMI (min)",
        meaning: "AMI with the smaller entropy.",
        formula: "(MI - E[MI]) / (min(H(T), H(P)) - E[MI])",
        misleads: "Nearly any refinement of the truth scores 1, and small inputs can score far below -1.",
        compute: Formula::ChanceEntropies(|entropies, _| adjusted(entropies, Mean::Min)),
        ..AMI
    },
    Metric {
        id: "ami_max",
        name: "AMI (max)",
        meaning: "AMI with the larger entropy, as in scikit-learn before 0.22.",
        formula: "(MI - E[MI]) / (max(H(T), H(P)) - E[MI])",
        compute: Formula::ChanceEntropies(|entropies, _| adjusted(entropies, Mean::Max)),
        ..AMI
    },
    Metric {
        id: "entropy_truth",
        name: "H(truth)",
        meaning: "The uncertainty about an item's class.",
        formula: "H(T) = Σ a_i / n · log(n / a_i)",
        compute: Formula::Entropies(|entropies, _| entropies.alone.truth),
        ..AMOUNT
    },
    Metric {
        id: "entropy_pred",
        name: "H(prediction)",
        meaning: "The uncertainty about an item's cluster.",
        formula: "H(P) = Σ b_j / n · log(n / b_j)",
        compute: Formula::Entropies(|entropies, _| entropies.alone.pred),
        ..AMOUNT
    },
    Metric {
        id: "entropy_truth_given_pred",
        name: "H(truth given prediction)",
        meaning: "The uncertainty left about an item's class once its cluster is known: the cost of wrong merges.",
        formula: "H(T|P) = Σ n_ij / n · log(b_j / n_ij)",
        misleads: "All singletons score a perfect 0.",
        better: Better::Lower,
        compute: Formula::Entropies(|entropies, _| entropies.given_other.truth),
        ..AMOUNT
    },
    Metric {
        id: "entropy_pred_given_truth",
        name: "H(prediction given truth)",
        meaning: "The uncertainty left about an item's cluster once its class is known: the cost of wrong splits.",
        formula: "H(P|T) = Σ n_ij / n · log(a_i / n_ij)",
        misleads: "One cluster scores a perfect 0.",
        better: Better::Lower,
        compute: Formula::Entropies(|entropies, _| entropies.given_other.pred),
        ..AMOUNT
    },
];
