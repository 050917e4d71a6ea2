//! Which columns of a table of points are coordinates, and which holds the ids.

use clusterscore::building::{IdIndex, counts_from};
use clusterscore::{Clustering, Column, Label, LabelList, Side};

use crate::base::options::ReadOptions;
use crate::guess::names::{is_column_number, names_coordinate, names_labels, names_point_ids};
use crate::guess::picker::ColumnPicker;
use crate::guess::values::{could_be_ids, is_text, is_words};
use crate::table::rows::{Table, number};
use crate::table::schema::Schema;

/// With fewer rows, a coordinate may count up by chance.
const FEWEST_ROWS: usize = 10;

/// What a format says of its columns, beyond their names and values.
#[derive(Default)]
pub struct Declared {
    /// Those that hold the index of a pandas frame.
    pub index: Vec<usize>,
    /// Those of dates or times.
    pub times: Vec<usize>,
}

pub struct PointColumns {
    /// The parts of an id; empty if there is none.
    pub ids: Vec<usize>,
    /// In the table's order.
    pub coordinates: Vec<usize>,
}

impl PointColumns {
    /// Every column is a coordinate, except for ids, labels, words, times and an index.
    ///
    /// Labels that are numbers show only once all rows are read; see [`may_hold_labels`].
    pub fn choose(
        table: &dyn Table,
        declared: &Declared,
        labelings: &[Clustering],
        options: &ReadOptions,
    ) -> Self {
        let mut picker = ColumnPicker::new(table);
        // The options describe the file of labels, which may be another. So a column that is absent is no error.
        for asked in options.truth_column.iter().chain(&options.pred_columns) {
            if !is_column_number(asked) {
                picker.named(asked).ok();
            }
        }
        let mut asked_ids = Vec::new();
        for side in Side::BOTH {
            if asked_ids.is_empty() {
                let asked = options.id_columns_of(&[side]);
                asked_ids.extend(asked.iter().filter_map(|asked| picker.named(asked).ok()));
            }
        }

        let mut coordinates = picker.free().to_vec();
        coordinates.retain(|column| !declared.index.contains(column) && !declared.times.contains(column));
        coordinates.retain(|&column| {
            let values = table.preview(column);
            !looks_like_ids(table, column)
                && table.schema().name(column).is_none_or(names_coordinate)
                && !is_words(&values)
                && !starts_text_labels(&values, labelings)
        });
        let shared_ids = || match coordinates[..] {
            [0, _, ..] if are_ids_of(&table.preview(0), labelings) => Some(0),
            _ => None,
        };
        let is_not_labels = |&column: &usize| !starts_text_labels(&table.preview(column), labelings);
        let guessed_ids = || {
            let apparent = picker.free().iter().copied().filter(|&column| looks_like_ids(table, column));
            let index = declared.index.iter().copied().filter(|&column| could_be_ids(&table.preview(column)));
            apparent
                .filter(is_not_labels)
                .chain(index)
                .next()
                .or_else(shared_ids)
                .or_else(|| picker.free_index())
        };
        let ids = if asked_ids.is_empty() { Vec::from_iter(guessed_ids()) } else { asked_ids };
        coordinates.retain(|column| !ids.contains(column));
        Self { ids, coordinates }
    }
}

/// Whether a column that equals a labeling in every row is that labeling.
///
/// A bare matrix in another file may do so by chance, so the column must also have a name, or have been asked for,
/// or be in the file of the labels.
pub fn may_hold_labels(schema: &Schema, column: usize, labeling: &Clustering, options: &ReadOptions) -> bool {
    let mut asked = options.truth_column.iter().chain(&options.pred_columns);
    schema.has_header()
        || asked.any(|asked| schema.find(asked) == Ok(column))
        || labeling.name() == schema.origin.name
}

/// Whether these first values are those of a labeling, and repeat, and are not all numbers.
fn starts_text_labels(values: &LabelList, labelings: &[Clustering]) -> bool {
    let starts = |labeling: &Clustering| {
        let is_label =
            |(row, value): (usize, Label<'_>)| labeling.labels.label(row).to_string() == value.to_string();
        values.len() <= labeling.len() && values.iter().enumerate().all(is_label)
    };
    values.iter().any(|value| number(value).is_none())
        && labelings.iter().any(starts)
        && !could_be_ids(values)
}

/// Whether the values differ, and each is an id of one of the labelings.
fn are_ids_of(values: &LabelList, labelings: &[Clustering]) -> bool {
    if !could_be_ids(values) {
        return false;
    }
    let values = values.to_ids();
    let index = IdIndex::new(&values);
    labelings.iter().filter_map(Clustering::ids).any(|ids| {
        let may_be_chance = values.len() < FEWEST_ROWS && counts_from(ids).is_some();
        let shared = index.rows_of(ids).into_iter().filter(|&row| row != IdIndex::ABSENT);
        !may_be_chance && shared.count() >= values.len()
    })
}

/// Ids are named so, or they come first and are text or row numbers.
fn looks_like_ids(table: &dyn Table, column: usize) -> bool {
    let name = table.schema().name(column);
    if name.is_some_and(names_point_ids) {
        return true;
    }
    column == 0
        && !name.is_some_and(names_labels)
        && (starts_with_row_numbers(table) || is_text(&table.preview(0)))
}

/// pandas writes its index even where it writes no header.
fn starts_with_row_numbers(table: &dyn Table) -> bool {
    if table.schema().has_header() || table.schema().columns <= 2 {
        return false;
    }
    let first = table.preview(0);
    first.len() >= FEWEST_ROWS && counts_from(&first).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;

    #[test]
    fn columns_of_points() {
        let numbered = "0,5,5 1,5,5 2,5,5 3,5,5 4,5,5 5,5,5 6,5,5 7,5,5 8,5,5 9,5,5";
        let examples: [(&str, &str, Option<usize>, &[usize]); 7] = [
            ("x,y", "1,2", None, &[0, 1]),
            ("x,record_id,label", "1,2,3", Some(1), &[0]),
            (",x,y", "0,1,2", Some(0), &[1, 2]),
            ("x,colour,price", "1,red,$3", None, &[0, 2]),
            ("", "a,1,2", Some(0), &[1, 2]),
            ("", "0,5,5 1,5,5", None, &[0, 1, 2]),
            ("", numbered, Some(0), &[1, 2]),
        ];
        for (header, rows, ids, coordinates) in examples {
            let found = PointColumns::choose(
                &example(header, rows),
                &Declared::default(),
                &[],
                &ReadOptions::default(),
            );
            assert_eq!(
                (found.ids.first().copied(), &found.coordinates[..]),
                (ids, coordinates),
                "{header}: {rows}"
            );
        }
    }
}
