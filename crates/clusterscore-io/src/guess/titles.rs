//! Where a table starts: below any title lines, with or without a header.

use crate::base::options::Hints;
use crate::guess::header::is_header;
use crate::guess::names::names_labels;
use crate::guess::sample::{Record, cells_in, is_numeric, usual_width};

/// The most title lines above a header.
pub const MOST_TITLES: usize = 8;

#[derive(Debug, PartialEq, Eq)]
pub struct Start {
    /// The records above the table.
    pub titles: usize,
    pub has_header: bool,
}

pub fn find_start(records: &[Record], hints: &Hints<'_>) -> Start {
    let width = usual_width(records).fields;
    let titles =
        if width == 1 { titles_above_list(records) } else { titles_above_table(records, width, hints) };
    let Some((first, below)) = records[titles..].split_first() else {
        return Start { titles: 0, has_header: false };
    };
    let has_header =
        hints.header.unwrap_or_else(|| is_r_header(first, width) || is_header(first, below, hints));
    Start { titles, has_header }
}

/// R writes no header cell above its row names, so its header is one word short. A lone word may as well be a label
/// or a broken row, so it must be quoted, be R's name for a vector, or name labels.
pub fn is_r_header(record: &Record, width: usize) -> bool {
    let is_name = |word: &[u8]| matches!(word, b"x" | b"V1") || names_labels(&String::from_utf8_lossy(word));
    let is_telling = record.width() > 1 || record.all_quoted || is_name(&record.cells[0]);
    is_telling && record.width() + 1 == width && !record.cells.iter().any(|cell| is_numeric(cell))
}

/// A few lines of text above a list of numbers are titles, and the last of them serves as the header.
fn titles_above_list(records: &[Record]) -> usize {
    let text_lines = records.iter().take_while(|record| !is_numeric(&record.cells[0])).count();
    if !(2..=MOST_TITLES).contains(&text_lines) || records.len() < 2 * text_lines {
        return 0;
    }
    let titles = text_lines - 1;
    let are_sentences = cells_in(&records[..titles], 0).all(|cell| cell.contains(&b' ') || cell.len() > 12);
    let numbers_follow = cells_in(&records[text_lines..], 0).all(is_numeric);
    if are_sentences && numbers_follow { titles } else { 0 }
}

/// A title is a sentence, or a record that does not fill the table's width and has a header soon below it.
fn titles_above_table(records: &[Record], width: usize, hints: &Hints<'_>) -> usize {
    let is_title = |&index: &usize| {
        let record = &records[index];
        let first = &record.cells[0];
        let is_sentence = record.width() == 1 && !is_numeric(first) && first.contains(&b' ');
        let is_misfit = record.width() != width || (record.filled_cells() == 1 && !first.is_empty());
        is_sentence || (is_misfit && has_header_near_top(&records[index + 1..], width, hints))
    };
    (0..records.len().min(MOST_TITLES)).take_while(is_title).count()
}

fn has_header_near_top(records: &[Record], width: usize, hints: &Hints<'_>) -> bool {
    records.iter().take(MOST_TITLES).enumerate().any(|(index, record)| {
        record.width() == width
            && record.filled_cells() > 1
            && is_header(record, &records[index + 1..], hints)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::Delimiter;
    use crate::guess::sample::sample;

    #[test]
    fn starts() {
        let examples = [
            ("a,1\nb,2\n", 0, false),
            ("Results of the run\na,1\nb,2\n", 1, false),
            ("Results\nid,label\na,1\nb,2\n", 1, true),
            ("Results,\nid,label\na,1\nb,2\n", 1, true),
            ("Results of the run\nkmeans\n1\n2\n", 1, true),
            ("ann\nbob\n1\n2\n", 0, false),
            ("\"kmeans\"\np,a\nq,c\n", 0, true),
            ("o\np,a\nq,c\n", 0, false),
            ("x\np,a\nq,c\n", 0, true),
            ("x,y\np,a,b\nq,c,d\n", 0, true),
        ];
        for (text, titles, has_header) in examples {
            let records = sample(text.as_bytes(), Delimiter::Comma, true);
            assert_eq!(find_start(&records, &Hints::default()), Start { titles, has_header }, "{text:?}");
        }
    }
}
