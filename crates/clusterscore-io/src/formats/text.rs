//! Text files: one label a line, or a delimited table.

use clusterscore::{Label, LabelList, Result};

use crate::base::options::Hints;
use crate::guess::layout::Layout;
use crate::guess::strays::{is_comment, repeated_header, swallows_rows};
use crate::scan::cells::{Builder, label};
use crate::scan::chunks::{ChunkReader, Fault, ParsedChunk};
use crate::scan::error::TextError;
use crate::scan::file::{TextFile, count_lines};
use crate::scan::grid::Grid;
use crate::scan::records::{Field, Sink, split};
use crate::scan::respell::{has_no_break_space, with_decimal_comma, with_plain_spaces};
use crate::table::rows::{Batch, Role, Table, Wanted};
use crate::table::schema::Schema;

pub struct TextTable {
    schema: Schema,
    layout: Layout,
    chunks: ChunkReader,
}

impl TextTable {
    pub fn open(file: TextFile, hints: &Hints<'_>) -> Result<Self> {
        let hints = Hints { is_csv: file.extension == "csv", ..hints.clone() };
        let layout = Layout::detect(&file.name, &file.head, &hints)?;
        let mut schema = Schema {
            names: layout.names.clone(),
            columns: layout.columns,
            format: layout.delimiter.description().into(),
            advice: Vec::new(),
            may_have_zero_header: false,
            origin: file.origin(),
            rows: file.rows(),
            typed: false,
            cluster_lists: false,
            ordered: true,
            index: None,
        };
        if hints.is_csv && hints.header.is_none() && layout.may_start_with_pandas_header() {
            schema.doubt_pandas_header();
        }
        let chunks = ChunkReader::new(file, layout.skipped_bytes)?;
        Ok(Self { schema, layout, chunks })
    }
}

impl Table for TextTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        let cells = self.layout.sample.iter().map(|record| record.cells.get(column));
        let values = cells.map(|cell| cell.map_or(Label::Missing, |cell| label(cell, false, Role::Label)));
        if self.layout.decimal_commas { values.map(with_decimal_comma).collect() } else { values.collect() }
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        self.chunks.next(&mut self.schema.origin, |data| parse(data, &self.layout, wanted))
    }
}

/// The wanted columns of a chunk.
fn parse(data: &[u8], layout: &Layout, wanted: &[Wanted]) -> ParsedChunk {
    let mut parsed = scan(data, layout, wanted);
    // A second header puts text in every column, so chunks with a column of plain numbers need no search.
    if parsed.batch.iter().all(|column| column.as_list().is_some())
        && let Some(line) = layout
            .header_lines
            .iter()
            .filter_map(|header| repeated_header(&data[..parsed.bytes], header))
            .min()
    {
        parsed.fault = Some(Fault { line, error: TextError::RepeatedHeader.into() });
    }
    for (column, wanted) in parsed.batch.iter_mut().zip(wanted) {
        let Some(values) = column.as_list() else { continue };
        match wanted.role {
            Role::Number if layout.decimal_commas => {
                *column = Box::new(values.iter().map(with_decimal_comma).collect::<LabelList>());
            }
            Role::Label if has_no_break_space(data) => *column = Box::new(with_plain_spaces(values)),
            _ => {}
        }
    }
    parsed
}

/// Scans a chunk a column at a time if it is a plain grid, and otherwise a record at a time.
fn scan(data: &[u8], layout: &Layout, wanted: &[Wanted]) -> ParsedChunk {
    let expected_rows = data.len() / layout.line_length;
    if let Some(grid) = Grid::find(data, layout.delimiter, layout.columns, expected_rows * layout.columns) {
        let column = |wanted: &Wanted| Builder::of_fields(wanted.role, data, grid.column(wanted.column));
        let batch = wanted.iter().map(column).collect();
        let rows = grid.rows() as u64;
        return ParsedChunk { batch, bytes: data.len(), lines: rows, rows, ..ParsedChunk::default() };
    }
    let builders =
        wanted.iter().map(|wanted| (wanted.column, Builder::new(wanted.role, expected_rows))).collect();
    let mut sink = ColumnSink { layout, builders, parsed: ParsedChunk::default() };
    let (bytes, lines) = split(data, layout.delimiter, layout.comments, &mut sink);
    let batch = sink.builders.into_iter().map(|(_, builder)| builder.finish()).collect();
    ParsedChunk { batch, bytes, lines, ..sink.parsed }
}

/// Adds the fields of each record to the wanted columns.
struct ColumnSink<'a> {
    layout: &'a Layout,
    builders: Vec<(usize, Builder)>,
    parsed: ParsedChunk,
}

impl Sink for ColumnSink<'_> {
    #[inline(always)]
    fn record(&mut self, data: &[u8], fields: &[Field], line: u64) -> bool {
        let columns = self.layout.columns;
        // A blank line in a list of labels is an item; in a table it is nothing.
        if columns > 1 && fields.iter().all(Field::is_empty) {
            return true;
        }
        let is_marked = fields.first().is_some_and(|first| data[first.start as usize] == b'#');
        if is_marked && is_comment(data, fields, self.layout) {
            return true;
        }
        if fields.len() != columns
            && (fields.len() < columns || !fields[columns..].iter().all(Field::is_empty))
        {
            self.parsed.fault = Some(ragged(line, fields.len(), columns));
            return false;
        }
        for (column, builder) in &mut self.builders {
            builder.push_field(data, fields[*column]);
        }
        self.parsed.add_row(line);
        true
    }

    fn allows_lines(&mut self, text: &[u8], line: u64) -> bool {
        if swallows_rows(text, self.layout) {
            let error = TextError::StrayQuotes { lines: count_lines(text) }.into();
            self.parsed.fault = Some(Fault { line, error });
        }
        self.parsed.fault.is_none()
    }
}

#[cold]
fn ragged(line: u64, fields: usize, columns: usize) -> Fault {
    Fault { line, error: TextError::RaggedRow { fields, columns }.into() }
}
