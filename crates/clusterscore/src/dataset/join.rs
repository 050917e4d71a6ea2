//! Bringing several clusterings of the same items into one order.

use std::sync::Arc;

use super::aligned::{Aligned, Assignment, Labeling, Memberships};
use super::clustering::Clustering;
use super::error::{DatasetError, Unlabelled};
use super::index::IdIndex;
use super::items::{Items, MOST_ROWS, missing_id};
use super::links::{GivenPairs, with_singletons};
use super::pairing::{Distinct, Placement, Reference, refuse_repeats};
use super::rules::{Missing, Noise, Rules};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::Side;
use crate::base::words::{counted, listed, quoted};
use crate::labels::{Column, Label, LabelList, Labels, MISSING, spelling};

const ABSENT: u32 = IdIndex::ABSENT;

/// Joins each of `preds` to `truth`: by id where both have ids, and otherwise by position.
///
/// The result holds `rules`, and every task on it follows them.
pub fn align(mut truth: Clustering, mut preds: Vec<Clustering>, rules: Rules) -> Result<Aligned> {
    if truth.pairs.is_some() && rules.sampled_truth.is_some() {
        return Err(DatasetError::SampledPairs { name: truth.name().into() }.into());
    }
    check_and_respell_ids(std::iter::once(&mut truth).chain(&mut preds).collect())?;

    let mut notes = Vec::new();
    let sides =
        std::iter::once((Side::Truth, &mut truth)).chain(preds.iter_mut().map(|pred| (Side::Pred, pred)));
    // The components of pairs have numbers of our own, and no noise.
    let labelled = sides.filter(|(_, one)| one.pairs.is_none()).map(|(side, one)| (side, &mut one.labels));
    rules.mark_noise(&mut labelled.collect::<Vec<_>>(), &mut notes)?;
    let Placed { mut items, truth_placement, mut pred_placements } = place(&truth, &preds, &mut notes)?;
    add_items_of_predictions(&mut items, &preds, &mut pred_placements);
    if items.ids.is_none() {
        // A truth without ids borrows those of a prediction that is paired with it by position.
        let in_order = preds
            .iter()
            .zip(&pred_placements)
            .filter(|(_, placement)| matches!(placement, Placement::InOrder));
        items.ids = in_order.filter_map(|(pred, _)| pred.items.ids.clone()).next();
    }

    let lists_all_items =
        preds.is_empty() || std::iter::once(&truth).chain(&preds).any(|one| one.pairs.is_none());
    let truth = assign(&items, rules, Side::Truth, truth, truth_placement)?;
    let preds = preds
        .into_iter()
        .zip(pred_placements)
        .map(|(pred, placement)| assign(&items, rules, Side::Pred, pred, placement))
        .collect::<Result<_>>()?;
    Ok(Aligned { items, truth, preds, rules, notes, lists_all_items, shared: None })
}

/// Refuses rows without an id, and makes the text "7" in one clustering the same id as the number 7 in another.
fn check_and_respell_ids(clusterings: Vec<&mut Clustering>) -> Result<()> {
    let mut any_integers = false;
    let mut with_text = Vec::new();
    for clustering in clusterings {
        let rows = clustering.len();
        let Items { ids, origin, .. } = &mut clustering.items;
        if rows >= MOST_ROWS {
            return Err(DatasetError::TooManyRows { name: origin.name.to_string() }.into());
        }
        let Some(ids) = ids else { continue };
        if ids.len() != rows {
            return Err(origin.lengths_differ(
                rows as u64,
                &Origin::in_memory("its list of ids"),
                ids.len() as u64,
            ));
        }
        let kinds = ids.kinds();
        if kinds.missing {
            let row = ids.iter().position(|id| id == Label::Missing).unwrap_or_default();
            return Err(missing_id(origin, row));
        }
        any_integers |= kinds.integers;
        if kinds.text {
            with_text.push((ids, kinds));
        }
    }
    if !any_integers {
        return Ok(());
    }
    with_text.retain(|(ids, _)| ids.iter().any(|id| spelling::id(id) != id));
    if !with_text.iter().any(|(ids, kinds)| kinds.integers && has_number_and_its_text(ids)) {
        for (ids, _) in with_text {
            *ids = Arc::new(ids.to_ids());
        }
    }
    Ok(())
}

/// A list that holds both 1 and "1", as a dict can, tells numbers from text on purpose.
fn has_number_and_its_text(ids: &LabelList) -> bool {
    let numerals: LabelList = ids.iter().filter(|&id| spelling::id(id) != id).map(spelling::id).collect();
    IdIndex::new(ids).rows_of(&numerals).iter().any(|&row| row != ABSENT)
}

