//! A tally as bytes, for pickles and for sending between processes.
//!
//! Version 1 is a list of little-endian 64-bit words and byte strings: the version, the number of cells,
//! then each cell as its class, its cluster and its count. A label is a kind byte, then a word (the
//! number's bits, or the length of the text that follows).

use super::error::TableError;
use super::tally::Tally;
use crate::base::error::Result;
use crate::labels::{Label, LabelList};

const VERSION: u64 = 1;

impl Tally {
    /// The counts in a form that this and every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(16 + 26 * self.cells.len());
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend((self.cells.len() as u64).to_le_bytes());
        for cell in &self.cells {
            write_label(self.dictionaries.truth.label(cell.class), &mut bytes);
            write_label(self.dictionaries.pred.label(cell.cluster), &mut bytes);
            bytes.extend(cell.count.to_le_bytes());
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let version = read_word(&mut bytes).ok_or(TableError::Damaged)?;
        if version != VERSION {
            return Err(TableError::LaterVersion { found: version, readable: VERSION }.into());
        }
        let Some(StoredCells { truth, pred, counts }) = read_cells(&mut bytes).filter(|_| bytes.is_empty())
        else {
            return Err(TableError::Damaged.into());
        };
        let mut tally = Self::with_counts(&truth, &pred, Some(&counts))?;
        // These would be positions among the cells, not among the items.
        tally.missing_rows = Default::default();
        Ok(tally)
    }
}

fn write_label(label: Label<'_>, bytes: &mut Vec<u8>) {
    let (kind, word, text): (u8, u64, &[u8]) = match label {
        Label::Missing => (0, 0, &[]),
        Label::Int(value) => (1, value as u64, &[]),
        Label::Wide(value) => (2, value, &[]),
        Label::Float(value) => (3, value.to_bits(), &[]),
        Label::Text(text) => (4, text.len() as u64, text),
        Label::Object(text) => (5, text.len() as u64, text),
    };
    bytes.push(kind);
    bytes.extend(word.to_le_bytes());
    bytes.extend(text);
}

fn read_word(bytes: &mut &[u8]) -> Option<u64> {
    Some(u64::from_le_bytes(bytes.split_off(..8)?.try_into().ok()?))
}

fn read_label<'a>(bytes: &mut &'a [u8]) -> Option<Label<'a>> {
    let kind = *bytes.split_off_first()?;
    let word = read_word(bytes)?;
    Some(match kind {
        0 => Label::Missing,
        1 => Label::Int(word as i64),
        2 => Label::from(word),
        3 => Label::from(f64::from_bits(word)),
        4 => Label::Text(bytes.split_off(..usize::try_from(word).ok()?)?),
        5 => Label::Object(bytes.split_off(..usize::try_from(word).ok()?)?),
        _ => return None,
    })
}

#[derive(Default)]
struct StoredCells {
    truth: LabelList,
    pred: LabelList,
    counts: Vec<u64>,
}

fn read_cells(bytes: &mut &[u8]) -> Option<StoredCells> {
    let mut cells = StoredCells::default();
    for _ in 0..read_word(bytes)? {
        cells.truth.push(read_label(bytes)?);
        cells.pred.push(read_label(bytes)?);
        cells.counts.push(read_word(bytes)?);
    }
    Some(cells)
}
