//! A tally as bytes, for pickles and for sending between processes.
//!
//! Version 1 is a list of little-endian 64-bit words and byte strings: the version, the number of cells,
//! then each cell as its class, its cluster and its count. A label is a kind byte, then a word (the
//! number's bits, or the length of the text that follows).

use super::Tally;
use crate::labels::{Label, LabelList};
use crate::{Result, ensure, invalid};

const VERSION: u64 = 1;

impl Tally {
    /// The counts in a form that this and every later release can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(16 + 26 * self.cells.len());
        bytes.extend(VERSION.to_le_bytes());
        bytes.extend((self.cells.len() as u64).to_le_bytes());
        for cell in &self.cells {
            write_label(self.dictionaries[0].label(cell.class), &mut bytes);
            write_label(self.dictionaries[1].label(cell.cluster), &mut bytes);
            bytes.extend(cell.count.to_le_bytes());
        }
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self> {
        let damaged = || invalid!("the stored table is cut short or damaged. Count the labels again.");
        let version = read_word(&mut bytes).ok_or_else(damaged)?;
        ensure!(
            version == VERSION,
            "the stored table has format version {version}, and this release reads {VERSION}. Upgrade clusterscore."
        );
        let (truth, pred, counts) =
            read_cells(&mut bytes).filter(|_| bytes.is_empty()).ok_or_else(damaged)?;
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
    let (kind, word) = (*bytes.split_off_first()?, read_word(bytes)?);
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

fn read_cells(bytes: &mut &[u8]) -> Option<(LabelList, LabelList, Vec<u64>)> {
    let (mut truth, mut pred, mut counts) = (LabelList::default(), LabelList::default(), Vec::new());
    for _ in 0..read_word(bytes)? {
        truth.push(read_label(bytes)?);
        pred.push(read_label(bytes)?);
        counts.push(read_word(bytes)?);
    }
    Some((truth, pred, counts))
}
