//! CSV files with a row for each item.

use std::io::{self, Write};

use clusterscore::analysis::ItemScores;
use clusterscore::internal::Rating;
use clusterscore::{Clustering, Column, Label};

use crate::formats::{csv, push_exact};

fn push_label(label: Label<'_>, end: u8, out: &mut Vec<u8>) {
    match label {
        Label::Int(value) => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
        other => csv::push_text(&other.to_string(), out),
    }
    out.push(end);
}

fn id(clustering: &Clustering, row: usize) -> Label<'_> {
    clustering.items.id(row)
}

/// Writes each item's labels, wrong pairs, and BCubed precision and recall.
pub fn write_item_scores(scores: &ItemScores<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "item,class,cluster,false_pairs,missed_pairs,bcubed_precision,bcubed_recall")?;
    csv::stream(scores.items(), out, |item, bytes| {
        let Some(score) = scores.get(item) else { return };
        [score.id, score.class, score.cluster, score.false_pairs.into(), score.missed_pairs.into()]
            .into_iter()
            .for_each(|label| push_label(label, b',', bytes));
        for (value, end) in [(score.precision, b','), (score.recall, b'\n')] {
            push_exact(value, bytes);
            bytes.push(end);
        }
    })
}

/// Writes each point's silhouette and nearest other cluster, under each labeling.
pub fn write_point_ratings(runs: &[Rating], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}item,cluster,silhouette,nearest", if runs.len() > 1 { "name," } else { "" })?;
    runs.iter().try_for_each(|rating| {
        let (name, clustering) = (rating.name(), &rating.labeling);
        csv::stream(rating.points.len(), out, |index, bytes| {
            let (point, label) = (rating.points[index], |row: u32| clustering.labels.label(row as usize));
            let lead = (runs.len() > 1).then_some(Label::Text(name.as_bytes()));
            lead.into_iter()
                .chain([id(clustering, point.row as usize), label(point.row)])
                .for_each(|label| push_label(label, b',', bytes));
            push_exact(point.silhouette, bytes);
            bytes.push(b',');
            push_label(point.nearest.map_or(Label::Missing, label), b'\n', bytes);
        })
    })
}

/// Writes a cluster for each row of `truth`: one a line, or as `id,label` if the truth has ids.
pub fn write_labels(
    truth: &clusterscore::building::Items,
    clusters: &[u32],
    out: &mut dyn Write,
) -> io::Result<()> {
    if truth.ids.is_some() {
        writeln!(out, "id,label")?;
    }
    csv::stream(clusters.len(), out, |row, bytes| {
        truth.ids.iter().for_each(|ids| push_label(ids.label(row), b',', bytes));
        push_label(Label::Int(clusters[row].into()), b'\n', bytes);
    })
}
