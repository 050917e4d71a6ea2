//! Whether a record is a header. It is if any one of these rules says so.

use clusterscore::Label;
use clusterscore::building::spelling;

use crate::base::options::Hints;
use crate::guess::ends::is_marker;
use crate::guess::names::{known_words, names_labels, was_asked, words};
use crate::guess::sample::{Record, cells_in, count_distinct, has_digit, holds_numbers, is_numeric};

pub fn is_header(record: &Record, below: &[Record], hints: &Hints<'_>) -> bool {
    has_unnamed_index(record, below)
        || has_pandas_numbers(record, below, hints)
        || has_word_above_numbers(record, below)
        || has_word_above_codes(record, below)
        || has_column_name(record, below, hints)
        || has_only_numbered_names(record, below)
        || is_repeated_header(record, below, hints)
}

/// pandas and R leave the cell above their row index empty.
fn has_unnamed_index(record: &Record, below: &[Record]) -> bool {
    record.width() > 1 && record.cells[0].is_empty() && cells_in(below, 0).all(|cell| !cell.is_empty())
}

/// pandas calls unnamed columns 0, 1, 2 and so on. That is a header only if the data looks different.
fn has_pandas_numbers(record: &Record, below: &[Record], hints: &Hints<'_>) -> bool {
    let counts_up =
        (0..).zip(&record.cells).all(|(number, cell)| spelling::integer(cell) == Some(Label::Int(number)));
    if !counts_up {
        return false;
    }
    let has_fraction =
        |row: &Record| row.cells.iter().any(|cell| cell.contains(&b'.') || cell.contains(&b','));
    if record.width() > 2 && below.iter().all(has_fraction) {
        return true;
    }
    let holds_text = |column| below.len() > 1 && !cells_in(below, column).any(is_numeric);
    (record.width() > 1 || hints.is_csv) && (0..record.width()).any(holds_text)
}

fn has_word_above_numbers(record: &Record, below: &[Record]) -> bool {
    (0..record.width()).any(|column| !is_numeric(&record.cells[column]) && holds_numbers(below, column))
}

/// A column of codes such as `AAAC-1` has a digit in every cell but its name. No cell of a header occurs again.
fn has_word_above_codes(record: &Record, below: &[Record]) -> bool {
    const FEWEST_CODES: usize = 4;
    let mut columns = 0..record.width();
    let is_new_word = |column: usize| {
        let cell = &record.cells[column];
        !is_numeric(cell) && cells_in(below, column).all(|other| other != cell)
    };
    let is_above_codes =
        |column: usize| !has_digit(&record.cells[column]) && cells_in(below, column).all(has_digit);
    record.width() > 1
        && below.len() >= FEWEST_CODES
        && columns.clone().all(is_new_word)
        && columns.any(is_above_codes)
}

/// Alone, `id1` or `left` may be a value. A row of nothing else, whose words the values lack, is a header.
fn has_only_numbered_names(record: &Record, below: &[Record]) -> bool {
    let is_name = |(column, name): (usize, &String)| {
        let words = words(name);
        let is_usual = |word: &String| !known_words(word).is_empty() || (word.len() > 1 && is_marker(word));
        let digits = name.bytes().filter(u8::is_ascii_digit).count();
        digits <= 1
            && !words.is_empty()
            && words.iter().all(|word| is_usual(word) && !occurs_in(below, column, word))
    };
    record.width() > 1 && !below.is_empty() && record.to_names().iter().enumerate().all(is_name)
}

fn occurs_in(records: &[Record], column: usize, word: &str) -> bool {
    cells_in(records, column).any(|cell| String::from_utf8_lossy(cell).to_lowercase().contains(word))
}

/// Files that were joined end to end repeat their header, which hides it from the other rules. A row of data may
/// repeat too, so this rule asks for more evidence than they do.
fn is_repeated_header(record: &Record, below: &[Record], hints: &Hints<'_>) -> bool {
    let names = record.to_names();
    let is_copy = |other: &Record| other.width() == record.width() && other.to_names() == names;
    let could_be_names =
        !record.cells.iter().all(|cell| is_numeric(cell)) && count_distinct(names.iter()) == names.len();
    if !could_be_names || !below.iter().any(is_copy) {
        return false;
    }
    let rows: Vec<Record> = below.iter().filter(|other| !is_copy(other)).cloned().collect();
    let is_above_numbers = |column: usize| !is_numeric(&record.cells[column]) && holds_numbers(&rows, column);
    let is_named = has_column_name(record, &rows, hints);
    let all_are_names = is_named && column_names(record, &rows, hints).count() == record.width();
    let all_are_above_numbers = record.width() > 1 && (0..record.width()).all(is_above_numbers);
    !rows.is_empty()
        && (all_are_names || all_are_above_numbers || (is_named && has_word_above_numbers(record, &rows)))
}

