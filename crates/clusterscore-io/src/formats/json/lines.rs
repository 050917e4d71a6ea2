//! JSON Lines, read a round at a time.

use clusterscore::{LabelList, Result};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::formats::json::document::scalar;
use crate::scan::cells::Builder;
use crate::scan::chunks::{ChunkReader, ParsedChunk};
use crate::table::memory::MemoryTable;
use crate::table::rows::{Batch, Role, Table, Wanted};
use crate::table::schema::Schema;

/// Reads an object's values under some names, and skips the rest.
struct FieldPicker<'a, 'b> {
    names: &'b [&'b str],
    values: &'b mut [&'a RawValue],
}

#[derive(Clone, Copy)]
struct Name<'b>(&'b [&'b str]);

impl<'a> DeserializeSeed<'a> for Name<'_> {
    type Value = Option<usize>;

    fn deserialize<D: Deserializer<'a>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for Name<'_> {
    type Value = Option<usize>;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(self.0.iter().position(|name| *name == key))
    }
}

impl<'a> Visitor<'a> for FieldPicker<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        self.values.fill(RawValue::NULL);
        while let Some(place) = map.next_key_seed(Name(self.names))? {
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
    pub preview: MemoryTable,
    pub chunks: ChunkReader,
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
        let wanted: Vec<&str> = wanted.iter().map(|wanted| names[wanted.column].as_str()).collect();
        // A column that is wanted twice is picked once.
        let places: Vec<usize> =
            wanted.iter().filter_map(|name| wanted.iter().position(|other| other == name)).collect();
        self.chunks.next(origin, |data| {
            let mut values = vec![RawValue::NULL; wanted.len()];
            let mut add = |line, builders: &mut [Builder]| {
                let mut reader = serde_json::Deserializer::from_str(line);
                let picked = reader.deserialize_map(FieldPicker { names: &wanted, values: &mut values });
                picked.and_then(|()| reader.end()).map_err(|error| {
                    format!(
                        "this is not a JSON object (column {}). Write one whole object on each line.",
                        error.column()
                    )
                })?;
                places
                    .iter()
                    .zip(builders)
                    .try_for_each(|(&place, builder)| scalar(values[place], |label| builder.push(label)))
            };
            let mut builders: Vec<Builder> =
                wanted.iter().map(|_| Builder::new(Role::Label, data.len() / 32)).collect();
            let (mut parsed, mut start) = (ParsedChunk { bytes: data.len(), ..ParsedChunk::default() }, 0);
            let text = std::str::from_utf8(data)
                .unwrap_or_else(|_| data.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
            for end in memchr::memchr_iter(b'\n', data) {
                let Some(line) = text.get(std::mem::replace(&mut start, end + 1)..end).map(str::trim_ascii)
                else {
                    return parsed.failed(clusterscore::invalid!("this is not UTF-8, as JSON must be."));
                };
                if !line.is_empty() {
                    if let Err(cause) = add(line, &mut builders) {
                        return parsed.failed(clusterscore::invalid!("{cause}"));
                    }
                    parsed.add_row(parsed.lines);
                }
                parsed.lines += 1;
            }
            ParsedChunk { batch: builders.into_iter().map(Builder::finish).collect(), ..parsed }
        })
    }
}
