//! The result of scoring against the truth.

use std::ops::Deref;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::options::Resample;
use crate::base::note::Note;
use crate::base::side::Sides;
use crate::metrics::Scores;

/// The scores of one clustering against the truth. It derefs to its [`Scores`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The items scored.
    pub items: u64,
    /// The classes in the truth.
    pub truth_clusters: u64,
    /// The clusters in the prediction, with one for each item of noise that is scored.
    pub pred_clusters: u64,
    /// The classes of one item.
    pub truth_singletons: u64,
    /// The clusters of one item.
    pub pred_singletons: u64,
    /// The clusters, without the noise.
    pub real_clusters: u64,
    /// The items that the prediction puts in no cluster, whether they are scored or left out.
    pub noise: u64,
    /// The metrics' values.
    pub scores: Scores,
    /// Their values on the items that are in a cluster; `None` where those are all the items scored.
    pub clustered: Option<Scores>,
    /// The level of the intervals, such as 0.95.
    pub confidence: Option<f64>,
    /// What was resampled for them.
    pub resampled: Option<Resample>,
    /// What a reader should know about the input and the values.
    pub notes: Vec<Note>,
}

impl Evaluation {
    pub(super) fn new(
        items: u64,
        groups: Sides<u64>,
        singletons: Sides<u64>,
        scores: Scores,
        mut notes: Vec<Note>,
    ) -> Self {
        scores.note_undefined(&mut notes);
        Self {
            items,
            truth_clusters: groups.truth,
            pred_clusters: groups.pred,
            truth_singletons: singletons.truth,
            pred_singletons: singletons.pred,
            real_clusters: groups.pred,
            noise: 0,
            scores,
            clustered: None,
            confidence: None,
            resampled: None,
            notes,
        }
    }

    /// Records that some of the scored items are noise, and the scores of the others.
    pub(super) fn set_scored_noise(&mut self, noise: u64, clustered: Scores) {
        self.noise = noise;
        self.real_clusters = self.pred_clusters - noise;
        self.clustered = Some(clustered);
    }

    /// The items of noise that are scored, each as a cluster of its own.
    pub fn scored_noise(&self) -> u64 {
        self.pred_clusters - self.real_clusters
    }

    /// The clusters of one item, without the noise.
    pub fn real_singletons(&self) -> u64 {
        self.pred_singletons - self.scored_noise()
    }
}

impl Deref for Evaluation {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        &self.scores
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("items", &self.items)?;
        map.serialize_entry("truth_clusters", &self.truth_clusters)?;
        map.serialize_entry("pred_clusters", &self.pred_clusters)?;
        map.serialize_entry("truth_singletons", &self.truth_singletons)?;
        map.serialize_entry("pred_singletons", &self.pred_singletons)?;
        map.serialize_entry("real_clusters", &self.real_clusters)?;
        map.serialize_entry("noise", &self.noise)?;
        if let Some(score) = self.iter().find(|score| score.metric.beta != 1.0) {
            map.serialize_entry("beta", &score.metric.beta)?;
        }
        map.serialize_entry("metrics", &self.scores)?;
        map.serialize_entry("clustered", self.clustered.as_ref().unwrap_or(&self.scores))?;
        map.serialize_entry("intervals", &self.scores.intervals())?;
        map.serialize_entry("resampled", &self.resampled)?;
        map.serialize_entry("standard_errors", &self.scores.standard_errors())?;
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}

/// A named clustering's scores. It derefs to its [`Evaluation`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// The clustering's name.
    pub name: String,
    /// Its scores.
    #[serde(flatten)]
    pub evaluation: Evaluation,
}

impl Run {
    /// Gives an evaluation a name.
    pub fn new(name: impl Into<String>, evaluation: Evaluation) -> Self {
        Self { name: name.into(), evaluation }
    }
}

impl Deref for Run {
    type Target = Evaluation;

    fn deref(&self) -> &Evaluation {
        &self.evaluation
    }
}
