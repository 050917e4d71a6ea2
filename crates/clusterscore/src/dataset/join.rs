//! The join itself, and its refusals.

use std::sync::Arc;

use super::{Clustering, IdIndex, Repeats, counts_from};
use crate::base::words::{counted, listed, quoted};
use crate::evidence::covers::Memberships;
use crate::labels::{Column, Label, LabelList, Labels, MISSING, Origin};
use crate::table::{Missing, Rules, Side, refuse_missing};
use crate::{Result, ensure, invalid};

const ABSENT: u32 = IdIndex::ABSENT;

/// The truth and some predictions over the same items. Items are in the truth's order; those that only a
/// prediction lists come last.
#[derive(Clone, Debug)]
pub struct Aligned {
    pub(crate) items: usize,
    pub(crate) ids: Option<Arc<LabelList>>,
    /// The truth, then each prediction.
    pub(crate) sides: Vec<Assignment>,
    pub(crate) origins: Vec<Origin>,
    pub(crate) notes: Vec<String>,
    pub(crate) rules: Rules,
}

#[derive(Clone, Debug)]
pub(crate) enum Assignment {
    Partition(Labels),
    Overlapping(Memberships),
}

/// The item of each row; `None` where row i is item i.
type Placement = Option<Vec<u32>>;

/// Joins each of `preds` to `truth`: by id where both have ids, and otherwise by position.
pub fn align(truth: Clustering, preds: Vec<Clustering>, rules: Rules) -> Result<Aligned> {
    for clustering in [&truth].into_iter().chain(&preds) {
        check_rows(clustering)?;
    }
    let mut notes = Vec::new();
    let (mut ids, mut items, mut placements) = (truth.ids.clone(), truth.labels.len(), vec![None]);
    let mut index = truth.ids.as_deref().map(IdIndex::new);
    let distinct;
    if let Some((all, found)) =
        truth.ids.as_deref().zip(index.as_ref()).filter(|(_, index)| index.has_repeats())
    {
        let (placement, first_rows) = number_distinct(found.rows_of(all));
        refuse_repeats(&truth, &placement, first_rows.len())?;
        distinct = Arc::new(first_rows.iter().map(|&row| all.label(row)).collect::<LabelList>());
        (ids, items, placements[0]) = (Some(Arc::clone(&distinct)), distinct.len(), Some(placement));
        index = Some(IdIndex::new(&distinct));
    }
    // Ids that only predictions list, with a repeat for each time that one is listed.
    let mut extra_ids = LabelList::default();
    for pred in &preds {
        let placement = match (&index, ids.as_deref(), pred.ids.as_deref()) {
            (_, Some(ours), Some(theirs)) if std::ptr::eq(ours, theirs) => None,
            (Some(index), _, Some(theirs)) => Some(index.rows_of(theirs)),
            (_, None, Some(theirs)) => by_row_number(&truth, pred, theirs, items, &mut notes)?,
            (_, Some(ours), None) => place_unnamed(&truth, pred, ours, &mut notes)?,
            _ => by_position(&truth, items, pred)?,
        };
        if let Some(placement) = &placement {
            refuse_disjoint(&truth, pred, placement)?;
            for (row, _) in placement.iter().enumerate().filter(|(_, item)| **item == ABSENT) {
                extra_ids.push(pred.ids.as_ref().map_or(Label::Int(row as i64), |ids| ids.label(row)));
            }
        }
        placements.push(placement);
    }
    drop(index);
    let truth_items = items;
    if !extra_ids.is_empty() {
        let (numbers, first_rows) = number_distinct(IdIndex::new(&extra_ids).rows_of(&extra_ids));
        let absent = placements.iter_mut().flatten().flatten().filter(|item| **item == ABSENT);
        absent.zip(numbers).for_each(|(item, number)| *item = truth_items as u32 + number);
        let all =
            Arc::make_mut(ids.get_or_insert_with(|| Arc::new((0..items as i64).map(Label::Int).collect())));
        first_rows.iter().for_each(|&row| all.push(extra_ids.label(row)));
        items = all.len();
    }
    // A truth without ids borrows those of a prediction that is paired with it by position.
    let by_position = preds
        .iter()
        .zip(&placements[1..])
        .find(|(pred, placement)| pred.ids.is_some() && placement.is_none());
    let ids = ids.or_else(|| by_position.and_then(|(pred, _)| pred.ids.clone()));

    let mut aligned = Aligned { items, ids, sides: Vec::new(), origins: Vec::new(), notes, rules };
    for (index, (clustering, placement)) in [truth].into_iter().chain(preds).zip(placements).enumerate() {
        let side = if index == 0 { Side::Truth } else { Side::Pred };
        let assignment = aligned.assign(side, &clustering, placement)?;
        aligned.sides.push(assignment);
        aligned.origins.push(clustering.origin);
    }
    Ok(aligned)
}

