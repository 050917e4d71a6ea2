//! Giving roles to the columns of a table, one role at a time.

use clusterscore::building::counts_from;
use clusterscore::{Result, Side};

use crate::guess::error::Unclear;
use crate::guess::names::{
    LabelFit, LabelWord, has_word, is_index, label_fit, names_ids, names_kind, names_labels, names_source,
};
use crate::guess::values::{could_be_ids, could_be_labels, is_blank, is_measured};
use crate::table::rows::Table;
use crate::table::schema::same_name;

/// The columns of a table that have no role yet. Each pick takes one away.
#[derive(Clone)]
pub struct ColumnPicker<'a> {
    table: &'a dyn Table,
    free: Vec<usize>,
}

/// Whether labels may be found in a column whose name does not say so.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unnamed {
    /// In a table of both sides, nothing else tells the two apart.
    Refused,
    /// The ids have their columns already.
    BesideKnownIds,
    /// Of two columns, one is the ids.
    BesideUnknownIds,
}

/// Strikes out the columns that pass `test`, unless none would be left.
fn strike(columns: &mut Vec<usize>, test: impl Fn(usize) -> bool) {
    let left: Vec<usize> = columns.iter().copied().filter(|&column| !test(column)).collect();
    if !left.is_empty() {
        *columns = left;
    }
}

/// The one column that passes `test`, unless none or several do.
fn only(columns: &[usize], test: impl Fn(usize) -> bool) -> Option<usize> {
    let mut found = columns.iter().copied().filter(|&column| test(column));
    let first = found.next()?;
    if found.next().is_some() { None } else { Some(first) }
}

impl<'a> ColumnPicker<'a> {
    pub fn new(table: &'a dyn Table) -> Self {
        let schema = table.schema();
        // A delimiter at the end of each line makes a column with no name and no values.
        let is_real = |&column: &usize| {
            let is_named = schema.name(column).is_some_and(|name| !name.is_empty());
            column == 0 || is_named || !is_blank(&table.preview(column))
        };
        Self { table, free: (0..schema.columns).filter(is_real).collect() }
    }

    /// The columns that have no role yet.
    pub fn free(&self) -> &[usize] {
        &self.free
    }

    /// The same, without the row index of pandas or R.
    pub fn free_data(&self) -> Vec<usize> {
        self.free.iter().copied().filter(|&column| !self.is_named(column, is_index)).collect()
    }

    /// The row index of pandas or R, if it is free.
    pub fn free_index(&self) -> Option<usize> {
        self.free.iter().copied().find(|&column| self.is_named(column, is_index))
    }

    fn is_named(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        self.table.schema().name(column).is_some_and(test)
    }

    fn is_distinct(&self, column: usize) -> bool {
        could_be_ids(&self.table.preview(column))
    }

    /// Strikes out the columns that fail a test.
    pub fn keep(&mut self, test: impl Fn(usize) -> bool) {
        self.free.retain(|&column| test(column));
    }

    /// Gives a column its role.
    pub fn take(&mut self, column: usize) -> usize {
        self.keep(|other| other != column);
        column
    }

    /// Picks the column that the user asked for.
    pub fn named(&mut self, asked: &str) -> Result<usize> {
        let column = self.table.schema().find(asked)?;
        Ok(self.take(column))
    }

    /// Picks the labels of `side`: the one column that is left once the rules have struck out the others.
    pub fn labels(&mut self, side: Side, unnamed: Unnamed) -> Result<usize> {
        let schema = self.table.schema();
        let fit = |column: usize| label_fit(schema.name(column)?, side);
        let mut columns = self.free.clone();
        strike(&mut columns, |column| self.is_named(column, is_index));
        let found = if columns.iter().any(|&column| fit(column).is_some()) {
            columns.retain(|&column| fit(column).is_some());
            self.labels_by_name(columns, fit)
        } else {
            self.labels_by_elimination(columns, unnamed)
        };
        let unclear = || Unclear::LabelColumn { name: schema.source_name(), side, listing: schema.listing() };
        Ok(self.take(found.ok_or_else(unclear)?))
    }

