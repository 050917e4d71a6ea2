//! The one table of a workbook.

use clusterscore::building::words::{listed, printable, quoted};
use clusterscore::building::{Origin, RowUnit};
use clusterscore::{LabelList, Result};

use crate::base::options::Hints;
use crate::base::source::Source;
use crate::formats::workbook::error::WorkbookError;
use crate::formats::workbook::sheets::{Sheet, read_sheets};
use crate::guess::sample::{Record, cells_in};
use crate::guess::sheets::{is_notes, titles_above_header};
use crate::guess::titles::find_start;
use crate::scan::cells::label;
use crate::table::rows::{Batch, PREVIEW, Role, Table, Wanted};
use crate::table::schema::Schema;

pub struct SheetTable {
    schema: Schema,
    rows: Vec<Record>,
}

impl SheetTable {
    pub fn open(source: Source, hints: &Hints<'_>) -> Result<Self> {
        let name = source.name.clone();
        let Sheet { name: sheet_name, mut rows } = only_table(read_sheets(source)?, &name)?;
        rows.drain(..titles_above_header(first_rows(&rows), hints));
        drop_blank_margin(&mut rows);
        let columns = rows[0].width();

        // As in CSV, a lone 0 above text is the header that pandas gives an unnamed column.
        let start = find_start(first_rows(&rows), &Hints { is_csv: true, ..hints.clone() });
        rows.drain(..start.titles);
        if columns == 1 {
            rows = with_blank_rows(rows);
        }
        let names = if start.has_header { rows.remove(0).to_names() } else { Vec::new() };

        let mut origin = Origin::in_file(name, RowUnit::Row);
        for (row, record) in (0..).zip(&rows) {
            origin.renumber(row, record.line as u64 + 1);
        }
        let format = format!("sheet {}", quoted(sheet_name));
        // A cell's type is an accident of how it was entered, so 7 and the text "7" are one label.
        let mut schema =
            Schema { columns, typed: false, ..Schema::typed(names, &format, origin, rows.len()) };
        let starts_with_zero = rows.first().is_some_and(|row| row.cells[..] == [b"0"]);
        if starts_with_zero && !start.has_header && hints.header.is_none() {
            schema.doubt_pandas_header();
        }
        Ok(Self { schema, rows })
    }
}

fn only_table(mut sheets: Vec<Sheet>, name: &str) -> Result<Sheet, WorkbookError> {
    if !sheets.iter().all(|sheet| is_notes(&sheet.rows)) {
        sheets.retain(|sheet| !is_notes(&sheet.rows));
    }
    if sheets.len() > 1 {
        let first = printable(&sheets[0].name);
        let sheets = listed(sheets.iter().map(|sheet| quoted(&sheet.name)), 12);
        return Err(WorkbookError::SeveralSheets { name: name.into(), sheets, first });
    }
    sheets.pop().ok_or_else(|| WorkbookError::Empty { name: name.into() })
}

fn first_rows(rows: &[Record]) -> &[Record] {
    &rows[..rows.len().min(PREVIEW)]
}

/// A title may lie to the left or the right of its table, and leave blank columns there.
fn drop_blank_margin(rows: &mut [Record]) {
    let is_filled = |&column: &usize| cells_in(rows, column).any(|cell| !cell.is_empty());
    let first = (0..rows[0].width()).find(is_filled).unwrap_or(0);
    let last = (0..rows[0].width()).rfind(is_filled).unwrap_or(0);
    for row in rows {
        row.cells.truncate(last + 1);
        row.cells.drain(..first);
    }
}

/// A blank row in a list of labels is an item; in a table it is nothing.
fn with_blank_rows(rows: Vec<Record>) -> Vec<Record> {
    let mut all: Vec<Record> = Vec::new();
    for row in rows {
        let next_line = all.last().map_or(row.line, |last| last.line + 1);
        all.extend((next_line..row.line).map(|line| Record {
            line,
            cells: vec![Vec::new()],
            all_quoted: false,
        }));
        all.push(row);
    }
    all
}

fn values(rows: &[Record], column: usize, role: Role) -> LabelList {
    cells_in(rows, column).map(|cell| label(cell, false, role)).collect()
}

impl Table for SheetTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        values(first_rows(&self.rows), column, Role::Label)
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        let rows = std::mem::take(&mut self.rows);
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let mut batch = Batch::new();
        for wanted in wanted {
            batch.push(Box::new(values(&rows, wanted.column, wanted.role)));
        }
        Ok(vec![batch])
    }
}
