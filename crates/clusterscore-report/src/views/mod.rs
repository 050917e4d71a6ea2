//! Each kind of result, laid out.

mod catalogue;
mod compared;
mod curve;
mod explained;
mod exports;
mod rated;
mod scored;
mod speakers;
mod swept;

pub use catalogue::Catalogue;
use clusterscore::{Note, Scores};
pub use compared::Compared;
pub use explained::Explained;
pub(crate) use explained::FAULT_NOUNS;
pub use exports::{write_item_scores, write_labels, write_point_ratings};
pub use rated::Rated;
pub use scored::Scored;
use serde_json::{Map, Value};
pub use speakers::Speakers;
pub use swept::Swept;

use crate::Format;
use crate::document::{Block, Table};

/// JSON has no infinity, so it is a string; an undefined value is null.
fn number(value: impl Into<Option<f64>>) -> Value {
    match value.into() {
        Some(value) if value.is_infinite() => value.to_string().into(),
        value => value.into(),
    }
}

/// Counts past 64 bits become floats.
fn count(value: u128) -> Value {
    u64::try_from(value).map_or_else(|_| (value as f64).into(), Value::from)
}

fn by_id(scores: &Scores, value: impl Fn(&clusterscore::Score) -> Option<Value>) -> Map<String, Value> {
    scores.iter().filter_map(|score| Some((score.metric.id.into(), value(score)?))).collect()
}

fn values(scores: &Scores) -> Map<String, Value> {
    by_id(scores, |score| Some(number(score.value)))
}

fn standard_errors(scores: &Scores) -> Map<String, Value> {
    by_id(scores, |score| score.standard_error.map(number))
}

fn wording() -> &'static dyn clusterscore::Wording {
    &clusterscore::LibraryWording
}

pub(crate) fn worded(notes: &[Note]) -> Vec<String> {
    notes.iter().map(|note| note.worded(wording())).collect()
}

/// 95 for 0.95.
pub(crate) fn level(share: f64) -> f64 {
    (share * 1e8).round() / 1e6
}

/// How the files were read; a table for a paper does without.
pub(crate) fn asides(inputs: &[String], format: Format) -> impl Iterator<Item = Block> {
    inputs
        .iter()
        .filter(move |_| matches!(format, Format::Table | Format::Html))
        .map(|input| Block::Aside(format!("Read {input}")))
}

/// Notes that all runs share stand once; the others are led by their run's name.
fn merged_notes<'a>(runs: impl Iterator<Item = (&'a String, &'a Vec<Note>)> + Clone) -> Vec<String> {
    let mut notes = Vec::new();
    for (name, note) in runs.clone().flat_map(|(name, notes)| notes.iter().map(move |note| (name, note))) {
        let text = if runs.clone().all(|run| run.1.contains(note)) {
            note.worded(wording())
        } else {
            format!("{name}: {}", note.worded(wording()))
        };
        notes.extend((!notes.contains(&text)).then_some(text));
    }
    notes
}

/// A table with a row for each run stays so in a paper; on a screen the longer side runs down.
fn oriented(table: Table, format: Format) -> Table {
    let for_paper = matches!(format, Format::Markdown | Format::Latex);
    if for_paper || table.rows.len() > table.columns.len().min(8) {
        table
    } else {
        table.transposed("Metric")
    }
}