fn check_rows(clustering: &Clustering) -> Result<()> {
    let (rows, origin) = (clustering.labels.len(), &clustering.origin);
    ensure!(
        rows < 1 << 31,
        "{} has more than 2^31 rows, which is the limit for work on single items.",
        origin.name
    );
    let Some(ids) = &clustering.ids else { return Ok(()) };
    if ids.len() != rows {
        return Err(origin.lengths_differ(
            rows as u64,
            &Origin::in_memory("its list of ids"),
            ids.len() as u64,
        ));
    }
    match ids.iter().position(|id| matches!(id, Label::Missing)) {
        Some(row) => Err(invalid!("{}: the item id is missing. Give every row an id.", origin.place(row))),
        None => Ok(()),
    }
}

/// From each row's first equal row: the number of each row's value, and the row where each value starts.
fn number_distinct(mut first_equal: Vec<u32>) -> (Vec<u32>, Vec<usize>) {
    let mut first_rows = Vec::new();
    for row in 0..first_equal.len() {
        first_equal[row] = if first_equal[row] as usize == row {
            first_rows.push(row);
            first_rows.len() as u32 - 1
        } else {
            first_equal[first_equal[row] as usize]
        };
    }
    (first_equal, first_rows)
}

fn refuse_repeats(clustering: &Clustering, placement: &[u32], items: usize) -> Result<()> {
    let (Repeats::Refused, Some(ids)) = (clustering.repeats, &clustering.ids) else { return Ok(()) };
    let mut first_rows = vec![ABSENT; items];
    for (row, &item) in placement.iter().enumerate() {
        let first = std::mem::replace(&mut first_rows[item as usize], row as u32);
        ensure!(
            first == ABSENT,
            "{}: duplicate id {}, first seen at {}. Remove the repeat, or pass `--overlapping` if items can be in \
             several clusters. If this column does not hold item ids, name the right one with `--id-column`, or pair \
             the rows in order with `--by-position`.",
            clustering.origin.place(row),
            quoted(ids.label(row)),
            clustering.origin.rows(&[first.into()]),
        );
    }
    Ok(())
}

fn by_position(truth: &Clustering, items: usize, pred: &Clustering) -> Result<Placement> {
    if items == pred.labels.len() {
        return Ok(None);
    }
    Err(truth.origin.lengths_differ(items as u64, &pred.origin, pred.labels.len() as u64))
}

/// Whether `ids` number the rows of a list of `items`, and if so whether from 0 or from 1.
fn first_row_number(ids: &LabelList, items: usize) -> Option<i64> {
    let bounds = |(least, most): (i64, i64), id| {
        if let Label::Int(id) = id { Some((least.min(id), most.max(id))) } else { None }
    };
    match ids.iter().try_fold((i64::MAX, i64::MIN), bounds)? {
        (1.., most) if most == items as i64 => Some(1),
        (0.., most) if most < items as i64 => Some(0),
        _ => None,
    }
}

fn row_numbers(ids: &LabelList, first: i64) -> Vec<u32> {
    ids.iter().map(|id| if let Label::Int(id) = id { (id - first) as u32 } else { ABSENT }).collect()
}

fn note_row_numbers(named: &Clustering, unnamed: &Clustering, first: i64, notes: &mut Vec<String>) {
    let (named, unnamed) = (&named.origin.name, &unnamed.origin.name);
    notes.push(format!("The ids in {named} are taken as row numbers of {unnamed}, counted from {first}."));
}

