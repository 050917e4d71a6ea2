//! The indices of a labeling of some points, with what each point and cluster contributes.

mod rating;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;
pub use rating::{ClusterRating, InternalOptions, PointRating, Rating};

use crate::base::error::Result;
use crate::base::fixed::Fixed;
use crate::base::note::Note;
use crate::base::side::Side;
use crate::dataset::Clustering;
use crate::evidence::{PointEvidence, Silhouettes};
use crate::geometry::{Distance, Groups, Points, SilhouetteTerms, Space};
use crate::labels::{Column, OwnedLabel};
use crate::metrics::{Needs, Parameters, Scores};

/// Scores several labelings of the same points.
pub fn rate_all(
    points: &Points<'_>,
    distance: Distance,
    labelings: &[Clustering],
    options: &InternalOptions,
) -> Result<Vec<Rating>> {
    options.check(distance)?;
    let space = Space::new(points, distance)?;
    labelings.iter().map(|labeling| space.rate(labeling, options)).collect()
}

impl Space<'_> {
    /// Scores one labeling. It is joined to the points by id where both have ids, and otherwise by position.
    pub fn rate(&self, clustering: &Clustering, options: &InternalOptions) -> Result<Rating> {
        let metrics = options.metrics_under(self.distance())?;
        let mut notes = Vec::new();
        let mut labeling = clustering.clone();
        labeling.mark_noise(options.rules, Side::Pred, &mut notes)?;
        labeling.follow(&self.points.items, options.rules.missing, &mut notes)?;
        let groups = Groups::new(&labeling, options.rules, &mut notes)?;
        if metrics.iter().any(|metric| metric.compares_clusters) {
            groups.check_comparable(labeling.name())?;
        }
        let geometry = self.geometry(&groups);
        let positions = drawn_positions(groups.points(), options);
        let evidence = PointEvidence::new(geometry.as_ref(), positions, self.scale());
        let mut scores = Scores::new(&metrics, &evidence, &Parameters::default());

        let silhouettes = evidence.measured_silhouettes();
        if let Some(sample) = silhouettes.filter(|silhouettes| silhouettes.positions.len() < groups.points())
        {
            let error = standard_error(sample, groups.points());
            for score in scores.iter_mut().filter(|score| score.metric.follows_sample()) {
                score.standard_error = Some(error);
            }
            notes.push(Note::SampledPoints { sample: sample.positions.len(), points: groups.points() });
        }
        scores.note_undefined(&mut notes);
        let singletons = groups.clusters() - groups.non_singletons;
        let compares_centroids =
            metrics.iter().any(|metric| metric.compares_clusters && metric.needs() == Needs::Coordinates);
        if compares_centroids && 2 * singletons > groups.clusters() {
            notes.push(Note::MostlySingletons);
        }
        if let Some(coordinate) = self.points.column_equal_to(&labeling.labels) {
            notes.push(Note::CoordinateEqualsLabels { coordinate });
        }

        Ok(Rating {
            items: groups.points() as u64,
            clusters: groups.clusters() as u64,
            singletons: singletons as u64,
            scores,
            points: silhouettes.map(|silhouettes| point_ratings(&groups, silhouettes)).unwrap_or_default(),
            worst: silhouettes
                .map(|silhouettes| cluster_ratings(&labeling, &evidence, silhouettes))
                .unwrap_or_default(),
            labeling,
            notes,
        })
    }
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
    let mean = sample.mean();
    let variance = Fixed::mean(sample.values().map(|value| (value - mean).powi(2)));
    (variance / (drawn - 1.0) * (1.0 - drawn / points as f64)).sqrt()
}

fn point_ratings(groups: &Groups, silhouettes: &Silhouettes) -> Vec<PointRating> {
    let mut points = Vec::with_capacity(silhouettes.positions.len());
    for (index, (&position, silhouette)) in silhouettes.positions.iter().zip(silhouettes.values()).enumerate()
    {
        let nearest_cluster = silhouettes.terms.get(index).map(|terms| terms.nearest_cluster as usize);
        points.push(PointRating {
            row: groups.row_at(position as usize) as u32,
            silhouette,
            nearest: nearest_cluster.map(|cluster| groups.members[cluster][0]),
        });
    }
    points.sort_by_key(|point| point.row);
    points
}

fn cluster_ratings(
    labeling: &Clustering,
    evidence: &PointEvidence<'_>,
    silhouettes: &Silhouettes,
) -> Vec<ClusterRating> {
    let groups = evidence.groups;
    let moments = evidence.moments();
    let cluster_at = |position: u32| groups.cluster_of(position as usize);
    let label = |cluster: usize| OwnedLabel::from(labeling.labels.label(groups.members[cluster][0] as usize));
    let measured = &silhouettes.positions[..silhouettes.terms.len()];

    let mut ratings = Vec::new();
    let mut start = 0;
    for members in measured.chunk_by(|&a, &b| cluster_at(a) == cluster_at(b)) {
        let cluster = cluster_at(members[0]);
        let terms = &silhouettes.terms[start..start + members.len()];
        start += members.len();
        let mut values: Vec<f64> = terms.iter().map(SilhouetteTerms::silhouette).collect();
        values.sort_unstable_by(f64::total_cmp);
        ratings.push(ClusterRating {
            label: label(cluster),
            size: groups.size(cluster) as u64,
            silhouette: Fixed::mean(values.iter().copied()),
            deciles: std::array::from_fn(|tenth| values[(tenth * (values.len() - 1) + 5) / 10]),
            radius: moments.as_ref().map(|moments| moments.unscaled(moments.radius(cluster))),
            nearest: label(commonest_nearest(terms)),
        });
    }
    ratings.sort_by(|a, b| a.silhouette.total_cmp(&b.silhouette));
    ratings
}

/// The cluster that is nearest to most of these points; of several, the one that comes first.
fn commonest_nearest(terms: &[SilhouetteTerms]) -> usize {
    let mut nearest: Vec<u32> = terms.iter().map(|terms| terms.nearest_cluster).collect();
    nearest.sort_unstable();
    let commonest = nearest.chunk_by(|a, b| a == b).rev().max_by_key(|alike| alike.len());
    commonest.map_or(0, |alike| alike[0] as usize)
}
