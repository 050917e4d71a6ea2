//! A sweep: its tables, its charts and its long curve.

use clusterscore::Clustering;
use clusterscore::sweep::{Edge, Scoring, SweepOptions, sweep};
use clusterscore_report::Format;
use clusterscore_report::views::SweepView;
use serde_json::json;

use crate::support::{assert_has, assert_row, json, text, truth};

fn view_of(truth: &Clustering, edges: Vec<Edge>, scoring: Scoring) -> SweepView {
    let options = SweepOptions { metrics: "pairwise_f".parse().unwrap(), ..SweepOptions::default() };
    SweepView { sweep: sweep(truth, &edges, scoring, &options).unwrap(), inputs: Vec::new() }
}

/// The edges join ann, then bob, then the two classes. Pairwise F goes 2/3, 1, 1/2.
fn three_edges(scores: [f64; 3], scoring: Scoring) -> SweepView {
    let [ann, bob, bridge] = scores;
    let edges = vec![
        Edge { source: 0, target: 1, score: ann },
        Edge { source: 2, target: 3, score: bob },
        Edge { source: 1, target: 2, score: bridge },
    ];
    view_of(&truth(), edges, scoring)
}

#[test]
fn it_shows_the_best_threshold_the_cliff_and_the_bridge() {
    let view = three_edges([1.0, 0.75, 0.5], Scoring::Similarity);
    assert_row(
        &view,
        &["Pairwise F", "1.0000", "0.750000", "2", "0.750000", "0.750000", "0.250000", "0.5000"],
    );
    assert_row(&view, &["1 (ann)", "2 (bob)", "0.500000", "4", "2, mostly ann + 2, mostly bob"]);
    // The best lies half way along the 72 columns, in the top row.
    assert_has(&text(&view, Format::Table), &format!(" 1.00 |{}*·", " ".repeat(36)));
    // The plot runs from 44 to 942 pixels, and its top is at 24.
    assert_has(&text(&view, Format::Html), r#"cx="493.0" cy="24.0""#);
    assert_eq!(
        text(&view, Format::Csv),
        "threshold,clusters,pairwise_f\n1.0,3,0.6666666666666666\n0.75,2,1.0\n0.5,1,0.5\n"
    );
}

#[test]
fn a_rounded_threshold_lets_in_the_same_edges() {
    let lead = |scores, scoring| text(&three_edges(scores, scoring), Format::Table);
    assert_has(&lead([0.9, 0.7777777, 0.5], Scoring::Similarity), "similarity >= 0.777777,");
    assert_has(&lead([0.1, 0.2222222, 0.5], Scoring::Distance), "distance <= 0.222223,");
    assert_has(&lead([0.9, 0.77777775, 0.7777771], Scoring::Similarity), "similarity >= 0.7777777,");
}

#[test]
fn json_is_the_sweeps_own_with_a_point_on_each_line() {
    let view = three_edges([f64::INFINITY, 0.75, 0.5], Scoring::Similarity);
    let ending = r#"  "inputs": [],
  "curve": [
    {"threshold": "inf", "clusters": 3, "pairwise_f": 0.6666666666666666},
    {"threshold": 0.75, "clusters": 2, "pairwise_f": 1.0},
    {"threshold": 0.5, "clusters": 1, "pairwise_f": 0.5}
  ]
}
"#;
    assert_has(&text(&view, Format::Json), ending);
    let mut expected = serde_json::to_value(&view.sweep).unwrap();
    expected["inputs"] = json!([]);
    assert_eq!(json(&view), expected);
}

#[test]
fn a_curve_longer_than_one_batch_stays_in_order() {
    const EDGES: u32 = 70_000;
    let chain = (0..EDGES).map(|item| Edge { source: item, target: item + 1, score: item.into() });
    let truth = Clustering::new("truth", &vec![0; EDGES as usize + 1]);
    let view = view_of(&truth, chain.collect(), Scoring::Distance);

    let found = json(&view);
    let clusters = found["curve"].as_array().unwrap().iter().map(|point| point["clusters"].as_u64().unwrap());
    assert!(clusters.eq((1..=u64::from(EDGES)).rev()));
    let csv = text(&view, Format::Csv);
    let clusters = csv.lines().skip(1).map(|line| line.split(',').nth(1).unwrap().parse::<u32>().unwrap());
    assert!(clusters.eq((1..=EDGES).rev()));
}
