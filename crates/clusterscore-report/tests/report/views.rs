//! What each kind of result shows.

use clusterscore::analysis::{ExplainOptions, ReportOptions};
use clusterscore::diarization::{DiarizationOptions, Turns, score};
use clusterscore::internal::{Distance, InternalOptions, Points, rate_all};
use clusterscore::{Clustering, Metric};
use clusterscore_report::views::{
    CatalogueView, ComparisonView, DiarizationView, ExplanationView, InternalView, write_point_ratings,
};
use clusterscore_report::{Format, ReportView, Style};
use serde_json::json;

use crate::support::{aligned, assert_has, assert_row, exact, json, merged, options, text};

fn explained(pred: Clustering) -> ExplanationView {
    let explanation = aligned(vec![pred]).explain(0, &options("pairwise_f"), &ExplainOptions::default());
    ExplanationView { explanation: explanation.unwrap(), inputs: Vec::new() }
}

#[test]
fn an_explanation_lists_merges_and_splits() {
    let view = explained(merged());
    // Singletons have no pair. One cluster has six, two of them true: F = 2 * 2 / (6 + 2).
    assert_row(&view, &["Pairwise F", "0.4000", "0.0000", "0.5000"]);
    // Cluster 7 has two false pairs. Its items lose 1/3, 1/3 and 2/3 of precision, and there are four items.
    assert_row(&view, &["7", "3", "2", "2", "100.0%", "0.3333"]);
    // Each item of bob loses half of its recall.
    assert_row(&view, &["bob", "2", "2", "1", "100.0%", "0.2500"]);
    assert_has(
        &text(&view, Format::Table),
        "1 merged cluster: 2 false pairs, and 0.3333 of BCubed precision lost.",
    );
    assert_has(&text(&view, Format::Csv), "\nsplit,bob,2,2,1,1.0,0.25,1.0,");
    // The bar is 700 pixels long, and two thirds of it are ann.
    assert_has(&text(&view, Format::Html), r#"width="466.7" height="20.0"><title>ann: 2 items</title>"#);
    // Labels and ids are always strings in JSON.
    assert_eq!(
        json(&view)["merged"][0]["parts"][0],
        json!({"class": "ann", "items": 2, "examples": ["0", "1"]})
    );
}

#[test]
fn an_explanation_says_when_nothing_is_wrong() {
    let table = text(&explained(exact()), Format::Table);
    assert_has(&table, "No cluster is merged.");
    assert_has(&table, "No class is split.");
}

#[test]
fn a_comparison_shows_signed_differences_and_changed_classes() {
    let mut comparison = aligned(vec![merged(), exact()]).compare(0, 1, &options("pairwise_f"), 5).unwrap();
    comparison.differences[0].interval = Some((0.5, 0.75));
    let view = ComparisonView { comparison, inputs: Vec::new() };
    assert_row(&view, &["Pairwise F", "0.4000", "1.0000", "+0.6000 [+0.5000, +0.7500]", "B"]);
    // Under A, the items of ann have precision 2/3 and recall 1.
    assert_row(&view, &["ann", "2", "0.8000", "1.0000"]);
    assert_has(&text(&view, Format::Table), "B improves 2 classes and harms 0. It fixes 2,");
    assert_eq!(text(&view, Format::Csv), "metric,a,b,difference,low,high\npairwise_f,0.4,1.0,0.6,0.5,0.75\n");
    let difference = json!({"a": 0.4, "b": 1.0, "difference": 0.6, "low": 0.5, "high": 0.75});
    assert_eq!(json(&view)["metrics"]["pairwise_f"], difference);
}

/// The points are 0, 1, 3 and 5. Under "exact", their silhouettes are 3/4, 2/3, 1/5 and 5/9.
fn rated(labelings: &[Clustering], top: Option<usize>) -> InternalView {
    let points = Points::from_f64(&[0.0, 1.0, 3.0, 5.0][..], 1).unwrap();
    let options = InternalOptions { metrics: "silhouette".parse().unwrap(), ..InternalOptions::default() };
    InternalView {
        runs: rate_all(&points, Distance::Euclidean, labelings, &options).unwrap(),
        top,
        inputs: Vec::new(),
    }
}

#[test]
fn internal_indices_list_the_worst_clusters() {
    let view = rated(&[exact()], None);
    assert_row(&view, &["0.5431"]);
    assert_row(&view, &["8", "2", "0.3778", "1.0000", "7"]);
    assert_row(&view, &["7", "2", "0.7083", "0.5000", "8"]);
    assert_has(&text(&view, Format::Csv), "name,items,clusters,singletons,silhouette\nexact,4,2,0,0.54305");
    assert_has(&text(&view, Format::Html), "<title>8: 2 points, mean 0.378</title>");

    let worst_only = rated(&[exact()], Some(1));
    assert_has(&text(&worst_only, Format::Table), "the worst 1 of 2 clusters");
    assert_eq!(json(&worst_only)["per_cluster"].as_array().unwrap().len(), 1);
}

#[test]
fn several_labelings_are_named_in_json_and_in_the_export() {
    let view = rated(&[exact(), merged()], None);
    assert_eq!(json(&view)["runs"][1]["name"], "merged");
    let mut points = Vec::new();
    write_point_ratings(&view.runs, &mut points).unwrap();
    let points = String::from_utf8(points).unwrap();
    assert_has(&points, "name,item,cluster,silhouette,nearest\nexact,0,7,0.75,8\n");
    assert!(points.ends_with("merged,3,8,0.0,\n"), "{points}");
}

#[test]
fn diarization_has_dscores_columns() {
    let mut reference = Turns::default();
    reference.add("call", "ann", 0.0, 10.0).unwrap();
    let mut system = Turns::default();
    system.add("call", "s1", 0.0, 8.0).unwrap();
    let result = score(&reference, &system, None, &DiarizationOptions::default()).unwrap();
    let view = DiarizationView { result, breakdown: true, mapping: true };

    assert_row(&view, &["call", "20.0000", "20.0000"]);
    assert_row(&view, &["10.0000", "2.0000", "0.0000", "0.0000"]);
    assert_row(&view, &["call", "ann", "s1"]);
    assert_has(&text(&view, Format::Csv), ",scored,miss,false_alarm,confusion\ncall,20.0,");
    assert_eq!(json(&view)["recordings"]["call"]["mapping"], json!({"ann": "s1"}));
    assert_has(&view.with_tabs(Style::default()), "\n*** OVERALL ***\t20.0000\t");
    assert_has(&view.aligned(Style::default(), true), "System\n------  ");
    assert_has(&view.aligned(Style::default(), false), "System\ncall  ");
}

#[test]
fn the_catalogue_is_brief_or_full() {
    let metrics: Vec<&Metric> = Metric::all().iter().copied().filter(|metric| metric.id == "vi").collect();
    let brief = CatalogueView { metrics: metrics.clone(), in_full: false };
    assert_row(&brief, &["vi", "information"]);
    assert_has(&text(&brief, Format::Table), "`Metric::all`");
    assert_has(&text(&brief, Format::Csv), ",information,lower,");
    assert_eq!(json(&brief)["metrics"][0]["range"], json!([0.0, "inf"]));

    let full = CatalogueView { metrics, in_full: true };
    assert_has(&text(&full, Format::Markdown), "Range: 0 to inf; lower is better.");
    let table = text(&full, Format::Table);
    assert_has(&table, "== Notation ==");
    assert!(table.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn a_report_has_every_section_in_order() {
    let points = Points::from_f64(&[0.0, 1.0, 3.0, 5.0][..], 1).unwrap();
    let contents = ReportOptions { points: Some(&points), ..ReportOptions::default() };
    let report = aligned(vec![merged(), exact()]).report(&options("pairwise"), &contents).unwrap();
    let view = ReportView::new(report, vec!["truth.txt".into()], None).unwrap();

    let markdown = text(&view, Format::Markdown);
    let headings: Vec<&str> = markdown.lines().filter_map(|line| line.strip_prefix("### ")).collect();
    let expected = [
        "Scores",
        "exact (B) against merged (A)",
        "Merged clusters in merged",
        "Split classes in merged",
        "Scores by class size in merged",
        "Merged clusters in exact",
        "Split classes in exact",
        "Scores by class size in exact",
        "Without the truth",
        "What the metrics mean",
    ];
    assert_eq!(headings, expected);
    assert_row(&view, &["bob", "2", "2", "1", "100.0%", "0.2500"]);

    let html = text(&view, Format::Html);
    assert_has(&html, "<h1>2 clusterings against the truth</h1>");
    assert_has(&html, "<title>merged: precision 0.3333, recall 0.5000</title>");
    assert_has(&html, "Sizes of classes and clusters");
    assert_has(&html, "Silhouettes of exact");
    assert_has(&text(&view, Format::Csv), "\nexact,4,2,2,0,0,1.0,");

    let found = json(&view);
    let keys: Vec<&String> = found.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["runs", "comparisons", "explanations", "notes", "inputs"]);
}
