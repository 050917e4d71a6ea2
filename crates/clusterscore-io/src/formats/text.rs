//! Text files: one label a line, or a delimited table.

use clusterscore::wording::{Advice, Setting};
use clusterscore::{Label, LabelList, Result};

use crate::base::options::{Header, Hints};
use crate::guess::layout::Layout;
use crate::scan::cells::Builder;
use crate::scan::chunks::{ChunkReader, Fault, ParsedChunk};
use crate::scan::error::TextError;
use crate::scan::file::TextFile;
use crate::scan::records::{Field, Sink};
use crate::scan::{cells, grid, records};
use crate::table::rows::{Batch, Role, Table, Wanted};
use crate::table::schema::Schema;

struct TextTable {
    schema: Schema,
    layout: Layout,
    chunks: ChunkReader,
}

pub fn open(head: TextFile, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    let is_csv = head.extension == "csv";
    let layout = Layout::detect(&head, &Hints { is_csv, ..hints.clone() })?;
    let mut format = layout.delimiter.description().to_owned();
    let mut advice = Vec::new();
    let starts_with_zero =
        layout.names.is_empty() && layout.sample.first().is_some_and(|row| row[..] == [b"0"]);
    if is_csv && starts_with_zero && hints.header.is_none() {
        format += ", starting with 0";
        advice.push(Advice::new(
            "(if pandas wrote that as a header, pass {})",
            Setting::Header.to(Header::Yes),
        ));
    }
    let schema = Schema {
        names: layout.names.clone(),
        columns: layout.columns,
        format,
        advice,
        origin: head.origin(),
        rows: head.rows(),
        typed: false,
        cluster_lists: false,
        index: None,
    };
    let chunks = ChunkReader::new(head, layout.skipped_bytes)?;
    Ok(Box::new(TextTable { schema, layout, chunks }))
}

impl Table for TextTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        self.layout
            .sample
            .iter()
            .map(|row| row.get(column).map_or(Label::Missing, |cell| cells::label(cell, false, Role::Label)))
            .collect()
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        let layout = &self.layout;
        self.chunks.next(&mut self.schema.origin, |data| {
            let rows = data.len() / layout.line_length;
            if let Some(grid) =
                grid::Grid::find(data, layout.delimiter, layout.columns, rows * layout.columns)
            {
                let column =
                    |&Wanted { column, role }: &Wanted| Builder::of_fields(role, data, grid.column(column));
                let (batch, rows) = (wanted.iter().map(column).collect(), grid.rows() as u64);
                return ParsedChunk { batch, bytes: data.len(), lines: rows, rows, ..ParsedChunk::default() };
            }
            let builders =
                wanted.iter().map(|&Wanted { column, role }| (column, Builder::new(role, rows))).collect();
            let mut sink = Columns { layout, builders, parsed: ParsedChunk::default() };
            (sink.parsed.bytes, sink.parsed.lines) =
                records::split(data, layout.delimiter, layout.comments, &mut sink);
            ParsedChunk {
                batch: sink.builders.into_iter().map(|entry| entry.1.finish()).collect(),
                ..sink.parsed
            }
        })
    }
}

struct Columns<'a> {
    layout: &'a Layout,
    builders: Vec<(usize, Builder)>,
    parsed: ParsedChunk,
}

impl Sink for Columns<'_> {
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