/// Pairs by position a clustering that has ids and one that has none, if their rows can correspond.
fn ignore_ids(
    named: &Clustering,
    unnamed: &Clustering,
    ids: &LabelList,
    notes: &mut Vec<String>,
) -> Result<()> {
    let (name, other) = (&named.origin.name, &unnamed.origin.name);
    let repeats = IdIndex::new(ids);
    if repeats.has_repeats() {
        let (placement, first_rows) = number_distinct(repeats.rows_of(ids));
        refuse_repeats(named, &placement, first_rows.len())?;
    }
    ensure!(
        named.ordered && !repeats.has_repeats(),
        "{name} names its items (such as {}), but {other} has no ids, and they are not the numbers of its {}. \
         Give {other} item ids too.",
        listed(ids.iter().map(quoted), 3),
        counted(unnamed.labels.len(), "row"),
    );
    if counts_from(ids).is_none() {
        notes.push(format!(
            "Of {name} and {other}, only one gives item ids, so their rows are paired in order."
        ));
    }
    Ok(())
}

/// The prediction has ids and the truth has none.
fn by_row_number(
    truth: &Clustering,
    pred: &Clustering,
    ids: &LabelList,
    items: usize,
    notes: &mut Vec<String>,
) -> Result<Placement> {
    let in_order = counts_from(ids).is_some() && pred.ordered;
    let Some(first) = first_row_number(ids, items).filter(|_| !in_order || ids.len() < items) else {
        ignore_ids(pred, truth, ids, notes)?;
        return by_position(truth, items, pred);
    };
    if !in_order {
        note_row_numbers(pred, truth, first, notes);
    }
    Ok(Some(row_numbers(ids, first)))
}

/// The truth has ids and the prediction has none.
fn place_unnamed(
    truth: &Clustering,
    pred: &Clustering,
    ids: &LabelList,
    notes: &mut Vec<String>,
) -> Result<Placement> {
    let rows = pred.labels.len();
    let first = first_row_number(ids, rows).filter(|_| counts_from(ids).is_none() || !truth.ordered);
    let Some(first) = first else {
        ignore_ids(truth, pred, ids, notes)?;
        return by_position(truth, ids.len(), pred);
    };
    ensure!(
        !truth.ordered || ids.len() != rows,
        "{0} lists its ids out of order, and {1} has no ids, so its rows could follow either the ids or the rows of \
         {0}. Pass `--by-position` to pair the rows in order, or give {1} item ids.",
        truth.origin.name,
        pred.origin.name,
    );
    note_row_numbers(truth, pred, first, notes);
    let mut placement = vec![ABSENT; rows];
    (0..).zip(row_numbers(ids, first)).for_each(|(item, row)| placement[row as usize] = item);
    Ok(Some(placement))
}

fn refuse_disjoint(truth: &Clustering, pred: &Clustering, placement: &[u32]) -> Result<()> {
    let (Some(ours), Some(theirs)) = (&truth.ids, &pred.ids) else { return Ok(()) };
    if placement.is_empty() || placement.iter().any(|&item| item != ABSENT) {
        return Ok(());
    }
    let float_like =
        |id: &Label<'_>| id.to_string().strip_suffix(".0").is_some_and(|whole| whole.parse::<i64>().is_ok());
    let remedy = match ours.iter().take(1).chain(theirs.iter().take(1)).find(float_like) {
        Some(id) => format!(
            "Ids are text, so {} is not {}: a spreadsheet or pandas has probably turned whole numbers into floats. \
             Save the ids as integers.",
            quoted(id),
            quoted(id.to_string().trim_end_matches(".0")),
        ),
        None => "Ids are compared as text, so \"007\" is not \"7\". Check that both use the same ids, or name the \
                 column with `--id-column`."
            .into(),
    };
    Err(invalid!(
        "no id in common: {} has {} and {} has {}. {remedy}",
        truth.origin.name,
        listed(ours.iter().map(quoted), 3),
        pred.origin.name,
        listed(theirs.iter().map(quoted), 3),
    ))
}

