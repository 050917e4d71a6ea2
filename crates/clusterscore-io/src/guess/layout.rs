//! Working out a text file's delimiter, header and preamble from its first lines.

use std::collections::HashSet;

use clusterscore::building::spelling;
use clusterscore::building::words::quoted;
use clusterscore::{Label, Result, ensure};

use crate::base::options::{Delimiter, Hints};
use crate::guess::columns::known_words;
use crate::scan::cells;
use crate::scan::file::TextFile;
use crate::scan::records::{Field, Sink, split};
use crate::table::rows::{PREVIEW, Role};
use crate::table::schema::same_name;

/// The most title lines above a header.
const MOST_TITLES: usize = 8;

type Row = Vec<Vec<u8>>;

pub struct Layout {
    pub delimiter: Delimiter,
    /// Whether any line that starts with "# " is a comment. In a table, one that fits the columns is a row.
    pub comments: bool,
    pub names: Vec<String>,
    pub columns: usize,
    /// Those of the preamble and the header.
    pub skipped_bytes: usize,
    /// A low guess at the bytes in a line.
    pub line_length: usize,
    /// The first rows of data.
    pub sample: Vec<Row>,
}

/// The first records that are not blank, each with its line.
#[derive(Default)]
struct Sample(Vec<(u64, Row)>);

impl Sink for Sample {
    fn record(&mut self, data: &[u8], fields: &[Field], line: u64) -> bool {
        if !fields.iter().all(Field::is_empty) {
            self.0.push((line, fields.iter().map(|field| field.text(data).into_owned()).collect()));
        }
        self.0.len() < PREVIEW
    }
}

fn sample(data: &[u8], delimiter: Delimiter, comments: bool) -> Vec<(u64, Row)> {
    let mut sample = Sample::default();
    if data.ends_with(b"\n") {
        split(data, delimiter, comments, &mut sample);
    }
    sample.0
}

fn is_numeric(cell: &[u8]) -> bool {
    spelling::number(cell).is_some() || cells::label(cell, false, Role::Label) == Label::Missing
}

fn column(rows: &[(u64, Row)], index: usize) -> impl Iterator<Item = &[u8]> + Clone {
    rows.iter().filter_map(move |row| row.1.get(index).map(Vec::as_slice))
}

fn distinct<T: std::hash::Hash + Eq>(values: impl Iterator<Item = T>) -> usize {
    values.collect::<HashSet<T>>().len()
}

/// The commonest number of fields, and how many rows have it.
fn usual_width(rows: &[(u64, Row)]) -> (usize, usize) {
    let mut widths: Vec<usize> = rows.iter().map(|row| row.1.len()).collect();
    widths.sort_unstable();
    widths
        .chunk_by(|a, b| a == b)
        .max_by_key(|run| (run.len(), run[0] > 1, std::cmp::Reverse(run[0])))
        .map_or((1, 0), |run| (run[0], run.len()))
}

/// Whether a cell is a name that was asked for, or has a usual word for a column that the values below lack.
fn names_a_column(cell: &[u8], index: usize, below: &[(u64, Row)], hints: &Hints<'_>) -> bool {
    let name = String::from_utf8_lossy(cell);
    let is_absent = |word: &str| {
        !column(below, index).any(|value| String::from_utf8_lossy(value).to_lowercase().contains(word))
    };
    let was_asked =
        hints.names.iter().any(|asked| same_name(asked, &name) && asked.parse::<usize>().is_err());
    was_asked
        || (!name.contains(|c: char| c.is_ascii_digit() || c == '/')
            && known_words(&name).iter().any(|word| is_absent(word)))
}

fn is_header(row: &Row, below: &[(u64, Row)], hints: &Hints<'_>) -> bool {
    let heads_numbers = |(index, cell): (usize, &Vec<u8>)| {
        let values = column(below, index);
        !is_numeric(cell)
            && values.clone().any(|value| spelling::number(value).is_some())
            && values.clone().all(is_numeric)
    };
    let unnamed_index = row.len() > 1 && row[0].is_empty() && column(below, 0).all(|cell| !cell.is_empty());
    // A lone word such as "person" may as well be a label.
    let named = |(index, cell): (usize, &Vec<u8>)| {
        names_a_column(cell, index, below, hints)
            && (row.len() > 1
                || crate::guess::columns::names_labels(&String::from_utf8_lossy(cell))
                || !hints.names.is_empty())
    };
    // pandas numbers the columns that have no names.
    let numbered = (0..).zip(row).all(|(index, cell)| spelling::integer(cell) == Some(Label::Int(index)))
        && {
            let has_fraction =
                |row: &(u64, Row)| row.1.iter().any(|cell| cell.contains(&b'.') || cell.contains(&b','));
            let holds_text = |index| below.len() > 1 && !column(below, index).any(is_numeric);
            (row.len() > 2 && below.iter().all(has_fraction))
                || ((row.len() > 1 || hints.is_csv) && (0..row.len()).any(holds_text))
        };
    unnamed_index
        || numbered
        || row.iter().enumerate().any(heads_numbers)
        || row.iter().enumerate().any(named)
}