fn has_column_name(record: &Record, below: &[Record], hints: &Hints<'_>) -> bool {
    // A lone word such as "person" may as well be a label.
    let is_lone_word = record.width() == 1 && hints.names.is_empty();
    if is_lone_word && !names_labels(&String::from_utf8_lossy(&record.cells[0])) {
        return false;
    }
    column_names(record, below, hints).next().is_some()
}

/// The columns whose cell in `record` is a name that was asked for, or a usual name.
pub fn column_names(record: &Record, below: &[Record], hints: &Hints<'_>) -> impl Iterator<Item = usize> {
    (0..record.width()).filter(move |&column| {
        let name = String::from_utf8_lossy(&record.cells[column]);
        was_asked(&name, hints) || is_usual_name(&name, column, below)
    })
}

/// Whether `name` has a usual word that the values below lack. "cluster_a" above "cluster_b" is a value.
fn is_usual_name(name: &str, column: usize, below: &[Record]) -> bool {
    let is_code_or_path = name.contains(|c: char| c.is_ascii_digit() || c == '/');
    !is_code_or_path && known_words(name).iter().any(|word| !occurs_in(below, column, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::Delimiter;
    use crate::guess::sample::sample;

    fn starts_with_header(text: &str, hints: &Hints<'_>) -> bool {
        let records = sample(text.as_bytes(), Delimiter::Comma, true);
        is_header(&records[0], &records[1..], hints)
    }

    #[test]
    fn headers() {
        let examples = [
            ("an unnamed index", ",x\np,a\nq,b\n", true),
            ("a gap in the data", ",x\np,a\n,b\n", false),
            ("pandas' numbers above text", "0,1\na,1\nb,2\n", true),
            ("pandas' numbers above fractions", "0,1,2\n0.5,1,2\n1,1.5,2\n", true),
            ("data that counts up", "0,1\n1,1\n2,2\n", false),
            ("a word above numbers", "kmeans\n1\nNA\n2\n", true),
            ("a word above nothing but gaps", "kmeans\nNA\nNA\n", false),
            ("usual names", "path,person\nx,ann\ny,bob\n", true),
            ("a lone name of labels", "label\nann\nbob\n", true),
            ("a lone word", "person\ncar\ndog\n", false),
            ("a usual word in every value", "cluster_a\ncluster_b\n", false),
            ("a repeated header", "a,b\n1,2\na,b\n3,4\n", true),
            ("repeated usual names", "id,label\np,x\nid,label\nq,y\n", true),
            ("a repeated row", "cat,person\ndog,car\ncat,person\n", false),
            ("a repeated word among numbers", "noise\n1\nnoise\n2\n", false),
            ("a number with a comma", "\"1,324\"\n\"0,5\"\n", false),
            ("numbered names", "id1,label1\nann,x\nbob,y\n", true),
            ("numbered values", "node1,cluster1\nnode2,cluster1\n", false),
            ("the names of two ends", "left,right\nann,bob\n", true),
            ("a word above codes", "barcode,kind\nAC-1,b\nGT-1,b\nCA-1,t\nTT-1,t\n", true),
            ("a code without a number", "ann.jpg,ann\nann2.jpg,ann\nb1.jpg,b\nb2.jpg,b\nb3.jpg,b\n", false),
            ("a path", "img/a,x\nb,y\n", false),
        ];
        for (case, text, expected) in examples {
            assert_eq!(starts_with_header(text, &Hints::default()), expected, "{case}");
        }
    }

    #[test]
    fn hints_tip_the_balance() {
        let examples = [
            ("0\nann\nbob\n", Hints { is_csv: true, ..Hints::default() }),
            ("Colour\nred\nblue\n", Hints { names: vec!["colour"], ..Hints::default() }),
        ];
        for (text, hints) in examples {
            assert!(starts_with_header(text, &hints), "{text:?}");
            assert!(!starts_with_header(text, &Hints::default()), "{text:?}");
        }
    }
}