/// The truth's distinct items, and where every row falls among them.
struct Placed {
    items: Items,
    truth_placement: Placement,
    pred_placements: Vec<Placement>,
}

fn place(truth: &Clustering, preds: &[Clustering], notes: &mut Vec<Note>) -> Result<Placed> {
    let mut items = truth.items.clone();
    let mut truth_placement = Placement::InOrder;
    let mut ids = truth.ids().map(|ids| (ids, IdIndex::new(ids)));
    let distinct_ids: Arc<LabelList>;
    if let Some((all_ids, index)) = &ids
        && index.has_repeats()
    {
        let distinct = Distinct::new(all_ids, index);
        refuse_repeats(truth, &distinct.numbers, distinct.first_rows.len())?;
        distinct_ids = Arc::new(distinct.first_rows.iter().map(|&row| all_ids.label(row)).collect());
        items.len = distinct_ids.len();
        items.ids = Some(Arc::clone(&distinct_ids));
        truth_placement = Placement::Listed(distinct.numbers);
        ids = Some((&distinct_ids, IdIndex::new(&distinct_ids)));
    }
    let reference = Reference { truth, items: items.len, ids };
    let pred_placements = preds.iter().map(|pred| reference.place(pred, notes)).collect::<Result<_>>()?;
    Ok(Placed { items, truth_placement, pred_placements })
}

/// Appends the items that only predictions list, and points their rows at them.
fn add_items_of_predictions(items: &mut Items, preds: &[Clustering], placements: &mut [Placement]) {
    let mut extra_ids = LabelList::default();
    let mut unplaced: Vec<&mut u32> = Vec::new();
    for (pred, placement) in preds.iter().zip(placements) {
        let Placement::Listed(item_of_row) = placement else { continue };
        for (row, item) in item_of_row.iter_mut().enumerate().filter(|(_, item)| **item == ABSENT) {
            extra_ids.push(pred.items.id(row));
            unplaced.push(item);
        }
    }
    if unplaced.is_empty() {
        return;
    }
    let distinct = Distinct::new(&extra_ids, &IdIndex::new(&extra_ids));
    for (item, number) in unplaced.into_iter().zip(distinct.numbers) {
        *item = items.len as u32 + number;
    }
    let row_numbers = || Arc::new((0..items.len as i64).map(Label::Int).collect());
    let ids = Arc::make_mut(items.ids.get_or_insert_with(row_numbers));
    for row in distinct.first_rows {
        ids.push(extra_ids.label(row));
    }
    items.len = ids.len();
}

/// Puts a clustering's labels in the order of `items`.
fn assign(
    items: &Items,
    rules: Rules,
    side: Side,
    mut clustering: Clustering,
    placement: Placement,
) -> Result<Labeling> {
    if let Some(pairs) = clustering.pairs.take() {
        return assign_pairs(items, side, &pairs, clustering, placement);
    }
    let name = clustering.name().to_owned();
    let allows_missing = rules.missing_of(side) != Missing::Error;
    let rows = clustering.len();

    let Placement::Listed(item_of_row) = placement else {
        if !allows_missing {
            refuse_missing(items, side, &clustering, rows..items.len)?;
        }
        let labels = if rows < items.len {
            clustering.labels.select(items.len, |item| item)
        } else {
            clustering.labels
        };
        return Ok(Labeling::new(name, Assignment::Partition(labels)));
    };

    let mut row_of_item = vec![ABSENT; items.len];
    for (row, &item) in item_of_row.iter().enumerate() {
        row_of_item[item as usize] = row as u32;
    }
    let listed_items = row_of_item.iter().filter(|&&row| row != ABSENT).count();
    let has_repeats = rows > listed_items;
    if has_repeats {
        refuse_repeats(&clustering, &item_of_row, items.len)?;
    }
    if !allows_missing {
        let unlisted = (0..items.len).filter(|&item| row_of_item[item] == ABSENT);
        refuse_missing(items, side, &clustering, unlisted.take(items.len - listed_items))?;
    }
    let labels = clustering.labels;
    // An item that is listed twice with the same label is still in only one cluster.
    let differs = |(&item, &code): (&u32, &u32)| labels.codes[row_of_item[item as usize] as usize] != code;
    let assignment = if has_repeats && item_of_row.iter().zip(&labels.codes).any(differs) {
        Assignment::Overlapping(Memberships { labels, items: item_of_row })
    } else {
        Assignment::Partition(labels.select(items.len, |item| row_of_item[item] as usize))
    };
    Ok(Labeling::new(name, assignment))
}