/// Where the table starts among `rows`, and whether that row is a header.
fn find_start(rows: &[(u64, Row)], hints: &Hints<'_>) -> (usize, bool) {
    let width = usual_width(rows).0;
    let filled = |row: &Row| row.iter().filter(|cell| !cell.is_empty()).count();
    let titles = if width == 1 {
        // Lines of words above numbers: the last of them serves as the header.
        let words = rows.iter().take_while(|row| !is_numeric(&row.1[0])).count();
        let sentences = rows
            .iter()
            .take(words.saturating_sub(1))
            .all(|row| row.1[0].contains(&b' ') || row.1[0].len() > 12);
        let above_numbers = (2..=MOST_TITLES).contains(&words)
            && rows.len() >= 2 * words
            && column(&rows[words..], 0).all(is_numeric);
        if above_numbers && sentences { words - 1 } else { 0 }
    } else {
        let is_title = |(index, row): (usize, &(u64, Row))| {
            let fuller_below = rows.get(index + 1..).unwrap_or_default().iter().take(MOST_TITLES).enumerate();
            let header_below = || {
                fuller_below.clone().any(|(offset, next)| {
                    next.1.len() == width
                        && filled(&next.1) > 1
                        && is_header(&next.1, &rows[index + offset + 2..], hints)
                })
            };
            let sentence = row.1.len() == 1 && !is_numeric(&row.1[0]) && row.1[0].contains(&b' ');
            sentence
                || ((row.1.len() != width || (filled(&row.1) == 1 && !row.1[0].is_empty())) && header_below())
        };
        rows.iter().enumerate().take(MOST_TITLES).take_while(|&entry| is_title(entry)).count()
    };
    let Some((first, below)) = rows[titles..].split_first() else { return (0, false) };
    let row_names_only = width > 1
        && first.1.len() + 1 == width
        && !first.1.iter().any(|cell| is_numeric(cell))
        && first.1.len() > 1;
    (titles, hints.header.unwrap_or_else(|| row_names_only || is_header(&first.1, below, hints)))
}

/// Labels such as "Ann Lee" and "Lee, Ann" split too, so the columns must look like ids and labels.
fn looks_like_table(rows: &[(u64, Row)], hints: &Hints<'_>) -> bool {
    let (start, _) = find_start(rows, hints);
    let (first, below) = (&rows[start].1, &rows[start + 1..]);
    let (rows, last) = (&rows[start..], first.len() - 1);
    let named =
        first.iter().enumerate().filter(|&(index, cell)| names_a_column(cell, index, below, hints)).count();
    let headed = first.len() > 1
        && (named > 1 || first[0].is_empty() || (named == 1 && usual_width(rows).1 == rows.len()));
    let all_numeric = below.iter().all(|row| row.1.iter().all(|cell| is_numeric(cell))) && !below.is_empty();
    let mostly_distinct = 10 * (distinct(column(rows, 0)) + usize::from(rows.len() > 4)) >= 9 * rows.len();
    let coded = column(rows, 0)
        .skip(1)
        .all(|id| id.iter().any(|byte| byte.is_ascii_digit() || b"./_".contains(byte)));
    let lines_differ = distinct(rows.iter().map(|row| &row.1)) == rows.len();
    let labelled = column(below, last).all(is_numeric) || distinct(column(rows, last)) < rows.len();
    headed || all_numeric || (mostly_distinct && lines_differ && (coded || labelled))
}

fn find_delimiter(head: &TextFile, data: &[u8], hints: &Hints<'_>) -> Result<Delimiter> {
    let splits = Delimiter::SPLITTING.into_iter().filter(|delimiter| data.contains(&delimiter.bytes()[0]));
    let mut splits: Vec<_> = splits.map(|delimiter| (delimiter, sample(data, delimiter, true))).collect();
    splits.retain(|(_, rows)| 2 * rows.iter().filter(|row| row.1.len() > 1).count() >= rows.len().max(1));
    // The most regular first. Commas may be decimal marks in a table of semicolons, so they lose a tie.
    splits.sort_by_key(|(delimiter, rows)| {
        let (width, regular) = usual_width(rows);
        let header_fits = rows.iter().take(MOST_TITLES).any(|row| {
            row.1.len() == width && is_header(&row.1, &rows[rows.len().min(MOST_TITLES)..], hints)
        });
        let regularity = if width == 1 { 0 } else { 10 * regular / rows.len() };
        let tie = [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Comma, Delimiter::Pipe]
            .iter()
            .position(|other| other == delimiter);
        (
            *delimiter == Delimiter::Space && !header_fits,
            std::cmp::Reverse(regularity.max(6)),
            tie.unwrap_or(9),
        )
    });
    let is_declared =
        |delimiter| delimiter == Delimiter::Tab || (delimiter == Delimiter::Comma && hints.is_csv);
    if let Some((delimiter, _)) = splits
        .iter()
        .find(|(delimiter, rows)| hints.is_table || is_declared(*delimiter) || looks_like_table(rows, hints))
    {
        return Ok(*delimiter);
    }
    if let Some((delimiter, rows)) =
        splits.first().filter(|(_, rows)| rows.len() > 2 && usual_width(rows).1 == rows.len())
    {
        let first_line = data.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        ensure!(
            distinct(rows.iter().map(|row| &row.1)) < rows.len(),
            "{}: it is unclear whether a line such as {} is one label or several columns. Pass `--delimiter none` or `--delimiter {delimiter}`.",
            head.name,
            quoted(Label::Text(first_line.trim_ascii())),
        );
    }
    Ok(Delimiter::None)
}

