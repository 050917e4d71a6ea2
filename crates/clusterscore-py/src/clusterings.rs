//! Clusterings as Python describes them. They are taken in under the interpreter lock, and encoded without it.

use std::path::PathBuf;
use std::sync::Arc;

use clusterscore::building::spelling::Spelling;
use clusterscore::{Aligned, Clustering, Column, LabelList, Noise, Note, Repeats, Result, Rules, Side};
use clusterscore_io::{ReadOptions, read_clusterings};
use pyo3::prelude::*;

use crate::columns::column;
use crate::work::UNKNOWN;

/// `_inputs.Described`.
#[derive(FromPyObject)]
struct Described<'py> {
    name: String,
    path: Option<PathBuf>,
    labels: Bound<'py, PyAny>,
    ids: Option<Bound<'py, PyAny>>,
    ordered: bool,
}

/// `_inputs.Clusterings`.
#[derive(FromPyObject)]
struct DescribedClusterings<'py> {
    described: Vec<Described<'py>>,
    names: Option<Bound<'py, PyAny>>,
    notes: Vec<String>,
    reader: Bound<'py, PyAny>,
}

enum Source {
    File(PathBuf),
    Columns { name: String, labels: Box<dyn Column>, ids: Option<Box<dyn Column>>, ordered: bool },
}

/// Whether text that spells -1 should become that label. Where -1 is an ordinary label, there is no need.
pub fn reads_noise(rules: Rules, side: Side) -> bool {
    rules.noise_of(side) != Noise::Cluster
}

impl Source {
    fn new(described: Described<'_>, reader: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Described { name, path, labels, ids, ordered } = described;
        if let Some(path) = path {
            return Ok(Self::File(path));
        }
        let ids = ids.map(|ids| column(&ids, &format!("the ids of {name}"), reader)).transpose()?;
        Ok(Self::Columns { labels: column(&labels, &name, reader)?, name, ids, ordered })
    }

    fn size(&self) -> usize {
        match self {
            Self::File(_) => UNKNOWN,
            Self::Columns { labels, .. } => labels.len(),
        }
    }

    fn into_clustering(self, rules: Rules, side: Side) -> Result<Clustering> {
        match self {
            Self::File(path) => {
                Ok(read_clusterings(&path, side, &ReadOptions::default(), &mut Vec::new())?.remove(0))
            }
            Self::Columns { name, labels, ids, ordered } => {
                let mut clustering = Clustering::new(name, labels.as_ref());
                clustering.ordered = ordered;
                if reads_noise(rules, side) {
                    clustering.labels.respell(Spelling::Typed);
                }
                Ok(match ids {
                    Some(ids) => clustering.with_ids(ids.to_list(), Repeats::Overlap),
                    None => clustering,
                })
            }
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
}

impl<'py> FromPyObject<'_, 'py> for Clusterings {
    type Error = PyErr;

    fn extract(clusterings: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let DescribedClusterings { described, names, notes, reader } = clusterings.extract()?;
        Ok(Self {
            sources: described.into_iter().map(|one| Source::new(one, &reader)).collect::<PyResult<_>>()?,
            names: names.map(|names| column(&names, "the index", &reader)).transpose()?,
            notes: notes.into_iter().map(Note::Text).collect(),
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
        let names: Option<Arc<LabelList>> = self.names.map(|names| names.to_list().into());
        let mut all = Vec::new();
        for source in self.sources {
            let side = if all.is_empty() { first } else { Side::Pred };
            let mut clustering = source.into_clustering(rules, side)?;
            if let Some(names) = &names
                && names.len() == clustering.len()
            {
                clustering.items.ids.get_or_insert_with(|| Arc::clone(names));
            }
            all.push(clustering);
        }
        Ok(all)
    }

    /// The first is the truth.
    pub fn align(self, rules: Rules) -> Result<Aligned> {
        let notes = self.notes.clone();
        let mut preds = self.encode(rules, Side::Truth)?;
        let truth = preds.remove(0);
        Ok(clusterscore::align(truth, preds, rules)?.with_notes(notes))
    }
}
