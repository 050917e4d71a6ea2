//! Lines below the top of a table that are not what they seem: comments, second headers, and rows inside quotes.

use memchr::memmem;

use crate::base::options::Delimiter;
use crate::guess::layout::Layout;
use crate::guess::preamble::is_tag;
use crate::guess::sample::{is_number, is_numeric};
use crate::scan::file::count_lines;
use crate::scan::records::{Field, starts_as_comment};

/// Whether a record that starts with `#` is a comment. A token such as `#` may start a row, so a comment is one
/// that does not fit the columns. Words can fit columns of words, and then the file's opening decides.
#[cold]
pub fn is_comment(data: &[u8], fields: &[Field], layout: &Layout) -> bool {
    if fields[0].quoted {
        return false;
    }
    if !starts_as_comment(&data[fields[0].start as usize..]) {
        let misfits = layout.columns == 1 || fields.len() != layout.columns;
        return misfits && layout.number_columns.contains(&0) && is_tag(&fields[0].text(data));
    }
    let has_word_for_number =
        || layout.number_columns.iter().any(|&column| !is_numeric(&fields[column].text(data)));
    let is_prose = layout.delimiter == Delimiter::Space && layout.opens_with_comment;
    fields.len() != layout.columns || has_word_for_number() || is_prose
}

/// The first line of `data`, from 0, that is a copy of the `header`.
pub fn repeated_header(data: &[u8], header: &[u8]) -> Option<u64> {
    let is_whole_line = |&at: &usize| {
        let before = data[..at].strip_suffix("\u{feff}".as_bytes()).unwrap_or(&data[..at]);
        matches!(before.last(), None | Some(b'\n'))
            && matches!(data.get(at + header.len()), Some(b'\r' | b'\n'))
    };
    let at = memmem::find_iter(data, header).find(is_whole_line)?;
    Some(count_lines(&data[..at]) as u64)
}

/// Whether each line of a `record` would be a row if its quotes were plain text, as in `"Big Al` and `disk 12"`.
pub fn swallows_rows(record: &[u8], layout: &Layout) -> bool {
    let separators = layout.delimiter.bytes();
    let is_row = |line: &[u8]| {
        let mut cells: Vec<&[u8]> =
            line.split(|byte| separators.contains(byte)).map(<[u8]>::trim_ascii).collect();
        if layout.delimiter == Delimiter::Space {
            cells.retain(|cell| !cell.is_empty());
        }
        if cells.len() != layout.columns {
            return false;
        }
        let numbers = || layout.number_columns.iter().map(|&column| cells[column]);
        numbers().all(is_numeric) && (layout.number_columns.is_empty() || numbers().any(is_number))
    };
    let lines = || record.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    // Two lines of an address may have the right number of commas by chance. Tabs and numbers are no chance.
    let is_telling = layout.delimiter == Delimiter::Tab || !layout.number_columns.is_empty();
    let fewest_lines = if is_telling { 2 } else { 4 };
    layout.columns > 1 && lines().all(is_row) && lines().count() >= fewest_lines
}
