//! One clustering in every layout gives the right score, or a refusal whose advice does.

use std::path::PathBuf;

use clusterscore::wording::{Remedy, Setting};
use clusterscore::{Error, Family, Side, evaluate as in_memory};
use clusterscore_io::{ReadOptions, RowLayout};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Folder, assert_refused, evaluate};

#[derive(Clone, Copy, Debug)]
enum Form {
    Table,
    LabelFirst,
    Decoys,
    Lines,
    Rows,
    Records,
    RecordLines,
    Folders,
    Pairs,
}

const FORMS: [Form; 9] = {
    use Form::*;
    [Table, LabelFirst, Decoys, Lines, Rows, Records, RecordLines, Folders, Pairs]
};

impl Form {
    fn layout(self) -> RowLayout {
        match self {
            Self::Table | Self::LabelFirst | Self::Decoys => RowLayout::Labels,
            Self::Pairs => RowLayout::Pairs,
            _ => RowLayout::Clusters,
        }
    }

    /// Writes the items in `order`.
    fn write(self, folder: &Folder, name: &str, labels: &[u8], order: &[usize]) -> PathBuf {
        let mut clusters: Vec<Vec<String>> = vec![Vec::new(); 256];
        for &item in order {
            clusters[usize::from(labels[item])].push(format!("r{item}"));
        }
        clusters.retain(|members| !members.is_empty());
        let by_item = |line: &dyn Fn(usize, u8) -> String| -> String {
            order.iter().map(|&item| line(item, labels[item]) + "\n").collect()
        };
        let by_cluster = |line: &dyn Fn(usize, &[String]) -> String| -> Vec<String> {
            clusters.iter().enumerate().map(|(number, members)| line(number, members)).collect()
        };
        let records =
            by_cluster(&|number, members| format!("{{\"cluster\": {number}, \"faces\": {members:?}}}"));
        let text = match self {
            Self::Table => "token,label\n".to_owned() + &by_item(&|item, label| format!("r{item},{label}")),
            Self::LabelFirst => {
                "group;token\n".to_owned() + &by_item(&|item, label| format!("{label};r{item}"))
            }
            Self::Decoys => {
                let row = |item, label| format!("0.{item}1,{name}{item},{label},r{item}");
                format!("weight,{name}_no,label,token\n{}", by_item(&row))
            }
            Self::Lines => by_cluster(&|_, members| members.join(" ")).join("\n"),
            Self::Rows => {
                by_cluster(&|number, members| format!("{number}\t{}", members.join(","))).join("\n")
            }
            Self::Records => format!("[{}]", records.join(",")),
            Self::RecordLines => records.join("\n"),
            Self::Pairs => {
                let chain =
                    |_, members: &[String]| members.windows(2).map(|pair| pair.join(",") + "\n").collect();
                "id_l,id_r\n".to_owned() + &by_cluster(&chain).concat()
            }
            Self::Folders => {
                for (number, members) in clusters.iter().enumerate() {
                    std::fs::create_dir_all(folder.path().join(format!("{name}/{number}"))).unwrap();
                    for member in members {
                        folder.write(&format!("{name}/{number}/{member}"), "");
                    }
                }
                return folder.path().join(name);
            }
        };
        folder.write(name, text)
    }
}

/// Takes the advice of a user who knows what the files hold. False if there is none to take.
fn follow(error: &Error, forms: [Form; 2], options: &mut ReadOptions) -> bool {
    let before = format!("{options:?}");
    for remedy in error.advice().iter().flat_map(|advice| advice.remedies().to_vec()) {
        let Remedy::Set { setting, value } = remedy else { continue };
        match setting {
            Setting::TruthLayout | Setting::PredLayout => {
                let index = usize::from(setting == Setting::PredLayout);
                if value == Some(forms[index].layout().to_string()) {
                    options.layouts[Side::BOTH[index]] = Some(forms[index].layout());
                }
            }
            Setting::IdColumn | Setting::TruthIdColumn => options.id_columns = vec!["token".into()],
            _ => {}
        }
    }
    format!("{options:?}") != before
}

fn clustering() -> impl Strategy<Value = (Vec<u8>, Vec<usize>)> {
    // A cluster of three and one of two, so that no layout is also a plain list.
    let labels = prop::collection::vec(2..9u8, 15).prop_map(|rest| [vec![0, 0, 0, 1, 1], rest].concat());
    (labels.prop_shuffle(), Just((0..20).collect::<Vec<usize>>()).prop_shuffle())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_layout_gives_the_score_of_the_labels(
        (truth, truth_order) in clustering(),
        (pred, pred_order) in clustering(),
        forms in prop::array::uniform2(prop::sample::select(&FORMS[..])),
    ) {
        let folder = Folder::new();
        let truth_path = forms[0].write(&folder, "t", &truth, &truth_order);
        let pred_paths = [forms[1].write(&folder, "p", &pred, &pred_order)];
        let mut options = ReadOptions::default();
        let run = loop {
            match evaluate(&truth_path, &pred_paths, &options) {
                Ok(run) => break run,
                Err(error) => prop_assert!(follow(&error, forms, &mut options), "{error}"),
            }
        };
        let expected = in_memory(&truth, &pred).unwrap();
        prop_assert!(run.get("pairwise_f").is_some());
        prop_assert_eq!(run.get("ari").is_none(), matches!(forms, [Form::Pairs, Form::Pairs]));
        for score in run.iter().filter(|score| score.metric.family != Family::Links) {
            prop_assert!((score.value.unwrap() - expected[score.metric.id]).abs() < 1e-12, "{}", score.metric.id);
        }
    }
}

