//! Hive partitions: a folder called `key=value` gives a column to the rows below it.

use std::iter::repeat_n;
use std::path::Path;
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, StringArray};
use clusterscore::Label;
use clusterscore::building::spelling;
use percent_encoding::percent_decode_str;

use crate::formats::parquet::error::ParquetError;
use crate::formats::parquet::part::Part;

/// What writers call the folder of the rows that have no value.
const DEFAULT_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

/// One `key=value` folder.
struct Partition {
    key: String,
    value: String,
}

/// A column whose values are in the names of folders.
pub struct PartitionColumn {
    pub key: String,
    /// One for each part.
    values: Values,
}

enum Values {
    Integers(Vec<Option<i64>>),
    Texts(Vec<Option<String>>),
}

impl PartitionColumn {
    fn new(key: &str, texts: &[&str]) -> Self {
        // Among numbers, `NULL` and `NaN` are missing too.
        let is_missing_word = |text: &str| spelling::is_missing_word(text.as_bytes());
        let is_numeric = |text: &&str| {
            *text == DEFAULT_PARTITION || is_missing_word(text) || spelling::number(text.as_bytes()).is_some()
        };
        let all_numeric = texts.iter().all(is_numeric);
        let is_missing = |text: &str| text == DEFAULT_PARTITION || (all_numeric && is_missing_word(text));
        let present = texts.iter().map(|&text| if is_missing(text) { None } else { Some(text) });

        let values = if present.clone().flatten().all(|text| integer(text).is_some()) {
            Values::Integers(present.map(|text| integer(text?)).collect())
        } else {
            Values::Texts(present.map(|text| text.map(String::from)).collect())
        };
        Self { key: key.into(), values }
    }

    /// The value of part number `part`, `rows` times.
    pub fn repeated(&self, part: usize, rows: usize) -> ArrayRef {
        match &self.values {
            Values::Integers(values) => Arc::new(Int64Array::from_iter(repeat_n(values[part], rows))),
            Values::Texts(values) => {
                Arc::new(StringArray::from_iter(repeat_n(values[part].as_deref(), rows)))
            }
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    if let Label::Int(value) = spelling::integer(text.as_bytes())? { Some(value) } else { None }
}

/// Bytes that are not UTF-8 become escapes, so two such names stay apart.
fn unescaped(text: &str) -> String {
    let bytes: Vec<u8> = percent_decode_str(text).collect();
    String::from_utf8(bytes).unwrap_or_else(|_| text.into())
}

/// The partitions between `root` and a part, outermost first.
fn partitions_of(root: &Path, part: &Part) -> Vec<Partition> {
    let folders = part.path.parent().and_then(|parent| parent.strip_prefix(root).ok());
    let mut partitions = Vec::new();
    for folder in folders.into_iter().flatten() {
        if let Some((key, value)) = folder.to_string_lossy().split_once('=') {
            partitions.push(Partition { key: unescaped(key), value: unescaped(value) });
        }
    }
    partitions
}

/// The partition columns of the `parts` below `root`. Every part must have the same keys.
pub fn partition_columns(root: &Path, parts: &[Part]) -> Result<Vec<PartitionColumn>, ParquetError> {
    let of_each_part: Vec<Vec<Partition>> = parts.iter().map(|part| partitions_of(root, part)).collect();
    let keys = |part: usize| of_each_part[part].iter().map(|partition| &partition.key);
    if let Some(odd) = (1..parts.len()).find(|&part| !keys(part).eq(keys(0))) {
        return Err(ParquetError::PartitionsDiffer {
            part: parts[odd].name.clone(),
            first: parts[0].name.clone(),
        });
    }
    let mut columns = Vec::new();
    for (level, key) in keys(0).enumerate() {
        let texts: Vec<&str> = of_each_part.iter().map(|partitions| &*partitions[level].value).collect();
        columns.push(PartitionColumn::new(key, &texts));
    }
    Ok(columns)
}
