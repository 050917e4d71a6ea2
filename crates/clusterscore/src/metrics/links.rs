//! Metrics of a prediction that is pairs. They judge the listed pairs themselves, and so rate blocking too.

use super::formula::Formula;
use super::metric::{Family, Metric, SIMILARITY};
use super::pairs::{f_score, precision, recall};
use crate::base::fixed::ratio_or;
use crate::evidence::AllPairs;

const LINKS: Metric =
    Metric { family: Family::Links, default: true, source: "Christen 2012, Data Matching", ..SIMILARITY };

fn reduction_ratio(links: &AllPairs) -> f64 {
    let unlisted = links.joined.false_negatives + links.true_negatives;
    let listed = links.joined.true_positives + links.joined.false_positives;
    ratio_or(unlisted, unlisted + listed, 1.0)
}

pub(super) const METRICS: &[Metric] = &[
    Metric {
        id: "link_precision",
        name: "Link precision",
        meaning: "Of the listed pairs, the share that belong together. In blocking, this is pair quality.",
        formula: "right links / listed pairs, or 1 if none is listed",
        misleads: "One wrong link counts once, though it may merge two large clusters. Pairwise precision shows that.",
        compute: Formula::ListedPairs(|links, _| precision(links)),
        ..LINKS
    },
    Metric {
        id: "link_recall",
        name: "Link recall",
        meaning: "Of the pairs that belong together, the share that are listed. In blocking, this is pair completeness.",
        formula: "right links / true pairs, or 1 if there is no true pair",
        misleads: "A chain of links finds its whole class, yet scores low. Pairwise recall counts what the chain implies.",
        compute: Formula::ListedPairs(|links, _| recall(links)),
        ..LINKS
    },
    Metric {
        id: "link_f",
        name: "Link F",
        meaning: "The harmonic mean of link precision and recall.",
        formula: "(1 + β²) right links / (β² true pairs + listed pairs)",
        misleads: "It rates the matcher, and not the clusters that its links lead to.",
        reads_beta: true,
        compute: Formula::ListedPairs(|links, parameters| f_score(links, parameters.beta)),
        ..LINKS
    },
    Metric {
        id: "reduction_ratio",
        name: "Reduction ratio",
        meaning: "Of all pairs, the share that are not listed: the comparisons that blocking saves.",
        formula: "1 - listed pairs / all pairs",
        misleads: "Listing nothing scores 1, and on large data almost any list comes close. Read it beside link recall.",
        compute: Formula::Blocking(|links, _| reduction_ratio(links)),
        ..LINKS
    },
];
