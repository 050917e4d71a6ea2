//! A clustering as Python describes it, taken in under the interpreter lock and encoded without it.

use std::path::PathBuf;
use std::sync::Arc;

use clusterscore::building::spelling::Spelling;
use clusterscore::{Aligned, Clustering, Column, LabelList, Noise, Repeats, Result, Rules, Side};
use clusterscore_io::{ReadOptions, read_clusterings};
use pyo3::prelude::*;

use crate::columns::column;
use crate::work::UNKNOWN;

/// `_inputs.Described`.
#[derive(FromPyObject)]
pub struct Described<'py> {
    name: String,
    path: Option<PathBuf>,
    labels: Bound<'py, PyAny>,
    ids: Option<Bound<'py, PyAny>>,
    ordered: bool,
}

pub enum Given {
    File(PathBuf),
    Columns { name: String, labels: Box<dyn Column>, ids: Option<Box<dyn Column>>, ordered: bool },
}

/// Whether text that spells -1 should become that label. Where -1 is an ordinary label, there is no need.
pub fn reads_noise(rules: Rules, side: Side) -> bool {
    rules.noise_of(side) != Noise::Cluster
}

impl Given {
    pub fn new(described: Described<'_>, reader: &Bound<'_, PyAny>) -> PyResult<Self> {
        let Described { name, path, labels, ids, ordered } = described;
        if let Some(path) = path {
            return Ok(Self::File(path));
        }
        let ids = ids.map(|ids| column(&ids, &format!("the ids of {name}"), reader)).transpose()?;
        Ok(Self::Columns { labels: column(&labels, &name, reader)?, name, ids, ordered })
    }

    pub fn size(&self) -> usize {
        if let Self::Columns { labels, .. } = self { labels.len() } else { UNKNOWN }
    }

    pub fn into_clustering(self, rules: Rules, side: Side) -> Result<Clustering> {
        let (name, labels, ids, ordered) = match self {
            Self::File(path) => {
                return Ok(read_clusterings(&path, side, &ReadOptions::default())?.0.remove(0));
            }
            Self::Columns { name, labels, ids, ordered } => (name, labels, ids, ordered),
        };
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

/// The truth, then the predictions.
pub struct Sides {
    given: Vec<Given>,
    /// Names for items that are paired by position.
    names: Option<Box<dyn Column>>,
    notes: Vec<String>,
}

impl<'py> FromPyObject<'_, 'py> for Sides {
    type Error = PyErr;

    /// From `_inputs.Sides`.
    fn extract(sides: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (described, names, notes, reader): (Vec<Described<'py>>, Option<Bound<'py, PyAny>>, _, _) =
            sides.extract()?;
        Ok(Self {
            given: described.into_iter().map(|side| Given::new(side, &reader)).collect::<PyResult<_>>()?,
            names: names.map(|names| column(&names, "the index", &reader)).transpose()?,
            notes,
        })
    }
}

impl Sides {
    pub fn size(&self) -> usize {
        self.given.iter().map(Given::size).fold(0, usize::saturating_add)
    }

    /// With `truth_first` false, every side is a prediction.
    pub fn into_clusterings(
        self,
        rules: Rules,
        truth_first: bool,
    ) -> Result<(Vec<Clustering>, Vec<clusterscore::Note>)> {
        let names: Option<Arc<LabelList>> = self.names.map(|names| names.to_list().into());
        let mut all = Vec::new();
        for given in self.given {
            let side = if truth_first && all.is_empty() { Side::Truth } else { Side::Pred };
            let mut clustering = given.into_clustering(rules, side)?;
            let fitting = names.clone().filter(|names| names.len() == clustering.len());
            clustering.items.ids = clustering.items.ids.or(fitting);
            all.push(clustering);
        }
        Ok((all, self.notes.into_iter().map(Into::into).collect()))
    }

    pub fn align(self, rules: Rules) -> Result<Aligned> {
        let (mut preds, notes) = self.into_clusterings(rules, true)?;
        Ok(clusterscore::align(preds.remove(0), preds, rules)?.with_notes(notes))
    }
}
