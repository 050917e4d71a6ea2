//! The classes that fare differently under two clusterings.

use super::comparison::{ClassChange, ClassCounts};
use crate::evidence::{ClassSums, Classes};
use crate::table::Contingency;

/// A smaller change in a class's score is rounding error.
const NEGLIGIBLE: f64 = 1e-12;

pub(super) struct Changes {
    pub counts: ClassCounts,
    pub improved: Vec<ClassChange>,
    pub harmed: Vec<ClassChange>,
}

/// A change whose class is not yet named.
struct Candidate {
    class: usize,
    a: f64,
    b: f64,
    /// The size of the change, times the class's items.
    weight: f64,
}

/// Scores each class under both tables, and lists the `top` that change most each way.
pub(super) fn class_changes(
    a: &Contingency,
    b: &Contingency,
    score: impl Fn(&ClassSums) -> f64,
    top: usize,
) -> Changes {
    let classes = Classes::new(&[a, b]);
    let under_a = classes.sums(a);
    let under_b = classes.sums(b);

    let mut counts = ClassCounts::default();
    let mut improved = Vec::new();
    let mut harmed = Vec::new();
    for (class, (before, after)) in under_a.iter().zip(&under_b).enumerate() {
        if before.items == 0 || after.items == 0 {
            continue;
        }
        counts.fixed += usize::from(after.is_perfect() && !before.is_perfect());
        counts.broken += usize::from(before.is_perfect() && !after.is_perfect());
        let a = score(before);
        let b = score(after);
        let candidate = Candidate { class, a, b, weight: (b - a).abs() * before.items as f64 };
        if b - a > NEGLIGIBLE {
            improved.push(candidate);
        } else if a - b > NEGLIGIBLE {
            harmed.push(candidate);
        }
    }
    counts.improved = improved.len();
    counts.harmed = harmed.len();

    let largest = |mut candidates: Vec<Candidate>| {
        candidates.sort_unstable_by(|x, y| y.weight.total_cmp(&x.weight).then(x.class.cmp(&y.class)));
        let named = |candidate: &Candidate| ClassChange {
            label: a.margins.truth.label(classes.codes[candidate.class]).into(),
            size: under_a[candidate.class].items,
            a: candidate.a,
            b: candidate.b,
        };
        candidates.iter().take(top).map(named).collect()
    };
    Changes { counts, improved: largest(improved), harmed: largest(harmed) }
}