impl Aligned {
    fn assign(&self, side: Side, clustering: &Clustering, placement: Placement) -> Result<Assignment> {
        let labels = &clustering.labels;
        let rows = placement.as_ref().map(|placement| {
            let mut rows = vec![ABSENT; self.items];
            (0..).zip(placement).for_each(|(row, &item)| rows[item as usize] = row);
            rows
        });
        let listed_items =
            rows.as_ref().map_or(labels.len(), |rows| rows.iter().filter(|&&row| row != ABSENT).count());
        let repeated = placement.filter(|placement| placement.len() > listed_items);
        if let Some(placement) = &repeated {
            refuse_repeats(clustering, placement, self.items)?;
        }
        let tolerated = self.rules.missing != Missing::Error
            || (side == Side::Truth && self.rules.sampled_truth.is_some());
        if !tolerated && (listed_items < self.items || labels.codes.contains(&MISSING)) {
            let absent =
                |&item: &usize| rows.as_ref().map_or(item >= labels.len(), |rows| rows[item] == ABSENT);
            let blank = labels.missing_rows();
            let mut examples = Vec::new();
            if listed_items < self.items {
                let ids = listed((0..self.items).filter(absent).map(|item| quoted(self.id(item))), 3);
                examples.push(format!(
                    "{} on the other side only: {ids}",
                    counted(self.items - listed_items, "id")
                ));
            }
            examples.extend((!blank.is_empty()).then(|| clustering.origin.rows(&blank)));
            let missing = (self.items - listed_items + blank.len()) as u64;
            return Err(refuse_missing(
                Some(side),
                &clustering.origin,
                missing,
                self.items as u64,
                &examples.join("; "),
            ));
        }
        Ok(match (repeated, rows) {
            (Some(items), _) => Memberships { labels: labels.clone(), items }.simplified(self.items),
            (None, Some(rows)) => {
                Assignment::Partition(labels.select(self.items, |item| rows[item] as usize))
            }
            (None, None) if labels.len() < self.items => {
                Assignment::Partition(labels.select(self.items, |item| item))
            }
            (None, None) => Assignment::Partition(labels.clone()),
        })
    }

    /// The same, with `notes` on how the clusterings were prepared.
    #[must_use]
    pub fn with_notes(mut self, notes: Vec<String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The number of predictions.
    pub fn predictions(&self) -> usize {
        self.sides.len() - 1
    }

    /// The name of prediction `index`.
    pub fn name(&self, index: usize) -> &str {
        &self.origins[index + 1].name
    }

    /// Prediction `index`, in the order of the items.
    pub fn prediction(&self, index: usize) -> Result<Clustering> {
        let labels = self.partition(index + 1)?.clone();
        Ok(Clustering {
            ids: self.ids.clone(),
            ..Clustering::of_labels(labels, self.origins[index + 1].clone())
        })
    }

    /// The id of an item: its row number from 0, if none were given.
    pub fn id(&self, item: usize) -> Label<'_> {
        self.ids.as_ref().map_or(Label::Int(item as i64), |ids| ids.label(item))
    }

    /// The labels of side `index`, where 0 is the truth, for work that needs a partition.
    pub(crate) fn partition(&self, index: usize) -> Result<&Labels> {
        match &self.sides[index] {
            Assignment::Partition(labels) => Ok(labels),
            Assignment::Overlapping(_) => Err(invalid!(
                "{} puts some items in several clusters, and this needs a partition. `eval` gives extended BCubed for \
                 overlapping clusterings.",
                self.origins[index].name
            )),
        }
    }
}

impl Memberships {
    /// A partition, if every repeat of an item has the same label.
    fn simplified(self, items: usize) -> Assignment {
        let mut rows = vec![usize::MAX; items];
        self.items.iter().enumerate().for_each(|(row, &item)| rows[item as usize] = row);
        let codes = &self.labels.codes;
        if self.items.iter().zip(codes).all(|(&item, &code)| codes[rows[item as usize]] == code) {
            return Assignment::Partition(self.labels.select(items, |item| rows[item]));
        }
        Assignment::Overlapping(self)
    }
}

impl Assignment {
    pub(crate) fn memberships(&self) -> std::borrow::Cow<'_, Memberships> {
        match self {
            Self::Overlapping(memberships) => std::borrow::Cow::Borrowed(memberships),
            Self::Partition(labels) => std::borrow::Cow::Owned(Memberships {
                labels: labels.clone(),
                items: (0..labels.len() as u32).collect(),
            }),
        }
    }
}
