//! A truth that labels only a sample of the classes, against sums over single items.

use clusterscore::analysis::Sampling;
use clusterscore::sweep::{Edge, Scoring, SweepOptions, sweep};
use clusterscore::{Clustering, Options, Rules, align};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const METRICS: [&str; 4] = ["pairwise_precision", "pairwise_recall", "bcubed_precision", "bcubed_recall"];

/// The weight of a labelled item, from the size of its class.
type Weight = fn(f64) -> f64;

/// Each of [`METRICS`].
fn by_definition(truth: &[Option<u32>], pred: &[u32], weight: Weight) -> [f64; 4] {
    let mut tops = [0.0; 4];
    let mut bottoms = [0.0; 4];
    for item in (0..truth.len()).filter(|&item| truth[item].is_some()) {
        let count =
            |test: &dyn Fn(usize) -> bool| (0..truth.len()).filter(|&other| test(other)).count() as f64;
        let class = count(&|other| truth[other] == truth[item]);
        let cluster = count(&|other| pred[other] == pred[item]);
        let both = count(&|other| truth[other] == truth[item] && pred[other] == pred[item]);
        let ratios = [
            (both - 1.0, cluster - 1.0),
            (both - 1.0, class - 1.0),
            (both / cluster, 1.0),
            (both / class, 1.0),
        ];
        for (metric, (top, bottom)) in ratios.into_iter().enumerate() {
            tops[metric] += weight(class) * top;
            bottoms[metric] += weight(class) * bottom;
        }
    }
    std::array::from_fn(|metric| if bottoms[metric] == 0.0 { 1.0 } else { tops[metric] / bottoms[metric] })
}

/// In a vast population, a class's chance of being picked by size is proportional to its size.
fn designs() -> [(Rules, Weight); 2] {
    let sampled = |sampling| Rules { sampled_truth: Some(sampling), ..Default::default() };
    [
        (sampled(Sampling::Uniform), |_| 1.0),
        (Rules { population: Some(1 << 52), ..sampled(Sampling::BySize) }, f64::recip),
    ]
}

fn random_truth(random: &mut Pcg64Mcg) -> Vec<Option<u32>> {
    (0..40).map(|_| Some(random.random_range(0..12)).filter(|class| class % 2 == 0)).collect()
}

#[test]
fn a_sweep_weighs_the_labelled_items_and_counts_the_others_in_their_clusters() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for (rules, weight) in designs().into_iter().cycle().take(40) {
        let truth = random_truth(&mut random);
        let edge = |_| Edge {
            source: random.random_range(0..40),
            target: random.random_range(0..40),
            score: random.random(),
        };
        let edges: Vec<Edge> = (0..60).map(edge).collect();
        let options = SweepOptions { rules, ..Default::default() };
        let result = sweep(&Clustering::new("truth", &truth), &edges, Scoring::Similarity, &options).unwrap();
        assert_eq!(result.items, 40);
        for (step, &threshold) in result.thresholds.iter().enumerate() {
            let pred = result.labels_at(threshold);
            assert_eq!(result.clusters[step], u64::from(pred.iter().max().unwrap() + 1));
            for (id, expected) in METRICS.into_iter().zip(by_definition(&truth, &pred, weight)) {
                let curve = result.curves.iter().find(|curve| curve.metric.id == id).unwrap();
                assert!((curve.values[step] - expected).abs() < 1e-9, "{id}");
            }
        }
        assert_eq!(result.ceiling["pairwise_precision"], 1.0);
    }
}

#[test]
fn an_explanation_counts_the_pairs_that_are_known_to_be_wrong_and_estimates_the_losses() {
    let mut random = Pcg64Mcg::seed_from_u64(2);
    for (rules, weight) in designs().into_iter().cycle().take(40) {
        let truth = random_truth(&mut random);
        let pred: Vec<u32> = (0..40).map(|_| random.random_range(0..10)).collect();
        let aligned =
            align(Clustering::new("truth", &truth), vec![Clustering::new("run", &pred)], rules).unwrap();
        let explanation = aligned.explain(0, &Options::default(), &Default::default()).unwrap();

        let pairs = (0..40).flat_map(|item| (0..item).map(move |other| (item, other)));
        let false_pairs =
            pairs.filter(|&(item, other)| pred[item] == pred[other] && truth[item] != truth[other]);
        assert_eq!(explanation.merged.pairs, false_pairs.count() as u128);
        let [_, _, precision, recall] = by_definition(&truth, &pred, weight);
        for (faults, score) in [(&explanation.merged, precision), (&explanation.split, recall)] {
            let of_each: f64 = faults.worst.iter().map(|fault| fault.loss).sum();
            assert!((faults.loss - (1.0 - score)).abs() < 1e-9 && (of_each - faults.loss).abs() < 1e-9);
        }
    }
}

#[test]
fn a_sample_of_every_class_gives_the_exact_scores() {
    let (truth, pred) = ([0, 0, 0, 0, 1, 1, 2], [0, 0, 0, 1, 1, 1, 1]);
    let exact = Options::default().evaluate(&truth, &pred).unwrap();
    for sampling in [Sampling::BySize, Sampling::Uniform] {
        let rules = Rules { sampled_truth: Some(sampling), ..Default::default() };
        for score in (Options { rules, ..Default::default() }).evaluate(&truth, &pred).unwrap().iter() {
            assert!((score.value.unwrap() - exact[score.metric.id]).abs() < 1e-12);
            assert_eq!(score.standard_error, Some(0.0));
        }
    }
}

#[test]
fn a_population_needs_a_sample_and_holds_at_least_its_items() {
    let refusal = |sampled_truth, population| {
        let rules = Rules { sampled_truth, population: Some(population), ..Default::default() };
        Options { rules, ..Default::default() }.evaluate(&[0, 0, 1], &[0, 0, 1]).unwrap_err().to_string()
    };
    assert!(refusal(None, 100).contains("this truth is no sample"));
    assert!(refusal(Some(Sampling::BySize), 2).contains("the population is 2"));
}
