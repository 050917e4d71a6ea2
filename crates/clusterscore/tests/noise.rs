//! Items in no cluster: the labels that mark them, and how they are counted and scored.

use clusterscore::internal::{Distance, InternalOptions, Points, Space, rate_all};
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

#[test]
fn noise_is_counted_apart_and_the_other_items_are_scored_too() {
    let scores = Options::default().evaluate(&[0, 0, 0, 1, 1, 2], &[5, 5, -1, 6, -1, -1]).unwrap();
    assert_eq!(
        (scores.pred_clusters, scores.real_clusters, scores.real_singletons(), scores.noise),
        (5, 2, 1, 3)
    );
    assert_eq!(scores["pairwise_recall"], 0.25);
    assert_eq!(scores.clustered.unwrap()["pairwise_recall"], 1.0);

    let all_noise = Options::default().evaluate(&[0, 0, 1], &[-1, -1, -1]).unwrap();
    assert_eq!((all_noise.real_clusters, all_noise.clustered.unwrap().get("v_measure")), (0, None));
}

/// The noise at 2 would be the nearest other cluster of the first two points.
#[test]
fn among_points_noise_scores_0_and_is_nobodys_neighbour() {
    let points = Points::from_f64(&[0.0, 1.0, 10.0, 11.0, 2.0][..], 1).unwrap();
    let runs = [[0, 0, 1, 1, -1], [-1; 5], [0, 0, 0, 0, -1]].map(|labels| Clustering::new("run", &labels));
    let ratings = rate_all(&points, Distance::Euclidean, &runs, &InternalOptions::default()).unwrap();

    let sum = 2.0 * (9.5 / 10.5 + 8.5 / 9.5);
    let rating = &ratings[0];
    assert!((rating.scores["silhouette"] - sum / 5.0).abs() < 1e-12);
    assert!((rating.scores["silhouette_clustered"] - sum / 4.0).abs() < 1e-12);
    assert_eq!(rating.scores["calinski_harabasz"], 200.0);
    assert_eq!((rating.items, rating.clusters, rating.noise, rating.points[4].silhouette), (5, 2, 1, 0.0));
    assert!(ratings[1..].iter().all(|rating| rating.scores.iter().all(|score| score.value.is_none())));
    assert!(rate_all(&points, Distance::Euclidean, &runs[1..2], &InternalOptions::default()).is_err());
}
