//! JSON and JSON Lines.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use clusterscore::building::Origin;
use clusterscore::building::spelling;
use clusterscore::building::words::{grouped, quoted};
use clusterscore::{Column, Label, LabelList, Result, ensure, invalid};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::base::error::unreadable;
use crate::base::options::Hints;
use crate::formats::json::lines;
use crate::guess::names::{known_words, names_labels, words};
use crate::scan::chunks::ChunkReader;
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::{PREVIEW, Table};
use crate::table::schema::{Schema, same_name};

/// A JSON document is held whole, unlike JSON Lines.
const LARGEST_DOCUMENT: u64 = 4 << 30;
const DEEPEST_NESTING: usize = 64;

/// An object's entries in order, repeats included, with nothing decoded.
struct Entries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

fn string(value: &RawValue) -> Cow<'_, str> {
    let raw = value.get();
    let decoded =
        raw.bytes().any(|byte| byte == b'\\').then(|| serde_json::from_str::<String>(raw).ok()).flatten();
    decoded.map_or(Cow::Borrowed(&raw[1..raw.len() - 1]), Cow::Owned)
}

/// Hands on a value as a label, or says why it is not one.
pub fn scalar(value: &RawValue, take: impl FnOnce(Label<'_>)) -> Result<(), String> {
    let raw = value.get();
    match raw.as_bytes()[0] {
        b'"' => take(Label::Text(string(value).as_bytes())),
        b'n' => take(Label::Missing),
        b't' | b'f' => take(Label::Object(raw.as_bytes())),
        b'[' | b'{' => {
            return Err(format!(
                "labels not one-dimensional: {} is nested. Give one number or string for each item.",
                quoted(raw)
            ));
        }
        _ => take(match spelling::integer(raw.as_bytes()) {
            Some(integer) => integer,
            // An integer past 64 bits keeps all its digits.
            None if !raw.contains(['.', 'e', 'E']) && raw != "-0" => Label::Object(raw.as_bytes()),
            None => spelling::number(raw.as_bytes()).map_or(Label::Missing, Label::from),
        }),
    }
    Ok(())
}

pub fn is_json(head: &TextFile) -> bool {
    let start = head.head.trim_ascii_start();
    let next = start.get(1..).unwrap_or_default().trim_ascii_start().first();
    let opens = |line: &[u8]| matches!(line, [b'[' | b'{', ..]);
    match (start.first(), next) {
        _ if head.extension.contains("json") && start.split(|&byte| byte == b'\n').any(opens) => true,
        (Some(b'{'), Some(b'"')) => true,
        (Some(b'['), Some(b'"' | b'[' | b'{' | b'-' | b'0'..=b'9')) => {
            // A second line that starts the same way, after a first that closed, makes these labels such as "[1]".
            let mut values = serde_json::Deserializer::from_slice(start).into_iter::<&RawValue>();
            values
                .next()
                .is_some_and(|first| first.map_or_else(|error| error.is_eof(), |_| values.next().is_none()))
        }
        _ => false,
    }
}

pub fn open(mut head: TextFile, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    let opening =
        head.head.iter().filter(|byte| !byte.is_ascii_whitespace()).take_while(|byte| **byte == b'[').count();
    ensure!(
        opening <= DEEPEST_NESTING,
        "{}, line 1: lists are nested more than {DEEPEST_NESTING} deep, which is the limit. Give a flat list of labels.",
        head.name
    );
    let lines = head.head.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii().is_empty());
    let records: Vec<Entries<'_>> =
        lines.clone().take(PREVIEW).map_while(|line| serde_json::from_slice(line).ok()).collect();
    if !records.is_empty() && (lines.count() > 1 || matches!(head.extension.as_str(), "jsonl" | "ndjson")) {
        let preview =
            of_records(&records, Schema::typed(Vec::new(), "JSON Lines", head.origin(), head.rows()));
        return Ok(Box::new(lines::JsonLines { preview, chunks: ChunkReader::new(head, 0)? }));
    }
    let (name, mut bytes) = (head.name, Vec::new());
    head.stream
        .by_ref()
        .take(LARGEST_DOCUMENT)
        .read_to_end(&mut bytes)
        .map_err(|error| unreadable(&name, error))?;
    ensure!(
        (bytes.len() as u64) < LARGEST_DOCUMENT,
        "{name} is over {} bytes, which is the limit for JSON. Use JSON Lines or Parquet.",
        grouped(LARGEST_DOCUMENT)
    );
    document(&bytes, &name, hints).map(|whole| Box::new(whole) as _)
}

fn column<'a>(
    values: impl Iterator<Item = Option<&'a RawValue>>,
    origin: &Origin,
) -> Result<Arc<dyn Column>> {
    let mut labels = LabelList::default();
    for (row, value) in values.enumerate() {
        scalar(value.unwrap_or(RawValue::NULL), |label| labels.push(label))
            .map_err(|cause| invalid!("{}: {cause}", origin.place(row)))?;
    }
    Ok(Arc::new(labels))
}

fn field<'a>(record: &Entries<'a>, name: &str) -> Option<&'a RawValue> {
    record.0.iter().find(|entry| string(entry.0) == name).map(|entry| entry.1)
}

