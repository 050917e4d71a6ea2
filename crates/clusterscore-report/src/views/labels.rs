//! A clustering as a file that reads back the same.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, LargeStringArray, RecordBatch};
use clusterscore::building::Items;
use clusterscore::building::words::is_unprintable;
use clusterscore::{Label, LabelList};
use parquet::arrow::ArrowWriter;

use crate::formats::{csv, rows};

/// How a clustering is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LabelFormat {
    /// One label a line, or `id,label` if the items have ids.
    #[default]
    Csv,
    /// The same, with tabs.
    Tsv,
    /// An object a line, with `label` and any `id`.
    JsonLines,
    /// A list of those objects.
    Json,
    /// A column `label`, after a column `id` if the items have ids.
    Parquet,
    /// A NumPy array of the labels alone, in the order of the items.
    Npy,
}

impl LabelFormat {
    /// The format that a file's extension names.
    pub fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "jsonl" | "ndjson" => Some(Self::JsonLines),
            "json" => Some(Self::Json),
            "parquet" | "pq" => Some(Self::Parquet),
            "npy" => Some(Self::Npy),
            _ => None,
        }
    }

    /// The first of the items' ids that this format would change. Only JSON and Parquet keep control characters, and no format
    /// keeps bytes that are not UTF-8.
    pub fn first_lost_id(self, items: &Items) -> Option<String> {
        let is_lost = |id: &Label<'_>| {
            let Label::Text(bytes) = id else { return false };
            let is_escaped = |character| character != '\n' && is_unprintable(character);
            match self {
                Self::Csv | Self::Tsv => str::from_utf8(bytes).map_or(true, |text| text.contains(is_escaped)),
                Self::JsonLines | Self::Json | Self::Parquet => str::from_utf8(bytes).is_err(),
                Self::Npy => false,
            }
        };
        items.ids.as_ref()?.iter().find(is_lost).map(|id| id.to_string())
    }
}

/// Writes a cluster for each of `items`.
pub fn write_labels(
    items: &Items,
    clusters: &[u32],
    format: LabelFormat,
    out: &mut dyn Write,
) -> io::Result<()> {
    let ids = items.ids.as_deref();
    match format {
        LabelFormat::Csv => write_delimited(ids, clusters, b',', out),
        LabelFormat::Tsv => write_delimited(ids, clusters, b'\t', out),
        LabelFormat::JsonLines => write_objects(ids, clusters, "", out),
        LabelFormat::Json => {
            writeln!(out, "[")?;
            write_objects(ids, clusters, ",", out)?;
            writeln!(out, "]")
        }
        LabelFormat::Parquet => out.write_all(&parquet_bytes(ids, clusters)?),
        LabelFormat::Npy => write_npy(clusters, out),
    }
}

fn write_delimited(
    ids: Option<&LabelList>,
    clusters: &[u32],
    delimiter: u8,
    out: &mut dyn Write,
) -> io::Result<()> {
    if ids.is_some() {
        writeln!(out, "id{}label", char::from(delimiter))?;
    }
    rows::write_in_parallel(clusters.len(), out, |row, line| {
        if let Some(ids) = ids {
            csv::push_label(ids.label(row), line);
            line.push(delimiter);
        }
        csv::push_integer(clusters[row], line);
        line.push(b'\n');
    })
}

/// Writes an object a line, with `separator` after all but the last.
fn write_objects(
    ids: Option<&LabelList>,
    clusters: &[u32],
    separator: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    rows::write_in_parallel(clusters.len(), out, |row, line| {
        let id = ids.map(|ids| match ids.label(row) {
            Label::Int(number) => serde_json::Value::from(number),
            other => other.to_string().into(),
        });
        let id_field = id.map_or_else(String::new, |id| format!("\"id\": {id}, "));
        let separator = if row + 1 < clusters.len() { separator } else { "" };
        line.extend_from_slice(format!("{{{id_field}\"label\": {}}}{separator}\n", clusters[row]).as_bytes());
    })
}

/// Ids are integers if all of them are, and otherwise text.
fn parquet_bytes(ids: Option<&LabelList>, clusters: &[u32]) -> io::Result<Vec<u8>> {
    let mut columns: Vec<(&str, ArrayRef)> = Vec::new();
    if let Some(ids) = ids {
        let integer = |id| if let Label::Int(id) = id { Some(id) } else { None };
        columns.push(match ids.iter().map(integer).collect::<Option<Vec<i64>>>() {
            Some(integers) => ("id", Arc::new(Int64Array::from(integers))),
            None => ("id", Arc::new(LargeStringArray::from_iter_values(ids.iter().map(|id| id.to_string())))),
        });
    }
    columns.push(("label", Arc::new(Int64Array::from_iter_values(clusters.iter().copied().map(i64::from)))));
    let batch = RecordBatch::try_from_iter(columns).map_err(io::Error::other)?;
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None)?;
    writer.write(&batch)?;
    Ok(writer.into_inner()?)
}

/// Version 1 of NumPy's format, with 64-bit integers as scikit-learn's labels have.
fn write_npy(clusters: &[u32], out: &mut dyn Write) -> io::Result<()> {
    /// With the ten bytes before it, this starts the data at a multiple of 64.
    const HEADER_BYTES: u16 = 118;
    let header = format!("{{'descr': '<i8', 'fortran_order': False, 'shape': ({},), }}", clusters.len());
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&HEADER_BYTES.to_le_bytes())?;
    writeln!(out, "{header:width$}", width = usize::from(HEADER_BYTES) - 1)?;
    rows::write_in_parallel(clusters.len(), out, |row, bytes| {
        bytes.extend_from_slice(&i64::from(clusters[row]).to_le_bytes());
    })
}
