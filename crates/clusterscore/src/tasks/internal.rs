//! The indices of one labeling, with what each point and cluster contributes.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use crate::base::fixed::Fixed;
use crate::evidence::totals::Statistics;
use crate::geometry::groups::{Groups, Surroundings};
use crate::geometry::space::{Geometry, worse_ratio};
use crate::geometry::{Distance, Space};
use crate::labels::Column;
use crate::metrics::catalogue::Basis;
use crate::metrics::internal::Shape;
use crate::{Clustering, Family, Metric, Parameters, Result, Rules, Scores, Selection, ensure};

/// What [`Space::rate`] computes.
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
}

/// One point's silhouette.
#[derive(Clone, Copy, Debug)]
pub struct PointRating {
    /// Its row.
    pub row: u32,
    /// Its silhouette.
    pub silhouette: f64,
    /// A row of the nearest other cluster; `None` for a singleton, whose silhouette is 0 regardless.
    pub nearest: Option<u32>,
}

/// One cluster of two or more points.
#[derive(Clone, Debug)]
pub struct ClusterRating {
    /// Its label.
    pub label: String,
    /// Its points.
    pub size: u64,
    /// Their mean silhouette.
    pub silhouette: f64,
    /// Their least silhouette, the nine deciles, and their greatest.
    pub deciles: [f64; 11],
    /// Their mean Euclidean distance to the centroid; `None` for precomputed distances.
    pub radius: Option<f64>,
    /// The label of the cluster that is nearest to most of them.
    pub nearest: String,
}

/// The internal indices of one labeling.
#[derive(Clone, Debug)]
pub struct Rating {
    /// The points scored.
    pub items: u64,
    /// The clusters.
    pub clusters: u64,
    /// The clusters of one point.
    pub singletons: u64,
    /// The indices.
    pub scores: Scores,
    /// The points whose silhouette was computed, by row.
    pub points: Vec<PointRating>,
    /// Their clusters, by rising mean silhouette.
    pub worst: Vec<ClusterRating>,
    /// What a reader should know.
    pub notes: Vec<crate::Note>,
}

impl InternalOptions {
    fn resolve(&self, distance: Distance) -> Result<Vec<&'static Metric>> {
        let needs_coordinates =
            |metric: &Metric| matches!(metric.basis, Basis::Dispersion | Basis::Separation);
        if distance == Distance::Precomputed {
            let available = |metric: &Metric| metric.family == Family::Internal && !needs_coordinates(metric);
            return self.metrics.resolve(available, "cannot be computed from distances alone");
        }
        self.metrics.resolve(|metric| metric.family == Family::Internal, "needs the truth: use `eval`")
    }

    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self, distance: Distance) -> Result<()> {
        ensure!(self.sample.is_none_or(|sample| sample > 1), "a sample needs at least two points.");
        self.resolve(distance).map(drop)
    }

    fn positions(&self, points: usize) -> Vec<u32> {
        let Some(sample) = self.sample.filter(|&sample| sample < points) else {
            return (0..points as u32).collect();
        };
        let drawn = rand::seq::index::sample(&mut Pcg64Mcg::seed_from_u64(self.seed), points, sample);
        let mut positions: Vec<u32> = drawn.iter().map(|position| position as u32).collect();
        positions.sort_unstable();
        positions
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.map(Fixed::new).sum::<Fixed>().value() / count
}

