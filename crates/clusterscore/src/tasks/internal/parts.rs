//! What each point and each cluster contributes to the silhouette.

use super::rating::{ClusterRating, PointRating};
use crate::base::fixed::Fixed;
use crate::dataset::Clustering;
use crate::evidence::{PointEvidence, Silhouettes};
use crate::geometry::{Groups, SilhouetteTerms};
use crate::labels::{Column, OwnedLabel};

pub(super) fn point_ratings(
    groups: &Groups,
    silhouettes: &Silhouettes,
    noise_rows: impl Iterator<Item = u32>,
) -> Vec<PointRating> {
    let mut points: Vec<_> =
        noise_rows.map(|row| PointRating { row, silhouette: 0.0, nearest: None }).collect();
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

pub(super) fn cluster_ratings(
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
