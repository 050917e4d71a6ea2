//! JSON Lines, read a round at a time.

use clusterscore::{LabelList, Result};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::formats::json::error::JsonError;
use crate::formats::json::values::{Object, scalar, table_of_records};
use crate::scan::cells::Builder;
use crate::scan::chunks::{ChunkReader, ParsedChunk};
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::{Batch, PREVIEW, Role, Table, Wanted};
use crate::table::schema::Schema;

/// Reads an object's values under some names, and skips the rest.
struct FieldPicker<'a, 'b> {
    names: &'b [&'b str],
    values: &'b mut [&'a RawValue],
}

/// Reads a key as its place among some names, without copying it.
#[derive(Clone, Copy)]
struct KeyFinder<'b> {
    names: &'b [&'b str],
}

impl<'a> DeserializeSeed<'a> for KeyFinder<'_> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeyFinder<'_> {
    type Value = Option<usize>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.names.iter().position(|name| *name == key))
    }
}

impl<'a> Visitor<'a> for FieldPicker<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        self.values.fill(RawValue::NULL);
        while let Some(place) = map.next_key_seed(KeyFinder { names: self.names })? {
            match place {
                Some(place) => self.values[place] = map.next_value()?,
                None => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(())
    }
}

/// One object a line.
pub struct JsonLines {
    preview: MemoryTable,
    chunks: ChunkReader,
}

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty())
}

impl JsonLines {
    /// Whether a JSON file starts with an object on a line of its own. A lone one is a document, unless the
    /// file's name says otherwise.
    pub fn fits(file: &TextFile) -> bool {
        let mut lines = filled_lines(&file.head);
        let Some(first) = lines.next() else { return false };
        let may_go_on = lines.next().is_some() || matches!(file.extension.as_str(), "jsonl" | "ndjson");
        may_go_on && serde_json::from_slice::<Object<'_>>(first).is_ok()
    }

    pub fn open(file: TextFile) -> Result<Self> {
        let records: Vec<Object<'_>> = filled_lines(&file.head)
            .take(PREVIEW)
            .map_while(|line| serde_json::from_slice(line).ok())
            .collect();
        let preview = table_of_records(&records, "JSON Lines", file.origin(), file.rows());
        Ok(Self { preview, chunks: ChunkReader::new(file, 0)? })
    }
}

impl Table for JsonLines {
    fn schema(&self) -> &Schema {
        &self.preview.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        self.preview.preview(column)
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        let Schema { names, origin, .. } = &mut self.preview.schema;
        let keys: Vec<&str> = wanted.iter().map(|wanted| names[wanted.column].as_str()).collect();
        // A key that is wanted twice is stored only at its first place.
        let places: Vec<usize> =
            keys.iter().filter_map(|key| keys.iter().position(|other| other == key)).collect();
        self.chunks.next(origin, |data| parse(data, &keys, &places))
    }
}

fn parse(data: &[u8], keys: &[&str], places: &[usize]) -> ParsedChunk {
    let mut values = vec![RawValue::NULL; keys.len()];
    let mut builders: Vec<Builder> =
        keys.iter().map(|_| Builder::new(Role::Label, data.len() / 32)).collect();
    let mut add_row = |line| -> Result<(), JsonError> {
        let mut reader = serde_json::Deserializer::from_str(line);
        let picked = reader.deserialize_map(FieldPicker { names: keys, values: &mut values });
        picked
            .and_then(|()| reader.end())
            .map_err(|error| JsonError::LineNotObject { column: error.column() })?;
        for (&place, builder) in places.iter().zip(&mut builders) {
            scalar(values[place], |label| builder.push(label))?;
        }
        Ok(())
    };
    // The chunk is checked once. `text` stops short at the first byte that is not UTF-8.
    let text = std::str::from_utf8(data)
        .unwrap_or_else(|_| data.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
    let mut parsed = ParsedChunk { bytes: data.len(), ..ParsedChunk::default() };
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', data) {
        let Some(line) = text.get(start..end).map(str::trim_ascii) else {
            return parsed.failed(JsonError::NotUtf8);
        };
        start = end + 1;
        if !line.is_empty() {
            if let Err(cause) = add_row(line) {
                return parsed.failed(cause);
            }
            parsed.add_row(parsed.lines);
        }
        parsed.lines += 1;
    }
    ParsedChunk { batch: builders.into_iter().map(Builder::finish).collect(), ..parsed }
}
