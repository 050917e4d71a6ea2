//! Intervals, verdicts and gates. `tests/test_intervals.py` measures how often they hold.

use clusterscore::analysis::{Comparison, Confidence, ExplainOptions, Resample, Verdict};
use clusterscore::{
    Aligned, Clustering, Job, Labels, Limit, Metric, Noise, Options, Parameters, Rules, align,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

fn options(metrics: &str) -> Options {
    let confidence = Some(Confidence::default());
    Options { metrics: metrics.parse().unwrap(), confidence, ..Default::default() }
}

fn dataset(truth: &[i64], preds: &[&[i64]], rules: Rules) -> Aligned {
    let preds = preds.iter().map(|&pred| Clustering::new("run", &pred)).collect();
    align(Clustering::new("truth", &truth), preds, rules).unwrap()
}

fn compare(truth: &[i64], a: &[i64], b: &[i64], metrics: &str) -> Comparison {
    dataset(truth, &[a, b], Rules::default()).compare(0, 1, &options(metrics), 0).unwrap()
}

fn classes(count: i64, size: i64) -> Vec<i64> {
    (0..count * size).map(|item| item / size).collect()
}

/// Some items get a random label, which may be -1.
fn confused(truth: &[i64], share: f64, seed: u64) -> Vec<i64> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let last = *truth.iter().max().unwrap();
    truth
        .iter()
        .map(|&class| if random.random_bool(share) { random.random_range(-1..=last) } else { class })
        .collect()
}

#[test]
fn every_metric_that_ranks_has_an_interval_of_some_width_around_its_value() {
    for (count, size, unit) in
        [(3, 50, Resample::Items), (200, 4, Resample::Classes), (2, 2, Resample::Classes)]
    {
        let truth = classes(count, size);
        for pred in [truth.clone(), confused(&truth, 0.2, 1)] {
            let scores = options("all").evaluate(&truth, &pred).unwrap();
            assert_eq!(scores.resampled, Some(unit));
            for score in scores.iter() {
                let ranks = score.metric.prefers(0.0, 1.0) || score.metric.prefers(1.0, 0.0);
                assert_eq!(score.interval.is_some(), ranks, "{}", score.metric.id);
                let Some((low, high)) = score.interval else { continue };
                assert!(low < high && (low..=high).contains(&score.value.unwrap()), "{score:?}");
            }
        }
    }
}

/// Clopper and Pearson's interval for 0 errors in 300 ends at 0.025^(1/300), and for 30 errors it is 0.8603 to 0.9315.
#[test]
fn the_accuracy_of_large_classes_has_the_exact_binomial_interval() {
    let truth = classes(3, 100);
    let confidence = Some(Confidence { resamples: 40_000, ..Default::default() });
    for (errors, expected) in [(0, (0.025f64.powf(1.0 / 300.0), 1.0)), (30, (0.8603, 0.9315))] {
        let pred: Vec<i64> = (0..300).map(|item| if item < errors { 1 } else { truth[item] }).collect();
        let scores = Options { confidence, ..options("accuracy") }.evaluate(&truth, &pred).unwrap();
        let (low, high) = scores.score("accuracy").unwrap().interval.unwrap();
        assert!((low - expected.0).abs() < 1e-3 && (high - expected.1).abs() < 1e-3, "{low} {high}");
    }
}

#[test]
fn intervals_depend_on_neither_the_threads_nor_the_order_of_the_rows() {
    let truth = confused(&classes(30_000, 6), 0.01, 1);
    let named = |labels: &[i64]| {
        labels.iter().map(|&label| if label < 0 { label } else { label << 40 }).collect::<Vec<_>>()
    };
    let mut rows: Vec<(i64, i64)> = named(&truth).into_iter().zip(named(&confused(&truth, 0.3, 2))).collect();
    for resample in [Resample::Classes, Resample::Items] {
        let confidence = Some(Confidence { resample: Some(resample), resamples: 200, ..Default::default() });
        let options = Options { confidence, ..options("default,accuracy") };
        let [first, second] = [1, 3].map(|threads| {
            rows.shuffle(&mut Pcg64Mcg::seed_from_u64(threads as u64));
            let (truth, pred): (Vec<i64>, Vec<i64>) = rows.iter().copied().unzip();
            Job::new(threads).run(|| options.evaluate(&truth, &pred)).unwrap()
        });
        assert_eq!(first, second);
    }
}

/// By the sign test, four items that all favour one run do so by chance one time in eight.
#[test]
fn four_differing_items_give_no_verdict_and_forty_do() {
    for (count, size) in [(3, 200), (300, 2), (100, 6)] {
        let truth = classes(count, size);
        let with_strays = |strays: usize| {
            let mut pred = truth.clone();
            for item in (0..strays).map(|stray| stray * 14) {
                pred[item] = (truth[item] + 1) % count;
            }
            pred
        };
        assert_eq!(compare(&truth, &with_strays(4), &truth, "default").verdict, Verdict::Unclear);
        assert_eq!(compare(&truth, &with_strays(40), &truth, "default").verdict, Verdict::BetterB);
    }
}