impl Layout {
    pub fn detect(head: &TextFile, hints: &Hints<'_>) -> Result<Self> {
        let lines: Vec<&[u8]> = head.head.split_inclusive(|&byte| byte == b'\n').take(2 * PREVIEW).collect();
        let is_comment = |line: &[u8]| {
            line.starts_with(b"#")
                && cells::label(line.trim_ascii(), false, Role::Label) != Label::Missing
                && !line.starts_with(b"#N/A")
        };
        let is_spaced_comment =
            |line: &[u8]| matches!(line, [b'#', next, ..] if next.is_ascii_whitespace() || *next == b'#');
        // Labels such as #ff0000 start with the same mark, but then they do so further down too.
        let marked = lines.iter().take_while(|line| is_comment(line) || line.trim_ascii().is_empty()).count();
        let marks_labels = marked == lines.len()
            || lines[marked..].iter().any(|line| is_comment(line) && !is_spaced_comment(line));
        let in_preamble = |line: &&&[u8]| {
            let is_hint = line.trim_ascii().len() <= 7
                && line.trim_ascii_start().strip_prefix(b"\"").unwrap_or(line).starts_with(b"sep=");
            line.trim_ascii().is_empty()
                || is_hint
                || is_spaced_comment(line)
                || (is_comment(line) && !marks_labels)
        };
        let mut preamble = lines.iter().take_while(in_preamble).count();
        let offset = |line: usize| lines.iter().take(line).map(|line| line.len()).sum::<usize>();
        let data = &head.head[offset(preamble)..offset(lines.len())];

        let mut delimiter = hints.delimiter.map_or_else(|| find_delimiter(head, data, hints), Ok)?;
        let mut rows = sample(data, delimiter, true);
        if delimiter == Delimiter::Space && usual_width(&rows).0 == 1 {
            delimiter = Delimiter::None;
        }
        let (start, has_header) = find_start(&rows, hints);
        let usual = usual_width(&rows[start..]).0;
        let text = |cell: &Vec<u8>| Label::Text(cell.trim_ascii()).to_string();
        let mut names: Vec<String> = rows
            .get(start)
            .filter(|_| has_header)
            .map(|row| row.1.iter().map(text).collect())
            .unwrap_or_default();
        if names.len() + 1 == usual && has_header && rows[start + 1..].iter().all(|row| row.1.len() == usual)
        {
            // R leaves row names without a header cell; other programs end each row with a delimiter.
            let ends_empty = column(&rows[start + 1..], usual - 1).all(<[u8]>::is_empty);
            names.insert(if ends_empty { names.len() } else { 0 }, String::new());
        }
        while names.len() > usual && names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        let last_comment = lines[..preamble].last().and_then(|line| line.strip_prefix(b"#"));
        if let Some((_, cells)) =
            last_comment.and_then(|line| sample(line, delimiter, false).pop()).filter(|_| !has_header)
        {
            // NumPy writes its header as a comment.
            if cells.len() == usual
                && cells.iter().enumerate().any(|(index, cell)| names_a_column(cell, index, &rows, hints))
            {
                names = cells.iter().map(text).collect();
            } else if usual == 1
                && !is_spaced_comment(lines[preamble - 1])
                && !column(&rows, 0).all(is_numeric)
            {
                // Among text labels, "#tag" is one too.
                preamble = lines
                    .iter()
                    .take_while(|line| in_preamble(line) && (!is_comment(line) || is_spaced_comment(line)))
                    .count();
            }
        }
        let first_data_line = match rows.get(start) {
            Some(row) if has_header => {
                row.0 as usize + 1 + row.1.iter().flatten().filter(|&&byte| byte == b'\n').count()
            }
            Some(row) if start > 0 => row.0 as usize,
            _ => 0,
        };
        rows.drain(..rows.len().min(start + usize::from(has_header)));
        let columns = if names.is_empty() { usual } else { names.len() };
        Ok(Self {
            delimiter,
            comments: columns == 1 && column(&rows, 0).all(is_numeric),
            names,
            columns,
            skipped_bytes: offset(preamble + first_data_line),
            line_length: (3 * data.len() / (4 * lines.len().max(1))).max(2),
            sample: rows.into_iter().map(|row| row.1).collect(),
        })
    }
}
