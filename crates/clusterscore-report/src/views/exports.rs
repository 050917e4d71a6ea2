//! CSV files with a row for each item.

use std::io::{self, Write};

use clusterscore::Column;
use clusterscore::analysis::ItemScores;
use clusterscore::internal::Rating;

use crate::formats::{csv, rows};

/// Writes each item's labels, wrong pairs, and BCubed precision and recall.
pub fn write_item_scores(scores: &ItemScores<'_>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "item,class,cluster,false_pairs,missed_pairs,bcubed_precision,bcubed_recall")?;
    rows::write_in_parallel(scores.items(), out, |item, line| {
        let Some(score) = scores.get(item) else { return };
        for label in [score.id, score.class, score.cluster] {
            csv::push_label(label, line);
            line.push(b',');
        }
        for pairs in [score.false_pairs, score.missed_pairs] {
            csv::push_integer(pairs, line);
            line.push(b',');
        }
        csv::push_exact(score.precision, line);
        line.push(b',');
        csv::push_exact(score.recall, line);
        line.push(b'\n');
    })
}

/// Writes each point's silhouette and nearest other cluster, under each labeling.
pub fn write_point_ratings(runs: &[Rating], out: &mut dyn Write) -> io::Result<()> {
    let names_runs = runs.len() > 1;
    if names_runs {
        write!(out, "name,")?;
    }
    writeln!(out, "item,cluster,silhouette,nearest")?;
    for rating in runs {
        let labeling = &rating.labeling;
        rows::write_in_parallel(rating.points.len(), out, |index, line| {
            let point = rating.points[index];
            let row = point.row as usize;
            if names_runs {
                csv::push_text(rating.name(), line);
                line.push(b',');
            }
            for label in [labeling.items.id(row), labeling.labels.label(row)] {
                csv::push_label(label, line);
                line.push(b',');
            }
            csv::push_exact(point.silhouette, line);
            line.push(b',');
            if let Some(nearest) = point.nearest {
                csv::push_label(labeling.labels.label(nearest as usize), line);
            }
            line.push(b'\n');
        })?;
    }
    Ok(())
}
