//! The finished table, from which every label metric is computed.

use std::hash::Hash;
use std::sync::Arc;

use super::{Cell, Missing, Rules, Side, SideRule, Tally, refuse_missing};
use crate::base::words::{counted, grouped};
use crate::labels::{Dictionary, Label, MISSING, NOISE, with_column};
use crate::{Error, ErrorKind, Result, parallel};

/// The number of items in each class and cluster, kept only where it is not zero.
///
/// ```
/// use clusterscore::{Contingency, Rules};
///
/// let table = Contingency::new(&["a", "a", "a", "b"], &[1, 1, 2, 2], Rules::default())?;
/// let pairs = table.pair_counts();
/// assert_eq!((pairs.true_positives, pairs.false_positives, pairs.false_negatives), (1, 1, 2));
/// assert_eq!(table.cells().count(), 3);
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Contingency {
    /// Distinct, and in order of cluster.
    pub(crate) cells: Vec<Cell>,
    pub(crate) margins: [Margin; 2],
    pub(crate) items: u64,
    pub(crate) notes: Vec<String>,
}

/// One side of a table.
///
/// Items that are each a group of their own ("loose" items) share a code, so a million noise points take
/// one cell for each class that they touch.
#[derive(Clone, Debug)]
pub(crate) struct Margin {
    /// The items that have each code; 0 for a code that is not in use.
    pub totals: Vec<u64>,
    pub rule: SideRule,
    pub loose_end: u32,
    pub dictionary: Arc<Dictionary>,
}

impl Margin {
    #[inline(always)]
    pub fn is_loose(&self, code: u32) -> bool {
        code < self.loose_end
    }

    /// The size of the group of an item that has `code`.
    #[inline(always)]
    pub fn size(&self, code: u32) -> u64 {
        if self.is_loose(code) { 1 } else { self.totals[code as usize] }
    }

    pub fn loose_items(&self) -> u64 {
        self.totals[..self.loose_end as usize].iter().sum()
    }
}

impl Contingency {
    /// The table of two slices of any hashable labels.
    pub fn new<T: Hash + Eq, P: Hash + Eq>(truth: &[T], pred: &[P], rules: Rules) -> Result<Self> {
        with_column(truth, |truth| with_column(pred, |pred| Tally::new(truth, pred)))?.into_table(rules)
    }

    pub(super) fn from_tally(mut tally: Tally, rules: Rules) -> Result<Self> {
        tally.gather();
        let counted_items = tally.items();
        let Tally { mut cells, dictionaries, missing_rows, origins, .. } = tally;
        let mut totals = margin_totals(&cells, &dictionaries);
        let mut notes = Vec::new();
        let side_rules = Side::BOTH
            .map(|side| SideRule::new(rules, side, &totals[side as usize], &dictionaries[side as usize]));
        let mut any_dropped = false;
        for (index, (side, rule)) in Side::BOTH.into_iter().zip(&side_rules).enumerate() {
            let [missing, noise] = [MISSING, NOISE].map(|code| totals[index][code as usize]);
            if missing > 0 && rule.missing == Missing::Error {
                let rows = &missing_rows[index];
                let examples = if rows.is_empty() { String::new() } else { origins[index].rows(rows) };
                return Err(refuse_missing(Some(side), &origins[index], missing, counted_items, &examples));
            }
            rule.describe(missing, noise, &mut notes);
            rule.describe_labels(&totals[index], &dictionaries[index], &mut notes);
            any_dropped |= (missing > 0 && rule.drops(MISSING)) || (noise > 0 && rule.drops(NOISE));
        }
        let mut items = counted_items;
        if any_dropped {
            cells.retain(|cell| !side_rules[0].drops(cell.class) && !side_rules[1].drops(cell.cluster));
            totals = margin_totals(&cells, &dictionaries);
            items = totals[0].iter().sum();
        }
        note_coverage(items, counted_items, &mut notes)?;
        let margins = Side::BOTH.map(|side| {
            let (index, rule) = (side as usize, side_rules[side as usize]);
            let dictionary = Arc::clone(&dictionaries[index]);
            Margin {
                totals: std::mem::take(&mut totals[index]),
                rule,
                loose_end: rule.loose_end(),
                dictionary,
            }
        });
        Ok(Self { cells, margins, items, notes })
    }

    /// The number of items.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// Every (class, cluster, number of items) that is not empty. Items that the rules make singletons
    /// are still listed under -1 or [`Label::Missing`].
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Label<'_>, Label<'_>, u64)> {
        let [truth, pred] = &self.margins;
        self.cells
            .iter()
            .map(|cell| (truth.dictionary.label(cell.class), pred.dictionary.label(cell.cluster), cell.count))
    }

    pub(crate) fn margin(&self, side: Side) -> &Margin {
        &self.margins[side as usize]
    }

    /// A cell as (count, number of such cells): loose items make a cell each.
    #[inline(always)]
    pub(crate) fn spread(&self, cell: &Cell) -> (u64, u64) {
        let loose = self.margins[0].is_loose(cell.class) || self.margins[1].is_loose(cell.cluster);
        if loose { (1, cell.count) } else { (cell.count, 1) }
    }
}

/// Refuses to score nothing, and says so when only part of the input is scored.
pub(crate) fn note_coverage(items: u64, given: u64, notes: &mut Vec<String>) -> Result<()> {
    if items == 0 {
        let cause =
            if given == 0 { "the input is empty" } else { "every item was left out as noise or unlabelled" };
        return Err(Error::new(ErrorKind::NoItems, format!("no items to score: {cause}.")));
    }
    if items < given {
        notes.push(format!("The scores cover {} of {}.", grouped(items), counted(given, "item")));
    }
    Ok(())
}

fn margin_totals(cells: &[Cell], dictionaries: &[Arc<Dictionary>; 2]) -> [Vec<u64>; 2] {
    let mut totals = dictionaries.each_ref().map(|dictionary| vec![0; dictionary.codes()]);
    let sum = |(totals, side): (&mut Vec<u64>, Side)| {
        cells.iter().for_each(|cell| totals[cell.code(side) as usize] += cell.count);
    };
    let sides = totals.iter_mut().zip(Side::BOTH);
    if cells.len() < 1 << 16 {
        sides.for_each(sum);
    } else {
        parallel::each(sides, sum);
    }
    totals
}
