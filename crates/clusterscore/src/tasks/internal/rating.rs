//! The options and the result of scoring without truth.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::base::choice::MoreOptions;
use crate::base::error::Result;
use crate::base::fixed::ratio_or;
use crate::base::note::Note;
use crate::base::serial;
use crate::dataset::{Clustering, Rules};
use crate::geometry::Distance;
use crate::labels::OwnedLabel;
use crate::metrics::{Metric, Scope, Scores, Selection};
use crate::tasks::error::TaskError;

/// What [`Space::rate`](crate::internal::Space::rate) computes.
#[derive(Clone, Debug, Default)]
pub struct InternalOptions {
    /// Which indices.
    pub metrics: Selection,
    /// What becomes of -1 and of missing labels.
    pub rules: Rules,
    /// Estimates the silhouette from this many points, each scored against all the data.
    pub sample: Option<usize>,
    /// The seed of that sample.
    pub seed: u64,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl InternalOptions {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self, distance: Distance) -> Result<()> {
        self.metrics_under(distance, false).map(drop)
    }

    pub(super) fn metrics_under(
        &self,
        distance: Distance,
        scores_noise: bool,
    ) -> Result<Vec<&'static Metric>> {
        if self.sample.is_some_and(|sample| sample < 2) {
            return Err(TaskError::SampleTooSmall.into());
        }
        let scope =
            if distance == Distance::Precomputed { Scope::PrecomputedDistances } else { Scope::Points };
        let joins = |metric: &Metric| metric.default_with_noise && scores_noise;
        match self.metrics {
            Selection::Default => {
                Ok(Metric::all_where(|metric| scope.offers(metric) && (metric.default || joins(metric))))
            }
            Selection::AroundDefault { .. } => {
                self.metrics.clone().including(&Metric::all_where(joins)).resolve(scope)
            }
            _ => self.metrics.resolve(scope),
        }
    }
}

/// One point's silhouette.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PointRating {
    /// Its row.
    pub row: u32,
    /// Its silhouette.
    pub silhouette: f64,
    /// A row of the nearest other cluster; `None` for a singleton or noise, whose silhouette is 0 regardless.
    pub nearest: Option<u32>,
}

/// One cluster of two or more points.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClusterRating {
    /// Its label.
    #[serde(rename = "cluster")]
    pub label: OwnedLabel,
    /// Its points.
    pub size: u64,
    /// Their mean silhouette.
    pub silhouette: f64,
    /// Their least silhouette, the nine deciles, and their greatest.
    #[serde(skip)]
    pub deciles: [f64; 11],
    /// Their mean Euclidean distance to the centroid; `None` for precomputed distances.
    #[serde(serialize_with = "serial::real")]
    pub radius: Option<f64>,
    /// The label of the cluster that is nearest to most of them.
    pub nearest: OwnedLabel,
}

/// The internal indices of one labeling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rating {
    /// The labeling, in the order of the points.
    pub labeling: Clustering,
    /// The points scored.
    pub items: u64,
    /// The clusters, with one for each point of noise if the rules make those singletons.
    pub clusters: u64,
    /// The clusters, without the noise.
    pub real_clusters: u64,
    /// The points that are in no cluster, whether they are scored or left out.
    pub noise: u64,
    /// The clusters of one point.
    pub singletons: u64,
    /// The indices.
    pub scores: Scores,
    /// The points whose silhouette was computed, by row.
    pub points: Vec<PointRating>,
    /// Their clusters, by rising mean silhouette.
    pub worst: Vec<ClusterRating>,
    /// What a reader should know.
    pub notes: Vec<Note>,
}

impl Rating {
    /// The rating of a labeling that has only `noise`, of which the `unassigned` points are scored.
    pub(super) fn unscored(
        labeling: Clustering,
        metrics: &[&'static Metric],
        noise: usize,
        unassigned: usize,
    ) -> Self {
        Self {
            labeling,
            items: unassigned as u64,
            clusters: 0,
            real_clusters: 0,
            noise: noise as u64,
            singletons: 0,
            scores: Scores::undefined(metrics),
            points: Vec::new(),
            worst: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The labeling's name.
    pub fn name(&self) -> &str {
        self.labeling.name()
    }

    /// The share of the clusters that hold one point.
    pub fn singleton_share(&self) -> f64 {
        ratio_or(self.singletons as f64, self.clusters as f64, 0.0)
    }

    /// The clusters of one point, without the noise.
    pub fn real_singletons(&self) -> u64 {
        self.singletons - (self.clusters - self.real_clusters)
    }

    /// The share of all the points that are noise.
    pub fn noise_share(&self) -> f64 {
        self.noise as f64 / self.labeling.len() as f64
    }

    /// Serialises as the rating does, with only the `top` worst clusters.
    pub fn with_top(&self, top: usize) -> impl Serialize {
        Shortened { rating: self, top }
    }
}

struct Shortened<'a> {
    rating: &'a Rating,
    top: usize,
}

impl Serialize for Shortened<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let rating = self.rating;
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("name", rating.name())?;
        map.serialize_entry("items", &rating.items)?;
        map.serialize_entry("clusters", &rating.clusters)?;
        map.serialize_entry("singletons", &rating.singletons)?;
        map.serialize_entry("singleton_share", &rating.singleton_share())?;
        map.serialize_entry("real_clusters", &rating.real_clusters)?;
        map.serialize_entry("noise", &rating.noise)?;
        map.serialize_entry("noise_share", &rating.noise_share())?;
        map.serialize_entry("metrics", &rating.scores)?;
        map.serialize_entry("standard_errors", &rating.scores.standard_errors())?;
        map.serialize_entry("per_cluster", &rating.worst[..self.top.min(rating.worst.len())])?;
        map.serialize_entry("notes", &rating.notes)?;
        map.end()
    }
}

impl Serialize for Rating {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.with_top(usize::MAX).serialize(out)
    }
}