fn pairwise_f(truth: &str, pred: &str, options: &ReadOptions) -> clusterscore::Result<f64> {
    let folder = Folder::new();
    Ok(evaluate(&folder.write("t.csv", truth), &[folder.write("p.csv", pred)], options)?["pairwise_f"])
}

#[test]
fn ids_within_sources_are_joined_however_long_the_first_source_is() {
    // Record i of the left table is record i + 1 of the right.
    let rows =
        |source: &'static str, shift: usize| (0..900).map(move |i| format!("{source},{},{i}\n", i + shift));
    let truth: String = rows("l", 0).chain(rows("r", 1)).collect();
    let pred: String = rows("r", 1).chain(rows("l", 0)).collect();
    let header = |labels| format!("source_dataset,unique_id,{labels}\n");
    assert_eq!(
        pairwise_f(&(header("truth") + &truth), &(header("cluster_id") + &pred), &ReadOptions::default()),
        Ok(1.0)
    );

    let links: String = (0..450).map(|i| format!("0.9,l,r,{i},{}\n", i + 1)).collect();
    let links =
        format!("match_probability,source_dataset_l,source_dataset_r,unique_id_l,unique_id_r\n{links}");
    // Half the true pairs, and no false one.
    assert_eq!(pairwise_f(&(header("truth") + &truth), &links, &ReadOptions::default()), Ok(2.0 / 3.0));
}

#[test]
fn files_that_could_mean_two_things_are_refused() {
    let labels = "id,label\na1,0\nb1,0\na2,1\nb2,1\na3,2\nb3,2\n";
    let examples = [
        ("idAbt,idBuy\na1,b1\na2,b2\na3,b3\n", labels, "or two items that match"),
        ("a1,b1\na2,b2\na3,b3\n", "a1,b2\na2,b3\na3,b1\n", "or two items that match"),
        ("D1,D2\n1,11\n2,12\n3,13\n", "D1,D2\n1,12\n2,13\n3,11\n", "or two items that match"),
        ("id_a,id_b,ok\na1,b1,1\na1,b2,0\n", labels, "which rows count"),
        ("id1,id2\n1,2\n2,3\n", "id1,id2\n1,3\n2,2\n", "in one table or in two"),
        ("id,label\na1,0\nb1,0 1\na2,1\n", labels, "one label or several"),
        ("id,path,label\n0,a,0\n1,b,0\n2,c,1\n", "id,path,pred\n0,c,1\n1,b,0\n2,a,0\n", "which ids join"),
    ];
    for (truth, pred, phrase) in examples {
        assert_refused(pairwise_f(truth, pred, &ReadOptions::default()), phrase);
    }
}

#[test]
fn lists_and_counters_beside_the_labels_change_nothing() {
    let records = |topics: [u8; 4]| {
        let record = |doc: usize| {
            format!(r#"{{"doc": "d{doc}", "topic": {}, "bbox": [1{doc}, 2{doc}]}}"#, topics[doc])
        };
        format!("[{}]", [0, 1, 2, 3].map(record).join(","))
    };
    let options = ReadOptions::default();
    assert_eq!(pairwise_f(&records([0, 0, 1, 1]), &records([0, 1, 0, 1]), &options), Ok(0.0));
    let truth = "index,id,label\n0,a,0\n1,b,0\n2,c,1\n";
    assert_eq!(pairwise_f(truth, "index,id,label\n0,c,1\n1,b,0\n2,a,0\n", &options), Ok(1.0));
}

#[test]
fn members_may_fill_several_columns_and_hold_bars() {
    let truth = "id,label\nx|1,0\nx|2,0\ny|1,0\nx|3,1\ny|2,1\ny|3,1\n";
    let mut options = ReadOptions::default();
    options.layouts.pred = Some(RowLayout::Clusters);
    for pred in
        ["OG0: x|1 x|2 y|1\nOG1: x|3 y|2 y|3\n", "Orthogroup\tx\ty\nOG0\tx|1, x|2\ty|1\nOG1\tx|3\ty|2, y|3\n"]
    {
        assert_eq!(pairwise_f(truth, pred, &options), Ok(1.0), "{pred}");
    }
}

#[test]
fn one_to_one_matches_of_overlapping_numbers_need_their_tables() {
    let layouts = clusterscore::Sides { truth: Some(RowLayout::Pairs), pred: Some(RowLayout::Pairs) };
    let options = ReadOptions { layouts, ..ReadOptions::default() };
    let links = "D1,D2\n1,2\n2,1\n3,4\n";
    assert_refused(pairwise_f(links, links, &options), "in one table or in two");
}

#[test]
fn a_named_column_that_is_absent_is_an_error() {
    let options = ReadOptions { pred_columns: vec!["cluster".into()], ..ReadOptions::default() };
    assert_refused(pairwise_f("id,label\n1,0\n2,0\n", "id\n1\n2\n", &options), "has no column \"cluster\"");
}
