//! The cells of a workbook's sheets, as the text that a CSV file would hold.

use std::io::{Cursor, Read};

use calamine::{Data, Dimensions, Range, Reader, SheetType, SheetVisible, Sheets};
use clusterscore::Result;
use clusterscore::building::words::{listed, quoted};

use crate::base::error::unreadable;
use crate::base::guard::guarded;
use crate::base::source::Source;
use crate::formats::workbook::error::WorkbookError;
use crate::guess::sample::Record;
use crate::table::schema::same_name;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A sheet that has a value.
pub struct Sheet {
    pub name: String,
    /// The rows that are not blank. All have the same width.
    pub rows: Vec<Record>,
}

/// The visible sheets that have a value, or the one that the path names.
pub fn read_sheets(mut source: Source) -> Result<Vec<Sheet>> {
    let name = source.name;
    let mut bytes = Vec::new();
    source.stream.read_to_end(&mut bytes).map_err(|error| unreadable(&name, error))?;
    let mut workbook = guarded(&name, || calamine::open_workbook_auto_from_rs(Cursor::new(&bytes[..])))
        .map_err(|_| WorkbookError::NotAWorkbook { name: name.clone() })?;

    let all = workbook.sheets_metadata().to_vec();
    let is_wanted = |sheet: &&calamine::Sheet| match &source.sheet {
        Some(asked) => same_name(asked, &sheet.name),
        None => sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible,
    };
    if source.sheet.is_some() && all.iter().find(is_wanted).is_none() {
        let sheets = listed(all.iter().map(|sheet| quoted(&sheet.name)), 12);
        return Err(WorkbookError::NoSuchSheet { name, sheets }.into());
    }
    let mut sheets = Vec::new();
    for sheet in all.iter().filter(is_wanted) {
        let rows = filled_rows(&guarded(&name, || cells_of(&mut workbook, &sheet.name))?);
        if !rows.is_empty() {
            sheets.push(Sheet { name: sheet.name.clone(), rows });
        }
    }
    Ok(sheets)
}

fn cells_of(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Range<Data>, calamine::Error> {
    let mut cells = workbook.worksheet_range(sheet)?;
    let merged_areas = match workbook {
        Sheets::Xlsx(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xlsb(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
        Sheets::Xls(workbook) => workbook.merge_cells_by_sheet_name(sheet)?,
        Sheets::Ods(_) => Vec::new(),
    };
    for area in merged_areas {
        fill_down(&mut cells, area);
    }
    Ok(cells)
}

/// A label that is merged down a column belongs to each of those rows, though only the first stores it.
fn fill_down(cells: &mut Range<Data>, area: Dimensions) {
    let (top, column) = area.start;
    let (bottom, last_column) = area.end;
    let Some((last_row, _)) = cells.end() else { return };
    if column == last_column
        && let Some(value) = cells.get_value(area.start).cloned()
    {
        for row in top..=bottom.min(last_row) {
            cells.set_value((row, column), value.clone());
        }
    }
}

fn filled_rows(cells: &Range<Data>) -> Vec<Record> {
    let (first_row, _) = cells.start().unwrap_or_default();
    let mut rows = Vec::new();
    for (line, row) in (first_row as usize..).zip(cells.rows()) {
        let record = Record { line, cells: row.iter().map(text_of).collect(), all_quoted: false };
        if record.filled_cells() > 0 {
            rows.push(record);
        }
    }
    rows
}

fn text_of(cell: &Data) -> Vec<u8> {
    match cell {
        // Not a blank, so that a row of errors is still an item.
        Data::Error(_) => b"#N/A".into(),
        other => other.to_string().trim_ascii().into(),
    }
}
