//! Which columns of a table of points are coordinates, and which holds the ids.

use clusterscore::building::counts_from;

use crate::base::options::ReadOptions;
use crate::guess::names::{is_column_number, names_coordinate, names_labels, names_point_ids};
use crate::guess::picker::ColumnPicker;
use crate::guess::values::{is_text, is_words};
use crate::table::rows::Table;

pub struct PointColumns {
    pub ids: Option<usize>,
    /// In the table's order.
    pub coordinates: Vec<usize>,
}

impl PointColumns {
    /// Every column is a coordinate, except for ids, labels, words and an index.
    pub fn choose(table: &dyn Table, options: &ReadOptions) -> Self {
        let mut picker = ColumnPicker::new(table);
        // The options describe the file of labels, which may be another. So a column that is absent is no error.
        for asked in options.truth_column.iter().chain(&options.pred_columns) {
            if !is_column_number(asked) {
                picker.named(asked).ok();
            }
        }
        let asked_ids = options.id_columns.first().and_then(|asked| picker.named(asked).ok());
        let ids = asked_ids
            .or_else(|| picker.free().iter().copied().find(|&column| looks_like_ids(table, column)))
            .or_else(|| picker.free_index());

        let mut coordinates = picker.free().to_vec();
        coordinates.retain(|&column| {
            Some(column) != ids
                && !looks_like_ids(table, column)
                && table.schema().name(column).is_none_or(names_coordinate)
                && !is_words(&table.preview(column))
        });
        Self { ids, coordinates }
    }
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

/// pandas writes its index even where it writes no header. A small table may count up by chance.
fn starts_with_row_numbers(table: &dyn Table) -> bool {
    const FEWEST_ROWS: usize = 10;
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
            let found = PointColumns::choose(&example(header, rows), &ReadOptions::default());
            assert_eq!((found.ids, &found.coordinates[..]), (ids, coordinates), "{header}: {rows}");
        }
    }
}
