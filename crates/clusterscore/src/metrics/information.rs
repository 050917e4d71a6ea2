//! Metrics from entropies.
//!
//! Each is written over conditional entropies, which are sums of positive terms, so that no score is a
//! ratio of two rounding residues.

use crate::evidence::totals::{Statistics, harmonic_mean, ratio_or};
use crate::metrics::catalogue::{Basis, Better, Family, Metric, SIMILARITY};

/// A mean of the two entropies.
#[derive(Clone, Copy)]
enum Mean {
    Arithmetic,
    Geometric,
    Min,
    Max,
}

impl Mean {
    fn of(self, [first, second]: [f64; 2]) -> f64 {
        match self {
            Self::Arithmetic => (first + second) / 2.0,
            Self::Geometric => (first * second).sqrt(),
            Self::Min => first.min(second),
            Self::Max => first.max(second),
        }
    }
}

/// The side with less entropy, whose sums carry less rounding error.
fn coarser_side(s: &Statistics) -> usize {
    usize::from(s.entropy_given_other[1] < s.entropy_given_other[0])
}

fn identical(s: &Statistics) -> bool {
    s.entropy_given_other == [0.0; 2]
}

fn mutual_information(s: &Statistics) -> f64 {
    let side = coarser_side(s);
    s.entropy[side] - s.entropy_given_other[side]
}

fn normalized(s: &Statistics, mean: Mean) -> f64 {
    if identical(s) { 1.0 } else { ratio_or(mutual_information(s), mean.of(s.entropy), 0.0) }
}

/// With u and v the expected conditional entropies, H(T) - E[MI] = u, H(P) - E[MI] = v, and
/// MI - E[MI] = u - H(T|P).
fn adjusted(s: &Statistics, mean: Mean) -> f64 {
    let side = coarser_side(s);
    let expected @ [u, v] = s.expected_entropy_given_other;
    if identical(s) {
        return 1.0;
    }
    // A side is one cluster or all singletons, so every shuffle has the same MI.
    if u == 0.0 || v == 0.0 {
        return 0.0;
    }
    let room = if let Mean::Geometric = mean {
        let chance = s.entropy[side] - expected[side];
        (chance * (u + v) + u * v) / (mean.of(s.entropy) + chance)
    } else {
        mean.of(expected)
    };
    (expected[side] - s.entropy_given_other[side]) / room
}

fn explained(s: &Statistics, side: usize) -> f64 {
    (1.0 - ratio_or(s.entropy_given_other[side], s.entropy[side], 0.0)).max(0.0)
}

const INFORMATION: Metric = Metric { family: Family::Information, basis: Basis::Entropy, ..SIMILARITY };

const NMI: Metric = Metric {
    symmetric: true,
    misleads: "It rises with the number of clusters: with many small classes, all singletons score about 0.9.",
    source: "Vinh, Epps and Bailey 2010, Journal of Machine Learning Research 11",
    ..INFORMATION
};

