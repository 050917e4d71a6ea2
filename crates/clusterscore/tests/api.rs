//! What a Rust caller relies on besides the values: rules, joins, typed errors and notes, and serde.

use clusterscore::analysis::{ExplainOptions, Sampling};
use clusterscore::wording::{Remedy, Setting, Task, Wording};
use clusterscore::{
    Aligned, Clustering, Column, Contingency, ErrorKind, Label, Missing, Noise, Note, Options, OwnedLabel,
    Repeats, Rules, Side, align, evaluate,
};
use serde_json::json;

const TRUTH: [i32; 5] = [0, 0, 1, 1, 1];
const PRED: [i32; 5] = [7, 7, 7, -1, -1];

fn aligned(rules: Rules) -> Aligned {
    align(Clustering::new("truth", &TRUTH), vec![Clustering::new("pred", &PRED)], rules).unwrap()
}

fn with_noise(noise: Noise) -> Rules {
    Rules { noise, ..Default::default() }
}

#[test]
fn data_keeps_the_rules_that_it_was_prepared_with() {
    let rules = with_noise(Noise::Drop);
    let table = Contingency::new(&TRUTH, &PRED, rules).unwrap();
    for options in [Options::default(), Options { rules, ..Default::default() }] {
        assert_eq!(table.evaluate(&options).unwrap().items, 3);
        assert_eq!(aligned(rules).evaluate(0, &options).unwrap().items, 3);
    }
}

#[test]
fn other_rules_in_the_options_are_refused_and_not_ignored() {
    let options = Options { rules: with_noise(Noise::Cluster), ..Default::default() };
    let table = Contingency::new(&TRUTH, &PRED, Rules::default()).unwrap();
    let data = aligned(Rules::default());
    assert!(table.evaluate(&options).is_err());
    assert!(data.evaluate(0, &options).is_err());
    assert!(data.explain(0, &options, &ExplainOptions::default()).is_err());
    assert!(data.compare(0, 0, &options, 5).is_err());
}

#[test]
fn a_sampled_truth_is_estimated_without_being_named_again() {
    let truth = [Some(0), Some(0), Some(1), Some(1), None, None];
    let pred = [0, 0, 1, 1, 1, 2];
    let rules = Rules { sampled_truth: Some(Sampling::Uniform), ..Default::default() };
    let data = align(Clustering::new("truth", &truth), vec![Clustering::new("pred", &pred)], rules).unwrap();
    let named_once = data.evaluate(0, &Options::default()).unwrap();
    let in_slices = Options { rules, ..Default::default() }.evaluate(&truth, &pred).unwrap();
    assert_eq!(named_once.scores, in_slices.scores);
    assert!(named_once.scores.score("pairwise_precision").unwrap().standard_error.is_some());
}

#[test]
fn an_id_joins_its_own_digits_and_no_other_spelling() {
    let truth = || Clustering::new("truth", &["a", "a", "b"]).with_ids([7, 8, 9].to_list(), Repeats::Refused);
    let join = |ids: [&str; 3]| {
        let pred = Clustering::new("pred", &[1, 0, 0]).with_ids(ids.to_list(), Repeats::Refused);
        align(truth(), vec![pred], Rules::default())
    };
    assert_eq!(join(["9", "8", "7"]).unwrap().evaluate(0, &Options::default()).unwrap()["ari"], 1.0);
    assert!(join(["09", "08", "07"]).is_err());
}

#[test]
fn hdbscans_outlier_codes_are_noise_unless_a_label_is_lower() {
    let truth = [0, 0, 1, 2, 3, 4, 5];
    let pred = [0, 0, -3, -3, -2, -2, -1];
    assert_eq!(evaluate(&truth, &pred).unwrap()["ari"], 1.0);
    let data =
        align(Clustering::new("truth", &truth), vec![Clustering::new("pred", &pred)], Rules::default())
            .unwrap();
    assert!(
        data.explain(0, &Options::default(), &ExplainOptions::default()).unwrap().merged.worst.is_empty()
    );

    assert_eq!(evaluate(&truth, &[0, 0, -3, -3, -2, -2, -4]).unwrap().pred_clusters, 4);
    assert_eq!(evaluate(&pred, &truth).unwrap().truth_clusters, 4);
    let options = Options { rules: with_noise(Noise::Cluster), ..Default::default() };
    assert_eq!(options.evaluate(&truth, &pred).unwrap().pred_clusters, 4);
}

