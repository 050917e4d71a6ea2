//! The items that an input lists.

use std::sync::Arc;

use super::error::DatasetError;
use crate::base::error::Error;
use crate::base::origin::Origin;
use crate::labels::{Label, LabelList};

/// Rows are numbered with 32 bits, and the greatest number stands for an absent item.
pub(super) const MOST_ROWS: usize = 1 << 31;

/// The items that an input lists, in its order.
///
/// Whatever describes an item, and not a clustering of it, belongs here. Clusterings, points and the joined dataset
/// each have one of these, so all of them name their items in the same way.
#[derive(Clone, Debug)]
pub struct Items {
    /// How many rows there are.
    pub len: usize,
    /// One id a row. Without ids, row i is item i.
    pub ids: Option<Arc<LabelList>>,
    /// Where the rows came from, for messages.
    pub origin: Origin,
}

impl Items {
    /// Items 0, 1, 2 and so on.
    pub fn numbered(len: usize, origin: Origin) -> Self {
        Self { len, ids: None, origin }
    }

    /// The name of the input.
    pub fn name(&self) -> &str {
        &self.origin.name
    }

    /// The id of a row's item: the row's number from 0, if there are no ids.
    pub fn id(&self, row: usize) -> Label<'_> {
        match &self.ids {
            Some(ids) => ids.label(row),
            None => Label::Int(row as i64),
        }
    }
}

/// The refusal of a row without an id.
pub fn missing_id(origin: &Origin, row: usize) -> Error {
    DatasetError::MissingId { place: origin.place(row) }.into()
}

/// The refusal of a row whose `id` is that of `first_row` too.
pub fn duplicate_id(origin: &Origin, id: Label<'_>, first_row: usize, row: usize) -> Error {
    let first_seen = origin.rows(&[first_row as u64]);
    DatasetError::DuplicateId { place: origin.place(row), id: id.to_string(), first_seen }.into()
}

/// The first id, if the ids count up by one from 0 or from 1.
pub fn counts_from(ids: &LabelList) -> Option<i64> {
    let counts_up = |&first: &i64| ids.iter().zip(first..).all(|(id, number)| id == Label::Int(number));
    [0, 1].into_iter().find(counts_up)
}