/// As [`assign`], for the components of `pairs`.
fn assign_pairs(
    items: &Items,
    side: Side,
    pairs: &GivenPairs,
    components: Clustering,
    placement: Placement,
) -> Result<Labeling> {
    let item_of_row = |row: usize| match &placement {
        Placement::InOrder => row as u32,
        Placement::Listed(item_of_row) => item_of_row[row],
    };
    if let Some(judgements) = pairs.judgements(item_of_row, &components.items.origin)? {
        return Ok(Labeling::new(components.name().into(), Assignment::Judged(judgements)));
    }
    let links = (side == Side::Pred).then(|| pairs.links(item_of_row));
    let unlisted_are_alone = Rules { missing: Missing::Singletons, ..Rules::default() };
    let listed = assign(items, unlisted_are_alone, side, components, placement)?;
    let assignment = Assignment::Partition(with_singletons(listed.partition()?));
    Ok(Labeling { name: listed.name, assignment, links })
}

/// Refuses a clustering that has blank labels, or that does not list the `unlisted` items.
fn refuse_missing(
    items: &Items,
    side: Side,
    clustering: &Clustering,
    unlisted: impl Iterator<Item = usize> + Clone,
) -> Result<()> {
    let unlisted_items = unlisted.clone().count();
    if unlisted_items == 0 && !clustering.labels.codes.contains(&MISSING) {
        return Ok(());
    }
    let origin = &clustering.items.origin;
    let blank_rows = clustering.labels.missing_rows();
    let mut examples = Vec::new();
    if unlisted_items > 0 {
        let ids = listed(unlisted.map(|item| quoted(items.id(item))), 3);
        examples.push(format!("{} on the other side only: {ids}", counted(unlisted_items, "id")));
    }
    if !blank_rows.is_empty() {
        examples.push(origin.rows(&blank_rows));
    }
    let cause = Unlabelled {
        name: clustering.name().into(),
        missing: (unlisted_items + blank_rows.len()) as u64,
        items: items.len as u64,
        examples: examples.join("; "),
        in_text_file: origin.is_text_file() && !blank_rows.is_empty(),
        may_be_sampled: side == Side::Truth,
    };
    Err(cause.into())
}

/// Rules under which a join changes no label.
fn only_joining(missing: Missing) -> Rules {
    Rules { missing, noise: Noise::Cluster, ..Rules::default() }
}

impl Clustering {
    /// Gives the label -1 to every item that is noise under another label.
    pub(crate) fn mark_noise(&mut self, rules: Rules, side: Side, notes: &mut Vec<Note>) -> Result<()> {
        if self.pairs.is_some() {
            return Ok(());
        }
        rules.mark_noise(&mut [(side, &mut self.labels)], notes)
    }

    /// Takes the order of other rows, such as those of the points: by id if they have ids, and otherwise by row
    /// number or position.
    pub(crate) fn follow(&mut self, leader: &Items, missing: Missing, notes: &mut Vec<Note>) -> Result<()> {
        if self.ids().is_none() && leader.ids.is_none() && leader.len == self.len() {
            return Ok(());
        }
        // The leader joins as a truth whose labels mean nothing.
        let mut stand_in = Self::of_labels(Labels::new(&vec![0u8; leader.len]), leader.origin.clone());
        stand_in.items.ids = leader.ids.clone();
        let aligned = align(stand_in, vec![self.clone()], only_joining(missing))?;

        // Items that the leader lacks come last, and are cut off.
        let labels = aligned.preds[0].partition()?.select(leader.len, |row| row);
        *self = Self::of_labels(labels, self.items.origin.clone());
        self.items.ids = aligned.items.ids.map(|ids| Arc::new(ids.iter().take(leader.len).collect()));
        notes.extend(aligned.notes);
        Ok(())
    }

    /// The same clustering with one row for each item. Lists of members that are row numbers are put in that order.
    pub(crate) fn one_row_an_item(self, missing: Missing) -> Result<Self> {
        let Some(given_ids) = self.items.ids.clone() else { return Ok(self) };
        if let Some(pairs) = &self.pairs {
            if pairs.is_judged() {
                return Err(DatasetError::OnlyJudgedPairs { name: self.name().into() }.into());
            }
            return Ok(self);
        }
        let ordered = self.ordered;
        let aligned = align(self, Vec::new(), only_joining(missing))?;
        let labels = aligned.truth.partition()?.clone();
        let mut clustering = Self::of_labels(labels, aligned.items.origin.clone());
        clustering.items = aligned.items;
        clustering.ordered = ordered;

        let rows = 0..clustering.len() as i64;
        if !ordered && given_ids.iter().all(|id| matches!(id, Label::Int(row) if rows.contains(&row))) {
            let numbered = Items::numbered(clustering.len(), clustering.items.origin.clone());
            clustering.follow(&numbered, missing, &mut Vec::new())?;
            clustering.items.ids = None;
        }
        Ok(clustering)
    }
}
