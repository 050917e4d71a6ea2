//! The indices of a labeling of some points, with what each point and cluster contributes.

mod parts;
mod rating;

use parts::{cluster_ratings, point_ratings};
use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
pub use rating::{ClusterRating, InternalOptions, PointRating, Rating};

use super::error::TaskError;
use crate::base::error::Result;
use crate::base::fixed::Fixed;
use crate::base::note::Note;
use crate::base::side::Side;
use crate::dataset::{Clustering, Noise, Rules, SideRule, note_coverage};
use crate::evidence::{PointCounts, PointEvidence, Silhouettes};
use crate::geometry::{Distance, Groups, Points, Space};
use crate::labels::NOISE;
use crate::metrics::{Metric, Needs, Parameters, Scores};

/// Scores several labelings of the same points. Among several, one with too few clusters has undefined indices.
pub fn rate_all(
    points: &Points<'_>,
    distance: Distance,
    labelings: &[Clustering],
    options: &InternalOptions,
) -> Result<Vec<Rating>> {
    options.check(distance)?;
    Space::new(points, distance)?.rate_each(labelings, options)
}

/// A labeling in the order of the points, whose noise is all -1.
struct Prepared {
    labeling: Clustering,
    noise: usize,
    notes: Vec<Note>,
}

impl Space<'_> {
    /// Scores one labeling. It is joined to the points by id where both have ids, and otherwise by position.
    pub fn rate(&self, clustering: &Clustering, options: &InternalOptions) -> Result<Rating> {
        Ok(self.rate_each(std::slice::from_ref(clustering), options)?.remove(0))
    }

    fn rate_each(&self, clusterings: &[Clustering], options: &InternalOptions) -> Result<Vec<Rating>> {
        let all: Vec<Prepared> = clusterings
            .iter()
            .map(|clustering| self.prepare(clustering, options.rules))
            .collect::<Result<_>>()?;
        let scores_noise =
            options.rules.noise != Noise::Drop && all.iter().any(|prepared| prepared.noise > 0);
        let metrics = options.metrics_under(self.distance(), scores_noise)?;
        let is_alone = all.len() == 1;
        all.into_iter().map(|prepared| self.rate_prepared(prepared, &metrics, options, is_alone)).collect()
    }

    fn prepare(&self, clustering: &Clustering, rules: Rules) -> Result<Prepared> {
        let mut notes = Vec::new();
        let mut labeling = clustering.clone();
        labeling.mark_noise(rules, Side::Pred, &mut notes)?;
        labeling.follow(&self.points.items, rules.missing, &mut notes)?;
        let noise = SideRule::of_labels(rules, Side::Pred, &labeling.labels).noise_items() as usize;
        Ok(Prepared { labeling, noise, notes })
    }

    fn rate_prepared(
        &self,
        Prepared { labeling, noise, mut notes }: Prepared,
        metrics: &[&'static Metric],
        options: &InternalOptions,
        is_alone: bool,
    ) -> Result<Rating> {
        let rule = options.rules.noise;
        let unassigned = if rule == Noise::Unassigned { noise } else { 0 };
        let mut rating = Rating::unscored(labeling, metrics, noise, unassigned);
        let is_all_noise = noise > 0 && noise == rating.labeling.len() && rule != Noise::Singletons;
        if is_all_noise && is_alone {
            return Err(TaskError::AllNoise { name: rating.name().into() }.into());
        } else if is_all_noise {
            notes.push(Note::TooFewClusters);
            return Ok(Rating { notes, ..rating });
        }

        let groups = groups_of(&rating.labeling, options.rules, unassigned, &mut notes)?;
        let noise_singletons = if rule == Noise::Singletons { noise } else { 0 };
        rating.items += groups.points() as u64;
        rating.clusters = groups.clusters() as u64;
        rating.real_clusters = (groups.clusters() - noise_singletons) as u64;
        rating.singletons = (groups.clusters() - groups.non_singletons) as u64;
        let mut defined = metrics.to_vec();
        if metrics.iter().any(|metric| metric.compares_clusters)
            && let Err(refusal) = groups.check_comparable(rating.name())
        {
            if is_alone {
                return Err(refusal);
            }
            defined.retain(|metric| !metric.compares_clusters);
            notes.push(Note::TooFewClusters);
        }

        let points = PointCounts {
            measured: groups.points(),
            scored: groups.points() + unassigned,
            clustered: groups.points() - noise_singletons,
        };
        let geometry = self.geometry(&groups);
        let positions = drawn_positions(groups.points(), options);
        let evidence = PointEvidence::new(geometry.as_ref(), positions, self.scale(), points);
        let scores = score(&defined, &evidence, &mut notes);
        for place in rating.scores.iter_mut() {
            *place = *scores.score(place.metric.id).unwrap_or(place);
        }
        if let Some(silhouettes) = evidence.measured_silhouettes() {
            let is_whole = silhouettes.positions.len() == groups.points();
            let noise_rows = rows_of_noise(&rating.labeling).take(if is_whole { unassigned } else { 0 });
            rating.points = point_ratings(&groups, silhouettes, noise_rows);
            rating.worst = cluster_ratings(&rating.labeling, &evidence, silhouettes);
        }
        if let Some(coordinate) = self.points.column_equal_to(&rating.labeling.labels) {
            notes.push(Note::CoordinateEqualsLabels { coordinate });
        }
        Ok(Rating { notes, ..rating })
    }
}

