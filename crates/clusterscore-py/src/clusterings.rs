//! Clusterings as Python describes them. They are taken in under the interpreter lock, and encoded without it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use clusterscore::building::Origin;
use clusterscore::building::spelling::Spelling;
use clusterscore::{Aligned, Clustering, Column, LabelList, Noise, Note, Repeats, Result, Rules, Side};
use clusterscore_io::{Lists, ReadOptions, SweepTruth, TableSource, read_sweep_truth, read_tables};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::columns::column;
use crate::errors::BindingError;
use crate::reading;
use crate::work::UNKNOWN;

/// `_inputs.Described`.
#[derive(FromPyObject)]
struct Described<'py> {
    name: String,
    path: Option<PathBuf>,
    labels: Bound<'py, PyAny>,
    ids: Option<Bound<'py, PyAny>>,
    ordered: bool,
    table: Option<Frame<'py>>,
    is_pairs: bool,
}

/// `_tables.Table`.
#[derive(FromPyObject)]
pub struct Frame<'py> {
    names: Vec<String>,
    columns: Vec<Bound<'py, PyAny>>,
}

impl Frame<'_> {
    pub fn into_source(self, origin: Origin, reader: &Bound<'_, PyAny>) -> PyResult<TableSource> {
        let mut columns = Vec::new();
        let mut lists = BTreeMap::new();
        for (index, values) in self.columns.iter().enumerate() {
            let name = match self.names.get(index) {
                Some(title) => format!("{}, column {title:?}", origin.name),
                None => origin.name.to_string(),
            };
            columns.push(match column(values, &name, reader) {
                Ok(column) => Ok(Arc::from(column)),
                Err(error) if !error.is_instance_of::<PyException>(reader.py()) => return Err(error),
                Err(error) => {
                    lists.extend(lists_of(values, &name, reader).map(|found| (index, found)));
                    Err(BindingError::UnreadableColumn(error.value(reader.py()).to_string()).into())
                }
            });
        }
        Ok(TableSource::of_columns(origin, self.names, columns, lists))
    }
}

/// A column as lists, if it holds lists of labels.
fn lists_of(values: &Bound<'_, PyAny>, name: &str, reader: &Bound<'_, PyAny>) -> Option<Lists> {
    let (values, starts): (Bound<'_, PyAny>, Vec<usize>) =
        reader.call_method1("flattened", (values,)).ok()?.extract().ok()?;
    Some(Lists { values: column(&values, name, reader).ok()?.into(), starts })
}

/// `_inputs.Clusterings`.
#[derive(FromPyObject)]
struct DescribedClusterings<'py> {
    described: Vec<Described<'py>>,
    names: Option<Bound<'py, PyAny>>,
    notes: Vec<String>,
    reader: Bound<'py, PyAny>,
    reading: Option<Bound<'py, reading::ReadOptions>>,
}

enum Source {
    Table(TableSource),
    Columns { name: String, labels: Box<dyn Column>, ids: Option<Box<dyn Column>>, ordered: bool },
}

/// Whether text that spells -1 should become that label. Where -1 is an ordinary label, there is no need.
pub fn reads_noise(rules: Rules, side: Side) -> bool {
    rules.noise_of(side) != Noise::Cluster
}

impl Source {
    fn new(described: Described<'_>, reader: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Described { name, path, labels, ids, ordered, table, is_pairs } = described;
        if let Some(path) = path {
            return Ok(Self::Table(TableSource::Path(path)));
        }
        if let Some(frame) = table {
            let table = frame.into_source(Origin::in_memory(name), reader)?;
            return Ok(Self::Table(if is_pairs { table.into_pairs() } else { table }));
        }
        let ids = ids.map(|ids| column(&ids, &format!("the ids of {name}"), reader)).transpose()?;
        Ok(Self::Columns { labels: column(&labels, &name, reader)?, name, ids, ordered })
    }

    fn size(&self) -> usize {
        match self {
            Self::Table(_) => UNKNOWN,
            Self::Columns { labels, .. } => labels.len(),
        }
    }
}