fn of_records(records: &[Entries<'_>], mut schema: Schema) -> MemoryTable {
    const MOST_FIELDS: usize = 4096;
    for key in records.iter().take(PREVIEW).flat_map(|record| &record.0).map(|entry| string(entry.0)) {
        if schema.names.len() < MOST_FIELDS && !schema.names.iter().any(|name| *name == key) {
            schema.names.push(key.into_owned());
        }
    }
    if schema.names.is_empty() {
        schema.names.push("label".into());
    }
    schema.columns = schema.names.len();
    let columns = schema
        .names
        .iter()
        .map(|name| column(records.iter().map(|record| field(record, name)), &schema.origin))
        .collect();
    MemoryTable { schema, columns }
}

fn repeated<'a>(items: &[&'a RawValue]) -> Option<&'a str> {
    let mut texts: Vec<&str> = items.iter().map(|item| item.get()).collect();
    texts.sort_unstable();
    texts.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

fn document(bytes: &[u8], name: &str, hints: &Hints<'_>) -> Result<MemoryTable> {
    let malformed = |error: serde_json::Error| {
        invalid!(
            "{name} is not valid JSON: {error}. Check that it was written in full, with null for any missing value."
        )
    };
    let origin = Origin::in_file(name.into(), clusterscore::building::RowUnit::Entry);
    let schema = |names: &[&str], format, rows| {
        Schema::typed(names.iter().map(|&name| name.into()).collect(), format, origin.clone(), rows)
    };
    let opens = |value: Option<&RawValue>, mark| value.is_some_and(|value| value.get().starts_with(mark));
    fn parse<'a, T: Deserialize<'a>>(
        value: &'a RawValue,
        origin: &Origin,
        row: usize,
        what: &str,
    ) -> Result<T> {
        serde_json::from_str(value.get()).map_err(|_| {
            invalid!(
                "{}: {} is not {what}, as the first entry is. Give every entry the same form.",
                origin.place(row),
                quoted(value)
            )
        })
    }
    let lists = |values: &mut dyn Iterator<Item = _>| -> Result<Vec<Vec<&RawValue>>> {
        values.enumerate().map(|(row, value)| parse(value, &origin, row, "a list")).collect()
    };
    let cluster_lists = |labels: &dyn Column, clusters: Vec<Vec<&RawValue>>| {
        if let Some((cluster, item)) =
            clusters.iter().enumerate().find_map(|(at, items)| Some((at, repeated(items)?)))
        {
            return Err(invalid!(
                "{}: the item {} is listed twice in one cluster. If these are labels and not items, give one flat list.",
                origin.place(cluster),
                quoted(item.trim_matches('"'))
            ));
        }
        let members =
            clusters.iter().enumerate().flat_map(|(cluster, items)| items.iter().map(move |_| cluster));
        let labels: LabelList = members.map(|cluster| labels.label(cluster)).collect();
        let mut schema = Schema {
            cluster_lists: true,
            ..schema(&["id", "label"], "JSON lists of each cluster's items", labels.len())
        };
        schema.origin = schema.origin.with_unit(clusterscore::building::RowUnit::ListedItem);
        let ids = column(clusters.iter().flatten().copied().map(Some), &schema.origin);
        Ok(MemoryTable { schema, columns: vec![ids, Ok(Arc::new(labels))] })
    };
    if bytes.trim_ascii_start().starts_with(b"[") {
        let values: Vec<&RawValue> = serde_json::from_slice(bytes).map_err(malformed)?;
        return Ok(if opens(values.first().copied(), '[') {
            cluster_lists(&(0..values.len()).collect::<Vec<_>>(), lists(&mut values.iter().copied())?)?
        } else if opens(values.first().copied(), '{') {
            let records = values
                .iter()
                .enumerate()
                .map(|(row, value)| parse(value, &origin, row, "an object"))
                .collect::<Result<Vec<_>>>()?;
            of_records(&records, schema(&[], "JSON records", values.len()))
        } else {
            MemoryTable {
                schema: schema(&[], "a JSON list of labels", values.len()),
                columns: vec![column(values.into_iter().map(Some), &origin)],
            }
        });
    }
    let Entries(entries) = serde_json::from_slice(bytes).map_err(malformed)?;
    let (keys, first) =
        (column(entries.iter().map(|entry| Some(entry.0)), &origin)?, entries.first().map(|entry| entry.1));
    ensure!(
        !opens(first, '{'),
        "{name} holds objects within an object. Give a list of labels, {{item: label}} or {{cluster: [items]}}; from pandas, use orient=\"records\"."
    );
    if !opens(first, '[') {
        let labels = column(entries.iter().map(|entry| Some(entry.1)), &origin);
        return Ok(MemoryTable {
            schema: schema(&["id", "label"], "a JSON object from item to label", entries.len()),
            columns: vec![Ok(keys), labels],
        });
    }
    let values = lists(&mut entries.iter().map(|entry| entry.1))?;
    let names: Vec<Cow<'_, str>> = entries.iter().take(PREVIEW).map(|entry| string(entry.0)).collect();
    let is_column_name = |name: &Cow<'_, str>| {
        let name = name.trim_start_matches("y_");
        !name.contains(char::is_numeric)
            && known_words(name) == words(name)
            && (names_labels(name) || name == "true")
    };
    let was_asked = |name: &Cow<'_, str>| {
        name.parse::<usize>().is_err() && hints.names.iter().any(|asked| same_name(asked, name))
    };
    if values.len() < 16
        && values.iter().all(|list| list.len() == values[0].len())
        && (names.iter().any(|name| is_column_name(name) || was_asked(name))
            || (values.len() == 1 && repeated(&values[0]).is_some()))
    {
        let schema =
            schema(&names.iter().map(AsRef::as_ref).collect::<Vec<_>>(), "JSON columns", values[0].len());
        return Ok(MemoryTable {
            schema,
            columns: values.into_iter().map(|list| column(list.into_iter().map(Some), &origin)).collect(),
        });
    }
    cluster_lists(&keys, values)
}
