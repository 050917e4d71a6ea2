//! Scoring a similarity graph at every threshold.

mod forest;
mod graph;
mod landmarks;
mod merging;
mod options;
mod result;
mod sampled;

use std::cmp::Reverse;

pub use graph::{Graph, GraphSource};
use landmarks::OperatingSearch;
pub use landmarks::{Best, Cliff, OperatingPoint, Reached};
use merging::{Merge, Merging};
pub use options::SweepOptions;
pub use result::{Bridge, BridgeEnd, Curve, Sweep, components_at};

use sampled::SampledSums;

use super::error::TaskError;
use crate::base::error::Result;
use crate::base::job;
use crate::base::note::Note;
use crate::base::side::Side;
use crate::dataset::{Clustering, Missing, Partition, Rules, Sampling, SideRule, UNSCORED};
use crate::evidence::TableStats;
use crate::geometry::{Edge, Edges, Scoring, Space};
use crate::labels::{Column, Label, LabelList};
use crate::metrics::{Metric, Parameters, Scope, Scores};
use crate::table::Contingency;

/// As [`sweep`], for a graph that is read or built once the truth has one row for each item.
///
/// `load` is given that truth, whose rows or ids the edges name. `scoring` overrules what the graph tells.
pub fn sweep_graph<'a>(
    truth: Clustering,
    load: impl FnOnce(&Clustering) -> Result<GraphSource<'a>>,
    scoring: Option<Scoring>,
    options: &SweepOptions,
) -> Result<Sweep> {
    options.check()?;
    let missing = options.rules.missing_of(Side::Truth);
    let mut truth = truth.one_row_an_item(missing)?;
    let mut notes = Vec::new();
    let graph = match load(&truth)? {
        GraphSource::Edges(graph) => graph,
        GraphSource::Neighbours { points, distance, k } => {
            truth.follow(&points.items, missing, &mut notes)?;
            let neighbours = Space::new(&points, distance)?.neighbours(k)?;
            Graph {
                name: points.items.name().into(),
                edges: Box::new(neighbours.edges),
                scoring: Some(neighbours.scoring),
                added_ids: LabelList::default(),
            }
        }
    };
    truth.add_unlabelled(&graph.added_ids);
    let Some(used) = scoring.or(graph.scoring) else {
        return Err(TaskError::UnknownScoring { graph: graph.name }.into());
    };
    if let Some(apparent) = graph.scoring.filter(|&apparent| apparent != used) {
        notes.push(Note::ScoresOverruled { asked: used.to_string(), apparent: apparent.to_string() });
    }
    let mut result = sweep(&truth, graph.edges.as_ref(), used, options)?;
    result.notes.extend(notes);
    Ok(result)
}

/// Scores the components of `edges` against `truth` at every threshold. Edges name items by row.
pub fn sweep(
    truth: &Clustering,
    edges: &dyn Edges,
    scoring: Scoring,
    options: &SweepOptions,
) -> Result<Sweep> {
    let mut notes = Vec::new();
    let mut scope = options.scope_of_labels();
    if truth.pairs.is_some() {
        if options.rules.sampled_truth.is_some() {
            truth.require_every_item()?;
        }
        scope = Scope::SweepOfPairs;
        notes.push(Note::OnlyPairs);
    }
    let metrics = options.checked_metrics(scope)?;
    let mut marked = truth.clone();
    marked.mark_noise(options.rules, Side::Truth, &mut notes)?;
    let (classes, sampled) = classes_of(&marked, options.rules, &mut notes)?;
    let items = sampled.as_ref().map_or(classes.scored as u64, |sampled| sampled.cluster_count);

    let mutual_edges;
    let mut edges = edges;
    if options.mutual {
        mutual_edges = graph::mutual(edges, truth.len(), scoring)?;
        edges = &mutual_edges;
    }
    let forest = forest::spanning_forest(edges, truth.len(), scoring)?;
    if forest.is_empty() {
        return Err(TaskError::NoEdges { mutual: options.mutual }.into());
    }
    let ceiling = if options.is_tree {
        Scores::default()
    } else {
        ceiling(edges, &classes, sampled.clone(), &metrics, &options.parameters)?
    };
    let bridges = if options.is_tree { 0 } else { options.bridges };

    let Replay { thresholds, clusters, curves, operating_points, mut wrong_merges } =
        replay(&forest, Merging::new(&classes, sampled), &metrics, scope, options);
    wrong_merges.sort_by_key(|merge| Reverse(merge.false_pairs));
    Ok(Sweep {
        items,
        scoring,
        bests: curves
            .iter()
            .filter_map(|curve| Best::find(curve.metric, &curve.values, &thresholds, &clusters))
            .collect(),
        operating_points,
        ceiling,
        bridges: wrong_merges.iter().take(bridges).map(|merge| bridge(merge, truth)).collect(),
        thresholds,
        clusters,
        curves,
        notes,
        forest,
        nodes: truth.items.clone(),
    })
}