impl Space<'_> {
    /// As [`rate`](Self::rate), after putting `clustering` in the order of the points, which may have `ids`.
    pub fn rate_by_id(
        &self,
        clustering: &mut Clustering,
        ids: Option<&std::sync::Arc<crate::LabelList>>,
        options: &InternalOptions,
    ) -> Result<Rating> {
        let leader = crate::dataset::Items {
            len: self.points.rows,
            ids: ids.cloned(),
            origin: self.points.origin.clone(),
        };
        let mut notes = Vec::new();
        clustering.follow(&leader, options.rules, &mut notes)?;
        let mut rating = self.rate(clustering, options)?;
        rating.notes.splice(0..0, notes);
        rating.notes.extend(
            self.points
                .column_equal_to(&clustering.labels)
                .map(|column| crate::Note::CoordinateEqualsLabels { coordinate: column }),
        );
        Ok(rating)
    }

    /// Scores one labeling, whose rows are those of the points.
    pub fn rate(&self, clustering: &Clustering, options: &InternalOptions) -> Result<Rating> {
        options.check(self.distance)?;
        let metrics = options.resolve(self.distance)?;
        let (rows, labelled) = (self.points.rows as u64, clustering.labels.len() as u64);
        if rows != labelled {
            return Err(self.points.origin.lengths_differ(rows, &clustering.items.origin, labelled));
        }
        let mut notes = Vec::new();
        let groups = Groups::new(clustering, options.rules, &mut notes)?;
        let geometry = self.geometry(&groups);
        let needs = |basis| metrics.iter().any(|metric| metric.basis == basis);

        let (mut points, mut worst) = (Vec::new(), Vec::new());
        let mut shape = Shape { clusters: groups.clusters() as f64, ..Shape::default() };
        if needs(Basis::Silhouette) {
            let positions = options.positions(groups.points());
            let plural = &positions
                [..positions.partition_point(|&position| (position as usize) < groups.plural_points())];
            let surroundings = geometry.surroundings(plural);
            worst = self.cluster_ratings(clustering, &groups, geometry.as_ref(), plural, &surroundings);
            points = point_ratings(&groups, &positions, &surroundings);
            shape.mean_silhouette = mean(points.iter().map(|point| point.silhouette));
        }
        if let Some(centres) =
            (needs(Basis::Dispersion) || needs(Basis::Separation)).then(|| geometry.centres()).flatten()
        {
            let spreads = centres.spreads().iter().enumerate();
            shape.within =
                spreads.map(|(cluster, spread)| spread.variance * groups.size(cluster) as f64).sum();
            shape.between = centres.between();
            if needs(Basis::Separation) {
                let ratios = centres.worst_ratios();
                let worst = ratios.iter().copied().fold(0.0, worse_ratio);
                shape.mean_worst_ratio =
                    if worst.is_finite() { ratios.iter().sum::<f64>() / shape.clusters } else { worst };
            }
        }
        if needs(Basis::Extremes) {
            [shape.narrowest_gap, shape.widest_cluster] = geometry.extremes();
        }

        let statistics = Statistics { items: groups.points() as f64, shape, ..Statistics::default() };
        let mut scores = Scores::new(&metrics, &statistics, &Parameters::default());
        if (1..groups.points()).contains(&points.len()) {
            let (drawn, all) = (points.len() as f64, groups.points() as f64);
            let variance =
                mean(points.iter().map(|point| (point.silhouette - shape.mean_silhouette).powi(2)));
            let error = (variance / (drawn - 1.0) * (1.0 - drawn / all)).sqrt();
            let sampled = scores.0.iter_mut().filter(|score| score.metric.basis == Basis::Silhouette);
            sampled.for_each(|score| score.standard_error = Some(error));
            notes.push(crate::Note::SampledPoints { sample: points.len(), points: groups.points() });
        }
        scores.note_undefined(&mut notes);
        let singletons = groups.clusters() - groups.plural;
        if 2 * singletons > groups.clusters() && (needs(Basis::Dispersion) || needs(Basis::Separation)) {
            notes.push(crate::Note::MostlySingletons);
        }
        let [items, clusters, singletons] =
            [groups.points(), groups.clusters(), singletons].map(|count| count as u64);
        Ok(Rating { items, clusters, singletons, scores, points, worst, notes })
    }

    fn cluster_ratings(
        &self,
        clustering: &Clustering,
        groups: &Groups,
        geometry: &dyn Geometry,
        positions: &[u32],
        mut surroundings: &[Surroundings],
    ) -> Vec<ClusterRating> {
        let label = |cluster: usize| clustering.labels.label(groups.members[cluster][0] as usize).to_string();
        let spreads = geometry.centres().map(|centres| centres.spreads());
        let mut ratings = Vec::new();
        for members in
            positions.chunk_by(|&a, &b| groups.cluster_at[a as usize] == groups.cluster_at[b as usize])
        {
            let cluster = groups.cluster_at[members[0] as usize] as usize;
            let seen = surroundings.split_off(..members.len()).unwrap_or_default();
            let mut values: Vec<f64> = seen.iter().map(Surroundings::silhouette).collect();
            values.sort_unstable_by(f64::total_cmp);
            let mut nearest: Vec<u32> = seen.iter().map(|seen| seen.nearest_cluster).collect();
            nearest.sort_unstable();
            let commonest = nearest.chunk_by(|a, b| a == b).rev().max_by_key(|run| run.len());
            ratings.push(ClusterRating {
                label: label(cluster),
                size: groups.size(cluster) as u64,
                silhouette: mean(values.iter().copied()),
                deciles: std::array::from_fn(|tenth| values[(tenth * (values.len() - 1) + 5) / 10]),
                radius: spreads.map(|spreads| spreads[cluster].radius / self.scale),
                nearest: commonest.map_or_else(String::new, |run| label(run[0] as usize)),
            });
        }
        ratings.sort_by(|a, b| a.silhouette.total_cmp(&b.silhouette));
        ratings
    }
}

/// The positions past the end of `surroundings` are singletons.
fn point_ratings(groups: &Groups, positions: &[u32], surroundings: &[Surroundings]) -> Vec<PointRating> {
    let rate = |(index, &position): (usize, &u32)| {
        let seen = surroundings.get(index);
        PointRating {
            row: groups.members.values[position as usize],
            silhouette: seen.map_or(0.0, Surroundings::silhouette),
            nearest: seen.map(|seen| groups.members[seen.nearest_cluster as usize][0]),
        }
    };
    let mut points: Vec<PointRating> = positions.iter().enumerate().map(rate).collect();
    points.sort_by_key(|point| point.row);
    points
}
