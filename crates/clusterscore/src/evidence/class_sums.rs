//! The part of the pairwise and BCubed sums that belongs to some of the items.

use std::ops::AddAssign;

use crate::base::side::Side;
use crate::evidence::table_stats::CellKind;
use crate::evidence::totals::{Impurity, Pairs, Statistics};
use crate::labels::{Column, MISSING};
use crate::table::{Cell, Contingency};
use crate::{Result, ensure};

/// The most unlabelled or noise items of the truth that can each be treated as a class.
const MOST_LOOSE_CLASSES: u64 = 1 << 26;

/// Sums over some items, each judged against the whole clustering. Credits add up to the whole table's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Credit {
    pub items: u64,
    /// Ordered pairs that are together on both sides.
    pub right_pairs: u128,
    /// From other classes in the items' clusters; from other clusters in their classes.
    pub wrong: [Impurity; 2],
}

/// A [`Credit`] in a form that can be weighted.
pub(crate) type Vector = [f64; 6];

impl Credit {
    /// The credit of `items` items that lie in cells of this kind.
    #[inline]
    pub fn of(items: u64, kind: CellKind) -> Self {
        let wrong = [kind.cluster_size, kind.class_size]
            .map(|whole| Impurity::without_entropy(items, kind.count, whole));
        Self { items, right_pairs: u128::from(items) * u128::from(kind.count - 1), wrong }
    }

    pub fn vector(&self) -> Vector {
        // Through 64 bits where possible, since that conversion is one instruction.
        let half =
            |pairs: u128| i64::try_from(pairs).map_or_else(|_| wide(pairs), |pairs| pairs as f64) / 2.0;
        let [merged, split] = self.wrong;
        let [tp, fp, fn_] = [self.right_pairs, merged.ordered_pairs, split.ordered_pairs].map(half);
        [self.items as f64, tp, fp, fn_, merged.gini.value(), split.gini.value()]
    }

    pub fn is_perfect(&self) -> bool {
        self.wrong.iter().all(|side| side.ordered_pairs == 0)
    }
}

#[cold]
#[inline(never)]
fn wide(pairs: u128) -> f64 {
    pairs as f64
}

impl AddAssign for Credit {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.items += other.items;
        self.right_pairs += other.right_pairs;
        self.wrong[0] += other.wrong[0];
        self.wrong[1] += other.wrong[1];
    }
}

/// Enough for the metrics that [have an interval](crate::Metric::has_interval).
pub(crate) fn statistics(&[items, tp, fp, fn_, precision_loss, recall_loss]: &Vector) -> Statistics {
    let gini_given_other = [precision_loss / items, recall_loss / items];
    Statistics { items, pairs: Pairs { tp, fp, fn_, tn: 0.0 }, gini_given_other, ..Statistics::default() }
}

/// Only some false pairs, and the BCubed precision that they cost.
pub(crate) fn false_pairs(pairs: f64, precision_loss: f64) -> Vector {
    [0.0, 0.0, pairs, 0.0, precision_loss, 0.0]
}

pub(crate) fn add_scaled(sum: &mut Vector, term: &Vector, scale: f64) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += scale * term);
}

/// The classes of one or more tables that share the truth's codes, in order of label, so that nothing
/// depends on how the codes were handed out.
pub(crate) struct Classes {
    pub codes: Vec<u32>,
    pub index_of_code: Vec<u32>,
}

impl Classes {
    pub fn new(tables: &[&Contingency]) -> Self {
        let truth = tables[0].margins.each_ref()[Side::Truth];
        let in_use = |&code: &u32| {
            tables.iter().any(|table| table.margins.each_ref()[Side::Truth].totals[code as usize] > 0)
        };
        let mut codes: Vec<u32> =
            (truth.first_group_code..truth.totals.len() as u32).filter(in_use).collect();
        if !truth.dictionary.unusual_labels().is_empty() {
            codes.sort_unstable_by(|&a, &b| truth.dictionary.label(a).order(&truth.dictionary.label(b)));
        }
        let mut index_of_code = vec![u32::MAX; truth.totals.len()];
        (0..).zip(&codes).for_each(|(index, &code)| index_of_code[code as usize] = index);
        Self { codes, index_of_code }
    }

    pub fn credits(&self, table: &Contingency) -> Vec<Credit> {
        let mut credits = vec![Credit::default(); self.codes.len()];
        let share = crate::parallel::shares(table.cells.len(), 1 << 15).len().clamp(1, 4);
        crate::parallel::fill(&mut credits, self.codes.len().div_ceil(share).max(1), |first, credits| {
            for cell in &table.cells {
                let index = (self.index_of_code[cell.class as usize] as usize).wrapping_sub(first);
                if let Some(credit) = credits.get_mut(index) {
                    *credit += Credit::of(cell.count, table.kind(cell));
                }
            }
        });
        credits
    }
}

/// The cells whose items are each a class of their own, in order of cluster label. A sampled truth's
/// unlabelled items are not classes.
pub(crate) fn loose_class_cells(table: &Contingency, sampled: bool) -> Result<Vec<Cell>> {
    let crate::Sides { truth, pred } = &table.margins;
    let wanted =
        |cell: &&Cell| truth.is_implicit_singleton(cell.class) && !(sampled && cell.class == MISSING);
    let mut cells: Vec<_> = table.cells.iter().filter(wanted).copied().collect();
    cells.sort_by(|a, b| {
        pred.dictionary.label(a.cluster).order(&pred.dictionary.label(b.cluster)).then(a.class.cmp(&b.class))
    });
    ensure!(
        cells.iter().map(|cell| cell.count).sum::<u64>() <= MOST_LOOSE_CLASSES,
        "more than 2^26 items are noise or unlabelled in the truth, which is the limit for intervals. Pass \
         `--truth-noise drop` or `--missing drop`."
    );
    Ok(cells)
}
