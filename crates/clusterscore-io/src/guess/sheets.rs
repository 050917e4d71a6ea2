//! Which sheets of a workbook are tables, and where those start.

use crate::base::options::Hints;
use crate::guess::header::is_header;
use crate::guess::sample::Record;
use crate::guess::titles::MOST_TITLES;

/// Whether a sheet is a lone cell, or lone cells of which most are sentences.
pub fn is_notes(rows: &[Record]) -> bool {
    const FEWEST_WORDS: usize = 4;
    let is_sentence = |cell: &&Vec<u8>| cell.split(|&byte| byte == b' ').count() >= FEWEST_WORDS;
    let sentences = rows.iter().flat_map(|row| &row.cells).filter(is_sentence).count();
    rows.iter().all(|row| row.filled_cells() == 1) && (rows.len() == 1 || 2 * sentences >= rows.len())
}

/// The rows of one cell each above a header of several. Unlike in text, such a title may be in any column.
pub fn titles_above_header(rows: &[Record], hints: &Hints<'_>) -> usize {
    let first_wide = rows.iter().take(MOST_TITLES + 1).position(|row| row.filled_cells() > 1);
    match first_wide {
        Some(index) if hints.header != Some(false) && is_header(&rows[index], &rows[index + 1..], hints) => {
            index
        }
        _ => 0,
    }
}