/// Each item's class. With a sampled truth, the items that have none are not scored, and the sums count them.
fn classes_of(
    truth: &Clustering,
    rules: Rules,
    notes: &mut Vec<Note>,
) -> Result<(Partition, Option<SampledSums>)> {
    let rule = SideRule::of_labels(rules, Side::Truth, &truth.labels);
    if let Some(refusal) = rule.refusal(&truth.items.origin, || truth.labels.missing_rows()) {
        return Err(refusal.into());
    }
    rule.check_sample()?;
    let Some(sampling) = rules.sampled_truth else {
        return Ok((Partition::new(truth, rules, Side::Truth, notes)?, None));
    };
    let classes = Partition::new(truth, Rules { missing: Missing::Drop, ..rules }, Side::Truth, notes)?;
    let sampled = SampledSums::new(truth, &classes, rules)?;
    notes.retain(|note| !matches!(note, Note::MissingLabels { .. } | Note::Coverage { .. }));
    notes.push(Note::SampledTruth {
        classes: sampled.classes(),
        by_size: sampling == Sampling::BySize,
        labelled: classes.scored as u64,
        items: sampled.cluster_count,
        population: rules.population,
    });
    Ok((classes, Some(sampled)))
}

/// What happens as the threshold loosens.
struct Replay {
    thresholds: Vec<f64>,
    clusters: Vec<u64>,
    curves: Vec<Curve>,
    operating_points: Vec<OperatingPoint>,
    wrong_merges: Vec<Merge>,
}

fn replay(
    forest: &[Edge],
    mut merging: Merging,
    metrics: &[&'static Metric],
    scope: Scope,
    options: &SweepOptions,
) -> Replay {
    let mut search = OperatingSearch::new(options.min_precision, scope);
    let mut thresholds = Vec::new();
    let mut clusters = Vec::new();
    let mut wrong_merges = Vec::new();
    let mut curves: Vec<Curve> =
        metrics.iter().map(|&metric| Curve { metric, values: Vec::with_capacity(forest.len()) }).collect();
    // Edges with the same score pass together.
    for tied in forest.chunk_by(|a, b| a.score == b.score) {
        for &edge in tied {
            let merge = merging.join(edge);
            if merge.false_pairs > 0 {
                wrong_merges.push(merge);
            }
        }
        let threshold = tied[0].score;
        let reading = merging.reading();
        for curve in &mut curves {
            curve.values.push(curve.metric.value(&reading, &options.parameters));
        }
        search.offer(threshold, &reading, &options.parameters);
        thresholds.push(threshold);
        clusters.push(merging.clusters());
        if thresholds.len().is_multiple_of(1 << 14) {
            job::checkpoint();
        }
    }
    Replay { thresholds, clusters, curves, operating_points: search.finish(), wrong_merges }
}

/// The scores with exactly the edges that stay within a class.
fn ceiling(
    edges: &dyn Edges,
    classes: &Partition,
    sampled: Option<SampledSums>,
    metrics: &[&'static Metric],
    parameters: &Parameters,
) -> Result<Scores> {
    let components = forest::components_within_classes(edges, &classes.group_of)?;
    if sampled.is_some() {
        let mut merging = Merging::new(classes, sampled);
        // Components are numbered in order of appearance.
        let mut first_items = Vec::new();
        for (item, &component) in (0..).zip(&components) {
            match first_items.get(component as usize) {
                Some(&first) => _ = merging.join(Edge { source: first, target: item, score: 0.0 }),
                None => first_items.push(item),
            }
        }
        return Ok(Scores::new(metrics, &merging.reading(), parameters));
    }
    let scored = classes.group_of.iter().copied().zip(components).filter(|&(class, _)| class != UNSCORED);
    let (truth, pred): (Vec<u32>, Vec<u32>) = scored.unzip();
    let table = Contingency::new(&truth, &pred, Rules::default())?;
    Ok(Scores::new(metrics, &TableStats::of_table(&table), parameters))
}

fn bridge(merge: &Merge, truth: &Clustering) -> Bridge {
    let end = |item: u32, cluster: merging::Joined| BridgeEnd {
        item: truth.items.id(item as usize).into(),
        class: truth.labels.label(item as usize).into(),
        cluster_size: cluster.size,
        cluster_class: cluster
            .typical_item
            .map_or(Label::Missing, |item| truth.labels.label(item as usize))
            .into(),
    };
    Bridge {
        score: merge.edge.score,
        false_pairs: merge.false_pairs,
        source: end(merge.edge.source, merge.source),
        target: end(merge.edge.target, merge.target),
    }
}