/// The points that are measured. The `unassigned` noise is not among them.
fn groups_of(
    labeling: &Clustering,
    rules: Rules,
    unassigned: usize,
    notes: &mut Vec<Note>,
) -> Result<Groups> {
    if unassigned == 0 {
        return Groups::new(labeling, rules, notes);
    }
    let groups = Groups::new(labeling, Rules { noise: Noise::Drop, ..rules }, notes)?;
    notes.retain(|note| !matches!(note, Note::Noise { .. } | Note::Coverage { .. }));
    notes.push(Note::Unassigned { points: unassigned });
    note_coverage((groups.points() + unassigned) as u64, labeling.len() as u64, notes)?;
    Ok(groups)
}

fn score(metrics: &[&'static Metric], evidence: &PointEvidence<'_>, notes: &mut Vec<Note>) -> Scores {
    let groups = evidence.groups;
    let mut scores = Scores::new(metrics, evidence, &Parameters::default());
    let silhouettes = evidence.measured_silhouettes();
    if let Some(sample) = silhouettes.filter(|silhouettes| silhouettes.positions.len() < groups.points()) {
        let error = standard_error(sample, groups.points());
        for score in scores.iter_mut() {
            score.standard_error = score.metric.standard_error(sample, error);
        }
        notes.push(Note::SampledPoints { sample: sample.positions.len(), points: groups.points() });
    }
    scores.note_undefined(notes);
    let compares_centroids =
        metrics.iter().any(|metric| metric.compares_clusters && metric.needs() == Needs::Coordinates);
    if compares_centroids && 2 * groups.non_singletons < groups.clusters() {
        notes.push(Note::MostlySingletons);
    }
    scores
}

fn rows_of_noise(labeling: &Clustering) -> impl Iterator<Item = u32> {
    (0..).zip(&labeling.labels.codes).filter(|&(_, &code)| code == NOISE).map(|(row, _)| row)
}

/// The positions whose silhouettes count, in order.
fn drawn_positions(points: usize, options: &InternalOptions) -> Vec<u32> {
    let Some(sample) = options.sample.filter(|&sample| sample < points) else {
        return (0..points as u32).collect();
    };
    let drawn = rand::seq::index::sample(&mut Pcg64Mcg::seed_from_u64(options.seed), points, sample);
    let mut positions: Vec<u32> = drawn.iter().map(|position| position as u32).collect();
    positions.sort_unstable();
    positions
}

/// Of the mean of a sample that was drawn from `points` without replacement.
fn standard_error(sample: &Silhouettes, points: usize) -> f64 {
    let drawn = sample.positions.len() as f64;
    let mean = sample.mean;
    let variance = Fixed::mean(sample.values().map(|value| (value - mean).powi(2)));
    (variance / (drawn - 1.0) * (1.0 - drawn / points as f64)).sqrt()
}