const AMI: Metric = Metric {
    range: (f64::NEG_INFINITY, 1.0),
    basis: Basis::ExpectedEntropy,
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
        compute: |s, _| normalized(s, Mean::Arithmetic),
        ..NMI
    },
    Metric {
        id: "nmi_geometric",
        name: "NMI (geometric)",
        meaning: "Mutual information as a share of the geometric mean of the entropies, as in older papers and dscore.",
        formula: "MI / sqrt(H(T) H(P))",
        source: "Strehl and Ghosh 2002, Journal of Machine Learning Research 3",
        default: true,
        compute: |s, _| normalized(s, Mean::Geometric),
        ..NMI
    },
    Metric {
        id: "ami",
        name: "AMI",
        meaning: "NMI adjusted for chance: 0 on average for shuffled labels, 1 for a perfect match.",
        formula: "(MI - E[MI]) / ((H(T) + H(P)) / 2 - E[MI]), with E over all shuffles of the items",
        default: true,
        compute: |s, _| adjusted(s, Mean::Arithmetic),
        ..AMI
    },
    Metric {
        id: "homogeneity",
        name: "Homogeneity",
        meaning: "The share of the uncertainty about an item's class that knowing its cluster removes.",
        formula: "1 - H(T|P) / H(T), or 1 for one class",
        misleads: "All singletons score 1.",
        compute: |s, _| explained(s, 0),
        ..V_MEASURE
    },
    Metric {
        id: "completeness",
        name: "Completeness",
        meaning: "The share of the uncertainty about an item's cluster that knowing its class removes.",
        formula: "1 - H(P|T) / H(P), or 1 for one cluster",
        misleads: "One cluster scores 1, and with many small classes all singletons score high too.",
        compute: |s, _| explained(s, 1),
        ..V_MEASURE
    },
    Metric {
        id: "v_measure",
        name: "V-measure",
        meaning: "The harmonic mean of homogeneity and completeness.",
        formula: "(1 + β) homogeneity · completeness / (β homogeneity + completeness)",
        misleads: "At β = 1 it is NMI under another name, with the same bias towards many clusters.",
        symmetric: true,
        compute: |s, p| harmonic_mean(explained(s, 0), explained(s, 1), p.beta),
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
        compute: |s, _| mutual_information(s),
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
        compute: |s, _| s.entropy_given_other[0] + s.entropy_given_other[1],
        ..AMOUNT
    },
    Metric {
        id: "nmi_min",
        name: "NMI (min)",
        meaning: "Mutual information as a share of the smaller entropy.",
        formula: "MI / min(H(T), H(P))",
        misleads: "Any refinement of the truth scores 1, and so does any merging of whole classes into two or more.",
        compute: |s, _| normalized(s, Mean::Min),
        ..NMI
    },
    Metric {
        id: "nmi_max",
        name: "NMI (max)",
        meaning: "Mutual information as a share of the larger entropy.",
        formula: "MI / max(H(T), H(P))",
        compute: |s, _| normalized(s, Mean::Max),
        ..NMI
    },
    Metric {
        id: "ami_geometric",
        name: "AMI (geometric)",
        meaning: "AMI with the geometric mean of the entropies.",
        formula: "(MI - E[MI]) / (sqrt(H(T) H(P)) - E[MI])",
        compute: |s, _| adjusted(s, Mean::Geometric),
        ..AMI
    },
    Metric {
        id: "ami_min",
        name: "AMI (min)",
        meaning: "AMI with the smaller entropy.",
        formula: "(MI - E[MI]) / (min(H(T), H(P)) - E[MI])",
        misleads: "Nearly any refinement of the truth scores 1, and small inputs can score far below -1.",
        compute: |s, _| adjusted(s, Mean::Min),
        ..AMI
    },
    Metric {
        id: "ami_max",
        name: "AMI (max)",
        meaning: "AMI with the larger entropy, as in scikit-learn before 0.22.",
        formula: "(MI - E[MI]) / (max(H(T), H(P)) - E[MI])",
        compute: |s, _| adjusted(s, Mean::Max),
        ..AMI
    },
    Metric {
        id: "entropy_truth",
        name: "H(truth)",
        meaning: "The uncertainty about an item's class.",
        formula: "H(T) = Σ a_i / n · log(n / a_i)",
        compute: |s, _| s.entropy[0],
        ..AMOUNT
    },
    Metric {
        id: "entropy_pred",
        name: "H(prediction)",
        meaning: "The uncertainty about an item's cluster.",
        formula: "H(P) = Σ b_j / n · log(n / b_j)",
        compute: |s, _| s.entropy[1],
        ..AMOUNT
    },
    Metric {
        id: "entropy_truth_given_pred",
        name: "H(truth given prediction)",
        meaning: "The uncertainty left about an item's class once its cluster is known: the cost of wrong merges.",
        formula: "H(T|P) = Σ n_ij / n · log(b_j / n_ij)",
        misleads: "All singletons score a perfect 0.",
        better: Better::Lower,
        compute: |s, _| s.entropy_given_other[0],
        ..AMOUNT
    },
    Metric {
        id: "entropy_pred_given_truth",
        name: "H(prediction given truth)",
        meaning: "The uncertainty left about an item's cluster once its class is known: the cost of wrong splits.",
        formula: "H(P|T) = Σ n_ij / n · log(a_i / n_ij)",
        misleads: "One cluster scores a perfect 0.",
        better: Better::Lower,
        compute: |s, _| s.entropy_given_other[1],
        ..AMOUNT
    },
];