#[test]
fn notes_hold_their_facts() {
    let notes = evaluate(&TRUTH, &PRED).unwrap().notes;
    assert!(notes.contains(&Note::Noise { side: Side::Pred, items: 2, dropped: false }), "{notes:?}");
    let notes = aligned(with_noise(Noise::Drop)).evaluate(0, &Options::default()).unwrap().notes;
    assert!(notes.contains(&Note::Coverage { scored: 3, given: 5 }), "{notes:?}");
}

/// A front end that offers only the rule for missing labels.
struct Menu;

impl Wording for Menu {
    fn name(&self, remedy: &Remedy) -> Option<String> {
        match remedy {
            Remedy::Set { setting: Setting::Missing, value: Some(value) } => Some(format!("Gaps > {value}")),
            _ => None,
        }
    }
}

#[test]
fn a_front_end_words_the_remedies_that_it_offers() {
    let error = evaluate(&[Some(0), None], &[0, 0]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::MissingLabels);
    let remedies: Vec<Remedy> = error.advice().iter().flat_map(|advice| advice.remedies().to_vec()).collect();
    assert!(remedies.contains(&Setting::Missing.to(Missing::Drop)));
    assert!(remedies.contains(&Setting::SampledTruth.to(Sampling::BySize)));

    let message = error.worded(&Menu);
    assert!(message.contains("Gaps > drop"), "{message}");
    assert!(!message.contains("sampl"), "{message}");
    assert!(!error.to_string().contains("--"), "{error}");
}

#[test]
fn an_index_that_needs_points_names_its_task() {
    let options = Options { metrics: "silhouette".parse().unwrap(), ..Default::default() };
    let advice = options.evaluate(&TRUTH, &PRED).unwrap_err().advice();
    assert_eq!(advice[0].remedies(), [Remedy::Use(Task::Internal)]);
}

#[test]
fn labels_keep_their_type_in_a_result() {
    let explanation =
        aligned(Rules::default()).explain(0, &Options::default(), &ExplainOptions::default()).unwrap();
    assert_eq!(explanation.merged.worst[0].label, OwnedLabel::from(Label::Int(7)));
}

#[test]
fn results_serialise_in_the_shape_of_the_commands_json() {
    let options = Options { metrics: "pairwise".parse().unwrap(), ..Default::default() };
    let data = aligned(Rules::default());
    // Of the 3 pairs in cluster 7 and the 4 true pairs, 1 is both.
    let metrics = json!({"pairwise_precision": 1.0 / 3.0, "pairwise_recall": 0.25, "pairwise_f": 2.0 / 7.0});

    let evaluation = serde_json::to_value(data.evaluate(0, &options).unwrap()).unwrap();
    assert_eq!(evaluation["metrics"], metrics);
    assert_eq!(evaluation["pred_clusters"], 3);
    assert!(evaluation["notes"][0].is_string());

    let explanation = data.explain(0, &options, &ExplainOptions::default()).unwrap();
    let explanation = serde_json::to_value(explanation).unwrap();
    assert_eq!(explanation["metrics"], metrics);
    assert_eq!(explanation["merged"][0]["false_pairs"], 2);
    assert_eq!(explanation["totals"]["missed_pairs"], 3);

    let comparison = serde_json::to_value(data.compare(0, 0, &options, 5).unwrap()).unwrap();
    assert_eq!(comparison["metrics"]["pairwise_recall"]["difference"], 0.0);
}

#[test]
fn references_and_options_keep_noise_and_missing_labels() {
    let truth = [0, 0, 1, 1];
    let pred = [-1, -1, 5, 5];
    let borrowed: Vec<&i32> = pred.iter().collect();
    assert_eq!(clusterscore::evaluate(&truth, &borrowed).unwrap().pred_clusters, 3);

    let name = String::from("ann");
    let partial = [None, None, Some(name.as_str()), Some(name.as_str())];
    let owned = partial.map(|label| label.map(String::from));
    let refusal = clusterscore::evaluate(&truth, &owned).unwrap_err();
    assert_eq!(clusterscore::evaluate(&truth, &partial).unwrap_err(), refusal);
}
