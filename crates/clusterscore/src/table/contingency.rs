//! The finished table, from which every label metric is computed.

use std::hash::Hash;
use std::sync::Arc;

use super::cell::Cell;
use super::tally::Tally;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::parallel;
use crate::base::side::{Side, Sides};
use crate::dataset::{Census, Rules, SideRule, note_coverage};
use crate::labels::{Dictionary, Label, with_column};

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
    pub(crate) margins: Sides<Margin>,
    pub(crate) items: u64,
    /// The rules that were applied to it.
    pub(crate) rules: Rules,
    pub(crate) notes: Vec<Note>,
    /// The listed pairs, if the prediction is their components.
    pub(crate) links: Option<LinkCounts>,
}

/// The pairs that a prediction lists, among those that it could have listed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkCounts {
    pub listed: u64,
    /// Those listed that lie within a class.
    pub right: u64,
    pub true_pairs: u128,
    pub all_pairs: u128,
}

/// The classes or the clusters of a table.
///
/// Items that the rules make singletons keep the code that they share, so a million noise points take only one cell
/// for each class that they touch. These are the implicit singletons.
#[derive(Clone, Debug)]
pub(crate) struct Margin {
    /// The items that have each code; 0 for a code that is not in use.
    pub totals: Vec<u64>,
    /// The codes below this stand for implicit singletons.
    pub first_group_code: u32,
    pub rule: SideRule,
    pub dictionary: Arc<Dictionary>,
}

impl Margin {
    #[inline(always)]
    pub fn is_implicit_singleton(&self, code: u32) -> bool {
        code < self.first_group_code
    }

    /// The size of the group of an item that has `code`.
    #[inline(always)]
    pub fn size(&self, code: u32) -> u64 {
        if self.is_implicit_singleton(code) { 1 } else { self.totals[code as usize] }
    }

    pub fn implicit_singletons(&self) -> u64 {
        self.totals[..self.first_group_code as usize].iter().sum()
    }

    pub fn label(&self, code: u32) -> Label<'_> {
        self.dictionary.label(code)
    }
}

impl Contingency {
    /// The table of two slices of any hashable labels.
    pub fn new<T: Hash + Eq, P: Hash + Eq>(truth: &[T], pred: &[P], rules: Rules) -> Result<Self> {
        with_column(truth, |truth| with_column(pred, |pred| Tally::new(truth, pred)))?.into_table(rules)
    }

    /// The number of items.
    pub fn items(&self) -> u64 {
        self.items
    }

    /// Every (class, cluster, number of items) that is not empty. Items that the rules make singletons
    /// are still listed under -1 or [`Label::Missing`].
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (Label<'_>, Label<'_>, u64)> {
        let Sides { truth, pred } = &self.margins;
        self.cells.iter().map(|cell| (truth.label(cell.class), pred.label(cell.cluster), cell.count))
    }

    /// Whether each item of a stored cell is really a cell of its own, being an implicit singleton on some side.
    #[inline(always)]
    pub(crate) fn is_scattered(&self, cell: &Cell) -> bool {
        self.margins.truth.is_implicit_singleton(cell.class)
            || self.margins.pred.is_implicit_singleton(cell.cluster)
    }

    /// The items in each real cell that a stored cell stands for.
    #[inline(always)]
    pub(crate) fn overlap(&self, cell: &Cell) -> u64 {
        if self.is_scattered(cell) { 1 } else { cell.count }
    }

    /// The number of real cells that a stored cell stands for.
    #[inline(always)]
    pub(crate) fn real_cells(&self, cell: &Cell) -> u64 {
        if self.is_scattered(cell) { cell.count } else { 1 }
    }

    /// The table of only some of the items, which are in these `cells`.
    pub(crate) fn with_only(&self, cells: Vec<Cell>) -> Self {
        let mut totals =
            margin_totals(&cells, &self.margins.each_ref().map(|margin| Arc::clone(&margin.dictionary)));
        let margins = Sides::from_fn(|side| {
            let Margin { first_group_code, rule, ref dictionary, .. } = self.margins[side];
            Margin {
                totals: std::mem::take(&mut totals[side]),
                first_group_code,
                rule,
                dictionary: Arc::clone(dictionary),
            }
        });
        let items = margins.truth.totals.iter().sum();
        Self { cells, margins, items, rules: self.rules, notes: self.notes.clone(), links: self.links }
    }

    /// The cells of each cluster in turn.
    pub(crate) fn cells_by_cluster(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|a, b| a.cluster == b.cluster)
    }
}

impl Tally {
    /// The table that results from applying `rules`.
    pub fn into_table(mut self, rules: Rules) -> Result<Contingency> {
        let mut notes = Vec::new();
        self.mark_noise(rules, &mut notes)?;
        self.into_marked_table(rules, notes)
    }

    /// The same, where all noise has the label -1 already. The table's notes start with `notes`.
    pub(crate) fn into_marked_table(mut self, rules: Rules, mut notes: Vec<Note>) -> Result<Contingency> {
        self.gather();
        let given = self.items();
        let Self { mut cells, dictionaries, missing_rows, origins, .. } = self;
        let mut totals = margin_totals(&cells, &dictionaries);
        let side_rules = Sides::from_fn(|side| {
            SideRule::new(rules, side, Census::of_codes(given, &totals[side], &dictionaries[side]))
        });

        for side in Side::BOTH {
            let rule = &side_rules[side];
            if let Some(refusal) = rule.refusal(&origins[side], || missing_rows[side].clone()) {
                return Err(refusal.into());
            }
            rule.check_sample()?;
            rule.note_fates(&mut notes);
            rule.note_odd_labels(&totals[side], &dictionaries[side], &mut notes);
        }

        let mut items = given;
        if side_rules.truth.drops_any() || side_rules.pred.drops_any() {
            cells.retain(|cell| !side_rules.truth.drops(cell.class) && !side_rules.pred.drops(cell.cluster));
            totals = margin_totals(&cells, &dictionaries);
            items = totals.truth.iter().sum();
        }
        note_coverage(items, given, &mut notes)?;

        let margins = Sides::from_fn(|side| Margin {
            totals: std::mem::take(&mut totals[side]),
            first_group_code: side_rules[side].first_group_code(),
            rule: side_rules[side],
            dictionary: Arc::clone(&dictionaries[side]),
        });
        Ok(Contingency { cells, margins, items, rules, notes, links: None })
    }
}

fn margin_totals(cells: &[Cell], dictionaries: &Sides<Arc<Dictionary>>) -> Sides<Vec<u64>> {
    let mut totals = dictionaries.each_ref().map(|dictionary| vec![0; dictionary.codes()]);
    let sum = |(side, totals): (Side, &mut Vec<u64>)| {
        for cell in cells {
            totals[cell.code(side) as usize] += cell.count;
        }
    };
    if cells.len() < 1 << 16 {
        totals.entries_mut().into_iter().for_each(sum);
    } else {
        parallel::each(totals.entries_mut(), sum);
    }
    totals
}
