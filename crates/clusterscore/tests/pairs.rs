//! Links and judged pairs, against counts of every pair.

use std::collections::HashSet;

use clusterscore::{
    Clustering, Evaluation, LabelList, Missing, Noise, Options, PairList, Repeats, Result, Rules, align,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const ITEMS: usize = 12;

fn scores(truth: Clustering, pred: Clustering, rules: Rules) -> Result<Evaluation> {
    align(truth, vec![pred], rules)?.evaluate(0, &Options::default())
}

fn list(pairs: &[(usize, usize)]) -> PairList {
    let (sources, targets): (Vec<usize>, Vec<usize>) = pairs.iter().copied().unzip();
    PairList::new("pairs", &sources, &targets)
}

fn judged(pairs: &[(usize, usize)], answers: &[bool]) -> Clustering {
    list(pairs).judged(answers.iter().copied()).into_clustering().unwrap()
}

fn labelled(ids: impl IntoIterator<Item = String>, labels: &[i32]) -> Clustering {
    let ids: LabelList = clusterscore::Column::to_list(&Vec::from_iter(ids));
    Clustering::new("labels", &labels.to_vec()).with_ids(ids, Repeats::Refused)
}

fn numbered(labels: &[i32]) -> Clustering {
    labelled((0..labels.len()).map(|item| item.to_string()), labels)
}

fn every_pair() -> impl Iterator<Item = (usize, usize)> + Clone {
    (0..ITEMS).flat_map(|second| (0..second).map(move |first| (first, second)))
}

/// Precision, recall and F1 of the pairs that are `found`, among `pairs`.
fn by_counting(
    pairs: impl Iterator<Item = (usize, usize)> + Clone,
    is_true: impl Fn((usize, usize)) -> bool,
    is_found: impl Fn((usize, usize)) -> bool,
) -> [f64; 3] {
    let share = |part: usize, whole: usize| if whole == 0 { 1.0 } else { part as f64 / whole as f64 };
    let right = pairs.clone().filter(|&pair| is_true(pair) && is_found(pair)).count();
    let found = pairs.clone().filter(|&pair| is_found(pair)).count();
    let true_pairs = pairs.filter(|&pair| is_true(pair)).count();
    [share(right, found), share(right, true_pairs), share(2 * right, found + true_pairs)]
}

fn trade_off(scores: &Evaluation, family: &str) -> [f64; 3] {
    ["precision", "recall", "f"].map(|part| scores[format!("{family}_{part}").as_str()])
}

/// Classes, with noise. None is 1, so that they are never only -1 and +1.
fn classes() -> impl Strategy<Value = Vec<i32>> {
    prop::collection::vec(prop::sample::select(&[-1, 2, 3, 4][..]), ITEMS - 2)
        .prop_map(|rest| [vec![2, 3], rest].concat())
}

fn together(labels: &[i32]) -> impl Fn((usize, usize)) -> bool {
    |(first, second)| labels[first] == labels[second] && labels[first] != -1
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn links_count_once_in_either_order(
        truth in classes(),
        links in prop::collection::vec((0..ITEMS, 0..ITEMS), 1..40),
        drops_noise: bool,
    ) {
        let truth_noise = if drops_noise { Noise::Drop } else { Noise::Singletons };
        let rules = Rules { truth_noise, ..Rules::default() };
        let found = scores(numbered(&truth), list(&links).into_clustering().unwrap(), rules).unwrap();

        let kept = every_pair().filter(|&(first, second)| !drops_noise || (truth[first] != -1 && truth[second] != -1));
        let is_listed = |(first, second)| links.contains(&(first, second)) || links.contains(&(second, first));
        prop_assert_eq!(trade_off(&found, "link"), by_counting(kept.clone(), together(&truth), is_listed));
        let unlisted = kept.clone().filter(|&pair| !is_listed(pair)).count();
        prop_assert_eq!(found["reduction_ratio"], unlisted as f64 / kept.count() as f64);
    }

    #[test]
    fn between_two_tables_only_pairs_across_them_count(
        truth in classes(),
        links in prop::collection::hash_set((0..5usize, 0..ITEMS - 5), 1..20),
    ) {
        let ids = (0..5).map(|id| format!("left|{id}")).chain((0..ITEMS - 5).map(|id| format!("right|{id}")));
        let pred = list(&Vec::from_iter(links.clone())).of_tables("left", "right").into_clustering().unwrap();
        let found = scores(labelled(ids, &truth), pred, Rules::default()).unwrap();

        let across = every_pair().filter(|&(first, second)| first < 5 && second >= 5);
        let is_listed = |(first, second): (usize, usize)| links.contains(&(first, second - 5));
        prop_assert_eq!(trade_off(&found, "link"), by_counting(across, together(&truth), is_listed));
        prop_assert_eq!(found["reduction_ratio"], (35 - links.len()) as f64 / 35.0);
    }

    #[test]
    fn judged_pairs_are_scored_alone(
        truth in classes(),
        pred in classes(),
        pairs in prop::sample::subsequence(Vec::from_iter(every_pair()), 1..30),
    ) {
        let expected = by_counting(pairs.iter().copied(), together(&truth), together(&pred));
        let answers = |labels: &[i32]| Vec::from_iter(pairs.iter().copied().map(together(labels)));
        let reversed: Vec<_> = pairs.iter().map(|&(first, second)| (second, first)).collect();
        let sides = [
            (judged(&pairs, &answers(&truth)), numbered(&pred)),
            (numbered(&truth), judged(&pairs, &answers(&pred))),
            (judged(&pairs, &answers(&truth)), judged(&reversed, &answers(&pred))),
        ];
        for (truth, pred) in sides {
            let found = scores(truth, pred, Rules::default()).unwrap();
            prop_assert_eq!(found.iter().len(), 3);
            prop_assert_eq!(trade_off(&found, "pairwise"), expected);
            let items: HashSet<usize> = pairs.iter().flat_map(|&(first, second)| [first, second]).collect();
            prop_assert_eq!(found.items, items.len() as u64);
        }
    }
}

#[test]
fn a_judged_pair_that_the_prediction_lacks_follows_the_rule_for_missing_labels() {
    let truth = judged(&[(0, 1), (2, 3), (0, 2)], &[true, true, false]);
    let pred = judged(&[(0, 1), (0, 2), (1, 3)], &[true, false, true]);
    let under = |missing| scores(truth.clone(), pred.clone(), Rules { missing, ..Rules::default() });
    assert!(under(Missing::Error).unwrap_err().to_string().contains(r#"such as "2" with "3""#));
    assert_eq!(trade_off(&under(Missing::Drop).unwrap(), "pairwise"), [1.0, 1.0, 1.0]);
    assert_eq!(trade_off(&under(Missing::Singletons).unwrap(), "pairwise"), [1.0, 0.5, 2.0 / 3.0]);
}

#[test]
fn opposite_answers_are_refused() {
    let truth = judged(&[(0, 1), (1, 0)], &[true, false]);
    let refusal = scores(truth, numbered(&[5, 5]), Rules::default()).unwrap_err();
    assert!(refusal.to_string().contains("the opposite answer"), "{refusal}");
}

#[test]
fn labels_have_no_link_metrics() {
    let options = Options { metrics: "link_f".parse().unwrap(), ..Options::default() };
    let refusal = options.evaluate(&[0, 0], &[0, 0]).unwrap_err();
    assert!(refusal.to_string().contains("needs a prediction that is matching pairs"), "{refusal}");
}