/// Clusterings of the same items.
pub struct Clusterings {
    sources: Vec<Source>,
    /// Names for items that are paired by position.
    names: Option<Box<dyn Column>>,
    /// What Python did to prepare them.
    pub notes: Vec<Note>,
    pub reading: ReadOptions,
}

impl<'py> FromPyObject<'_, 'py> for Clusterings {
    type Error = PyErr;

    fn extract(clusterings: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let DescribedClusterings { described, names, notes, reader, reading } = clusterings.extract()?;
        Ok(Self {
            sources: described.into_iter().map(|one| Source::new(one, &reader)).collect::<PyResult<_>>()?,
            names: names.map(|names| column(&names, "the index", &reader)).transpose()?,
            notes: notes.into_iter().map(Note::Text).collect(),
            reading: reading.map(|reading| reading.get().0.clone()).unwrap_or_default(),
        })
    }
}

impl Clusterings {
    /// The labels in all.
    pub fn size(&self) -> usize {
        self.sources.iter().map(Source::size).fold(0, usize::saturating_add)
    }

    /// The first stands for the side `first`, and the others are predictions.
    pub fn encode(self, rules: Rules, first: Side) -> Result<Vec<Clustering>> {
        self.encode_sides(rules, &[first])
    }

    fn encode_sides(self, rules: Rules, first_sides: &[Side]) -> Result<Vec<Clustering>> {
        let starts_with_table = matches!(self.sources.first(), Some(Source::Table(_)));
        let mut all = Vec::new();
        let mut tables = Vec::new();
        // Tables are read together, and then take their places among the others.
        let mut places = Vec::new();
        for (place, source) in self.sources.into_iter().enumerate() {
            match source {
                Source::Table(table) => {
                    tables.push(table);
                    places.push(place);
                }
                Source::Columns { name, labels, ids, ordered } => {
                    let mut clustering = Clustering::new(name, labels.as_ref());
                    clustering.ordered = ordered;
                    if reads_noise(rules, if place == 0 { first_sides[0] } else { Side::Pred }) {
                        clustering.labels.respell(Spelling::Typed);
                    }
                    all.push(match ids {
                        Some(ids) => clustering.with_ids(ids.to_list(), Repeats::Overlap),
                        None => clustering,
                    });
                }
            }
        }
        // Predictions alone are joined to points.
        let beside_labels = !all.is_empty() || first_sides == [Side::Pred];
        let table_sides = if starts_with_table { first_sides } else { &[Side::Pred] };
        let read = if tables.is_empty() {
            Vec::new()
        } else {
            read_tables(&tables, table_sides, beside_labels, &self.reading)?
        };
        for (index, clustering) in read.into_iter().enumerate() {
            // One table may hold both sides.
            all.insert(places.get(index).copied().unwrap_or(index), clustering);
        }

        if let Some(names) = self.names {
            let names: Arc<LabelList> = names.to_list().into();
            for clustering in all.iter_mut().filter(|clustering| clustering.len() == names.len()) {
                clustering.items.ids.get_or_insert_with(|| Arc::clone(&names));
            }
        }
        Ok(all)
    }

    /// The truth of a sweep over `edges`, or over a graph that is no file or table.
    pub fn sweep_truth(self, rules: Rules, edges: Option<&TableSource>) -> Result<SweepTruth> {
        match &self.sources[..] {
            [Source::Table(truth)] => read_sweep_truth(truth, edges, &self.reading, &mut Vec::new()),
            _ => Ok(SweepTruth { truth: self.encode(rules, Side::Truth)?.remove(0), graph: None }),
        }
    }

    /// The first is the truth. A lone table holds the prediction too.
    pub fn align(self, rules: Rules) -> Result<Aligned> {
        let notes = self.notes.clone();
        let first_sides: &[Side] = if self.sources.len() == 1 { &Side::BOTH } else { &[Side::Truth] };
        let mut preds = self.encode_sides(rules, first_sides)?;
        let truth = preds.remove(0);
        Ok(clusterscore::align(truth, preds, rules)?.with_notes(notes))
    }
}