    /// Of columns that are all named like labels, the one whose name fits best, unless its values speak against it.
    fn labels_by_name(
        &self,
        mut columns: Vec<usize>,
        fit: impl Fn(usize) -> Option<LabelFit>,
    ) -> Option<usize> {
        /// Fewer labels may well all differ.
        const FEWEST_CAPTIONS: usize = 8;
        if let [column] = columns[..] {
            return Some(column);
        }
        // Gephi's `Label` is a caption: it is blank, or it never repeats. So are the first labels of a long file.
        let has_plain_word = |column| fit(column).is_some_and(|fit| fit.word == LabelWord::EitherSide);
        strike(&mut columns, |column| has_plain_word(column) && is_blank(&self.table.preview(column)));
        strike(&mut columns, |column| is_measured(&self.table.preview(column)));
        let best = columns.iter().map(|&column| fit(column)).max()?;
        let column = only(&columns, |column| fit(column) == best)?;
        let may_be_caption = has_plain_word(column)
            && self.table.preview(column).len() >= FEWEST_CAPTIONS
            && self.is_distinct(column);
        let has_rival = || columns.iter().any(|&other| could_be_labels(&self.table.preview(other)));
        if may_be_caption && has_rival() { None } else { Some(column) }
    }

    /// The only column that is neither measurements nor ids.
    fn labels_by_elimination(&self, mut columns: Vec<usize>, unnamed: Unnamed) -> Option<usize> {
        if unnamed == Unnamed::Refused {
            return None;
        }
        strike(&mut columns, |column| self.is_named(column, names_ids));
        if let ([first, second], Unnamed::BesideUnknownIds, 2) =
            (&columns[..], unnamed, self.free_data().len())
        {
            let ids_come_last = could_be_labels(&self.table.preview(*first)) && self.is_distinct(*second);
            return Some(if ids_come_last { *first } else { *second });
        }
        if columns.len() > 1 {
            columns.retain(|&column| !is_measured(&self.table.preview(column)));
            // One whole number among measurements may as well be one of them, unless it repeats as labels do.
            return only(&columns, |_| true).filter(|&column| could_be_labels(&self.table.preview(column)));
        }
        columns.pop()
    }

    /// Picks the column that says which table each record came from, if others are left to hold the ids.
    pub fn source(&mut self) -> Option<usize> {
        let columns = self.free_data();
        let column = only(&columns, |column| self.is_named(column, names_source))?;
        (columns.len() > 1).then(|| self.take(column))
    }

    /// Picks the item ids, once every other role is given out. The first rule that finds a column wins.
    ///
    /// With `need_name`, only a column that is named like ids will do.
    pub fn ids(&mut self, need_name: bool) -> Result<Option<usize>> {
        let columns = self.free_data();
        let mut found = self.ids_by_name(&columns, need_name);
        if !need_name {
            found = found.or_else(|| self.ids_in_last_free_column(&columns));
            if found.is_none() {
                found = self.ids_by_values(&columns)?;
            }
            found = found.or_else(|| self.free_index());
        }
        Ok(found.map(|column| self.take(column)))
    }

    /// The column called "id". Else the only one named like ids, if something more speaks for it.
    fn ids_by_name(&self, columns: &[usize], need_name: bool) -> Option<usize> {
        if let Some(column) = only(columns, |column| self.is_named(column, |name| same_name(name, "id"))) {
            return Some(column);
        }
        let column = only(columns, |column| self.is_named(column, names_ids))?;
        let has_no_rival = !need_name && columns.len() == 1;
        let says_id = self.is_named(column, |name| has_word(name, &["id"]));
        if self.is_distinct(column) || has_no_rival || says_id { Some(column) } else { None }
    }

