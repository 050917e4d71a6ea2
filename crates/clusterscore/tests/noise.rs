//! Labels besides -1 that mean "in no cluster".

use clusterscore::internal::{Distance, InternalOptions, Points, Space};
use clusterscore::sweep::{Edge, Scoring, SweepOptions, sweep};
use clusterscore::{Clustering, Noise, NoiseLabels, Note, Options, Result, Rules, Sides, align};

fn naming(labels: &[&str]) -> Rules {
    Rules { noise_labels: NoiseLabels::new(labels), ..Rules::default() }
}

/// Pairwise precision and recall, which must be the same whether the rows are counted or joined.
fn scores(truth: &[i32], pred: &[i32], rules: Rules) -> Result<[f64; 2]> {
    let counted = Options { rules, ..Options::default() }.evaluate(truth, pred)?;
    let aligned = align(Clustering::new("truth", &truth), vec![Clustering::new("run", &pred)], rules)?;
    assert_eq!(aligned.evaluate(0, &Options::default())?, counted);
    Ok([counted["pairwise_precision"], counted["pairwise_recall"]])
}

#[test]
fn a_named_label_is_noise() {
    // Only the first two items stay together: one of the two true pairs.
    assert_eq!(scores(&[5, 5, 6, 6], &[2, 2, 0, 0], naming(&["0"])), Ok([1.0, 0.5]));
    // Beside 1 it is still noise, and not the -1 of a binary classifier.
    assert_eq!(scores(&[5, 5, 6, 6], &[1, 1, 0, 0], naming(&["0.0"])), Ok([1.0, 0.5]));
    assert_eq!(scores(&[5, 5, 6, 6], &[1, 1, -1, -2], Rules::default()), Ok([1.0, 0.5]));

    let options = Options { rules: naming(&["Unknown", "n/a"]), ..Options::default() };
    let found = options.evaluate(&["b", "b", "Unknown", "Unknown"], &["x", "x", "x", "Unknown"]).unwrap();
    assert_eq!([found["pairwise_precision"], found["pairwise_recall"]], [1.0 / 3.0, 1.0]);
    assert!(found.notes.contains(&Note::UnusedNoiseLabel { label: "n/a" }));
}

#[test]
fn a_number_on_both_sides_needs_its_side() {
    let truth = [0, 0, 3, 3, 3];
    let pred = [2, 2, 2, 0, 0];
    assert!(scores(&truth, &pred, naming(&["0"])).unwrap_err().to_string().contains("pred_noise_label = 0"));
    let zero = NoiseLabels::new(["0"]);
    let of_sides = |truth, pred| Rules { side_noise_labels: Sides { truth, pred }, ..Rules::default() };
    assert_eq!(scores(&truth, &pred, of_sides(NoiseLabels::default(), zero)), Ok([1.0 / 3.0, 1.0 / 4.0]));
    assert_eq!(scores(&truth, &pred, of_sides(zero, zero)), Ok([0.0, 0.0]));
}

#[test]
fn points_and_graphs_follow_it() {
    let labels = Clustering::new("run", &[2, 2, 3, 3, 0]);
    let rules = Rules { noise: Noise::Drop, truth_noise: Noise::Drop, ..naming(&["0"]) };
    let points = Points::from_f64(&[0.0, 1.0, 10.0, 11.0, 500.0][..], 1).unwrap();
    let options = InternalOptions { rules, ..InternalOptions::default() };
    let rating = Space::new(&points, Distance::Euclidean).unwrap().rate(&labels, &options).unwrap();
    // The spread is 100 between the clusters and 1 within them, with 1 and 2 degrees of freedom.
    assert_eq!(rating.scores["calinski_harabasz"], 200.0);

    let edges = vec![Edge { source: 0, target: 4, score: 1.0 }];
    let options = SweepOptions { rules, ..SweepOptions::default() };
    assert_eq!(sweep(&labels, &edges, Scoring::Similarity, &options).unwrap().items, 4);
}
