//! Text files: one label a line, or a delimited table.

use clusterscore::{Label, LabelList, Result};

use crate::base::options::Hints;
use crate::guess::layout::Layout;
use crate::scan::cells::{Builder, label};
use crate::scan::chunks::{ChunkReader, Fault, ParsedChunk};
use crate::scan::error::TextError;
use crate::scan::file::TextFile;
use crate::scan::grid::Grid;
use crate::scan::records::{Field, Sink, split};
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
        cells.map(|cell| cell.map_or(Label::Missing, |cell| label(cell, false, Role::Label))).collect()
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        self.chunks.next(&mut self.schema.origin, |data| parse(data, &self.layout, wanted))
    }
}

/// Parses a chunk a column at a time if it is a plain grid, and otherwise a record at a time.
fn parse(data: &[u8], layout: &Layout, wanted: &[Wanted]) -> ParsedChunk {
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
        if fields.len() != columns
            && (fields.len() < columns || !fields[columns..].iter().all(Field::is_empty))
        {
            let start = fields.first().map_or(data.len(), |field| field.start as usize);
            let is_comment = matches!(data[start..], [b'#', next, ..] if next.is_ascii_whitespace());
            if !is_comment {
                self.parsed.fault = Some(ragged(line, fields.len(), columns));
            }
            return is_comment;
        }
        for (column, builder) in &mut self.builders {
            builder.push_field(data, fields[*column]);
        }
        self.parsed.add_row(line);
        true
    }
}

#[cold]
fn ragged(line: u64, fields: usize, columns: usize) -> Fault {
    Fault { line, error: TextError::RaggedRow { fields, columns }.into() }
}