    /// The one column that is left, if its values differ or it comes first, and it is not more labels.
    fn ids_in_last_free_column(&self, columns: &[usize]) -> Option<usize> {
        let [column] = *columns else { return None };
        // A name such as `person_id` may be the item as well as its class.
        let is_surely_labels = self.is_named(column, |name| names_labels(name) && !names_kind(name));
        if self.is_distinct(column) && !is_surely_labels {
            return Some(column);
        }
        let has_label_word =
            |name: &str| label_fit(name, Side::Truth).is_some_and(|fit| fit.word > LabelWord::Kind);
        let index_names_items = self.free_index().is_some_and(|index| {
            let values = self.table.preview(index);
            could_be_ids(&values) && counts_from(&values).is_none()
        });
        if column == 0 && !self.is_named(column, has_label_word) && !index_names_items {
            Some(column)
        } else {
            None
        }
    }

    /// Of the columns whose values all differ, the only one named like ids. If names do not decide, it is unclear.
    fn ids_by_values(&self, columns: &[usize]) -> Result<Option<usize>> {
        let mut candidates = columns.to_vec();
        candidates.retain(|&column| !self.is_named(column, names_labels) && self.is_distinct(column));
        let found = only(&candidates, |column| self.is_named(column, names_ids));
        if found.is_none() && !candidates.is_empty() {
            let schema = self.table.schema();
            return Err(Unclear::IdColumn { name: schema.source_name(), listing: schema.listing() }.into());
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;

    #[test]
    fn the_labels_of_a_prediction() {
        let examples = [
            ("x", "1 2", Some(0)),
            ("truth,cluster,cluster_size", "1,1,1", Some(1)),
            ("pred_a,pred_b", "1,1", None),
            (",x", "0,5 1,5", Some(1)),
            ("kmeans,path,id", "1,a,7", Some(0)),
            ("", "a,1 b,2", Some(1)),
            ("", "1,a 1,b", Some(0)),
            ("", "a,1, b,2,", Some(1)),
            ("", "a,1,1 b,2,2", None),
            ("node_id,module,flow", "1,1,0.5 2,1,0.25", Some(1)),
            ("prediction,cluster", "0.9,1", Some(1)),
            ("Id,Label,modularity_class", "a,,0 b,,0", Some(2)),
            ("Label,modularity_class", "a,0 b,0 c,0 d,0 e,1 f,1 g,1 h,1", None),
        ];
        for (header, rows, expected) in examples {
            let found =
                ColumnPicker::new(&example(header, rows)).labels(Side::Pred, Unnamed::BesideUnknownIds);
            assert_eq!(found.ok(), expected, "{header}: {rows}");
        }
    }

    #[test]
    fn ids_among_the_columns_that_are_left() {
        // `Err` is a refusal.
        let examples = [
            ("path,ID", "a,1 b,1", Ok(Some(1))),
            ("x,record_id", "1,a 1,a", Ok(Some(1))),
            ("x,name", "1,a 1,a", Ok(None)),
            ("token", "a a", Ok(Some(0))),
            ("person_id", "a b", Ok(Some(0))),
            ("truth", "a b", Ok(None)),
            ("name,path", "a,p a,q", Ok(Some(1))),
            ("x,y", "a,1 b,2", Err(())),
            (",x,y", "7,0.5,1 8,1.5,1", Ok(Some(0))),
        ];
        for (header, rows, expected) in examples {
            assert_eq!(
                ColumnPicker::new(&example(header, rows)).ids(false).map_err(drop),
                expected,
                "{header}"
            );
        }
    }

    #[test]
    fn ids_that_need_a_name() {
        let examples =
            [("path", "a b", Some(0)), ("path", "a a", None), ("token", "a b", None), (",x", "0,1", None)];
        for (header, rows, expected) in examples {
            assert_eq!(ColumnPicker::new(&example(header, rows)).ids(true), Ok(expected), "{header}: {rows}");
        }
    }
}