#[test]
fn the_verdict_rests_on_the_metrics_that_are_named() {
    let truth = classes(200, 4);
    let halved = classes(400, 2);
    let merged = classes(50, 16);
    let verdict = |metrics| compare(&truth, &halved, &merged, metrics).verdict;
    assert_eq!(verdict("default"), Verdict::BetterA);
    assert_eq!(verdict("completeness"), Verdict::BetterB);
    assert_eq!(verdict("entropy_pred_given_truth"), Verdict::BetterB);
    assert_eq!(verdict("homogeneity,completeness"), Verdict::Disagree);

    let undecided = compare(&truth, &halved, &merged, "entropy_pred");
    let ids: Vec<_> = undecided.differences.iter().map(|difference| difference.metric.id).collect();
    assert_eq!(ids, ["entropy_pred", "pairwise_f", "bcubed_f"]);
}

#[test]
fn runs_that_leave_out_different_items_are_compared_on_those_that_both_keep() {
    let rules = Rules { noise: Noise::Drop, ..Default::default() };
    let both = dataset(&[0, 0, 0, 1, 1, 1], &[&[0, 0, -1, 1, 1, 1], &[0, 0, 1, 1, 1, -1]], rules);
    let comparison = both.compare(0, 1, &options("ari"), 0).unwrap();
    let report = both.report(&options("ari"), &Default::default()).unwrap();
    for run in [&comparison.a, &comparison.b, &report.runs[0], &report.runs[1]] {
        assert_eq!((run.items, run.noise, run["ari"]), (4, 1, 1.0));
    }
    assert_eq!(report.explanations[1].merged.count, 0);
}

#[test]
fn a_slice_of_every_item_has_nearly_the_interval_of_the_whole() {
    for truth in [classes(4, 500), classes(500, 4)] {
        let pred: Vec<i64> = confused(&truth, 0.2, 3);
        let by = Some(Labels::new(&vec![0; truth.len()].as_slice()));
        let explanation = dataset(&truth, &[&pred], Rules::default())
            .explain(0, &options("bcubed_recall"), &ExplainOptions { by, ..Default::default() })
            .unwrap();
        let [whole, slice] = [&explanation.evaluation.scores, &explanation.by_value[0].scores]
            .map(|scores| scores.score("bcubed_recall").unwrap().interval.unwrap());
        assert!((whole.0 - slice.0).abs() < 1e-9 && (whole.1 - slice.1).abs() < 1e-9, "{whole:?} {slice:?}");
    }
}

#[test]
fn a_gate_fails_on_a_clear_loss_beyond_its_margin() {
    let truth = classes(200, 4);
    let halved = classes(400, 2);
    // Halving makes pairwise F 1/2, BCubed F 2/3 and the variation of information log 2.
    let worse = compare(&truth, &truth, &halved, "default");
    assert_eq!([0.0, 0.4, 0.6].map(|margin| worse.regressions(margin).len()), [2, 1, 0]);
    assert_eq!(compare(&truth, &truth, &halved, "vi").regressions(0.6).len(), 1);
    assert!(compare(&truth, &halved, &truth, "vi,ari").regressions(0.0).is_empty());
}

#[test]
fn an_undefined_value_fails_a_gate_and_a_senseless_limit_is_refused() {
    let scores = options("normalized_accuracy").evaluate(&[0, 0], &[0, 1]).unwrap();
    assert!(Limit::at_least("normalized_accuracy", -1.0).unwrap().failure(&scores).is_some());
    assert_eq!(compare(&[0, 0], &[0, 1], &[0, 1], "normalized_accuracy").regressions(1.0).len(), 1);
    assert!(Limit::at_least("vi", 0.5).is_err() && Limit::at_most("ari", 0.5).is_err());
    assert!(Limit::at_least("ari", 90.0).is_err() && Limit::at_least("ari", f64::NAN).is_err());
}

#[test]
fn a_score_under_another_beta_says_so_in_its_name() {
    let parameters = Parameters { beta: 2.0, ..Default::default() };
    let scores = Options { parameters, ..Default::default() }.evaluate(&[0, 0], &[0, 1]).unwrap();
    let names = ["pairwise_f", "v_measure", "ari"].map(|id| scores.score(id).unwrap().metric.name);
    assert_eq!(names, ["Pairwise F2", "V-measure (beta 2)", "ARI"]);
    assert_eq!(Metric::find("pairwise_f").unwrap().name, "Pairwise F");
}
