//! Judged pairs, and pairs between two tables. Each expected value is counted in the comment above it.

use clusterscore::building::{GraphSource, sweep_graph};
use clusterscore::sweep::SweepOptions;
use clusterscore::{Result, Run, Sides};
use clusterscore_io::{ReadOptions, RowLayout, SweepTruth, TableSource, read_sweep_truth};

use crate::support::{Folder, assert_refused, evaluate};

fn scores(truth: &str, pred: &str, options: &ReadOptions) -> Result<Run> {
    let folder = Folder::new();
    let preds = if pred.is_empty() { Vec::new() } else { vec![folder.write("p.csv", pred)] };
    evaluate(&folder.write("t.csv", truth), &preds, options)
}

fn precision_and_recall(truth: &str, pred: &str, options: &ReadOptions) -> [f64; 2] {
    let run = scores(truth, pred, options).unwrap();
    [run["pairwise_precision"], run["pairwise_recall"]]
}

fn with_tables(tables: &str) -> ReadOptions {
    ReadOptions { tables: Some(tables.parse().unwrap()), ..ReadOptions::default() }
}

#[test]
fn judged_pairs_need_no_option() {
    // The truth calls ab, cd and ef the same. The prediction joins ab and ac.
    let truth = "id_l,id_r,is_match\na,b,yes\nc,d,yes\ne,f,yes\na,c,no\nb,f,no\nd,e,unsure\n";
    let examples = [
        (truth, "id,cluster\na,0\nb,0\nc,0\nd,1\ne,2\nf,3\ng,0\n"),
        (truth, "id1,id2\na,b\nb,c\n"),
        (truth, "id_a,id_b,pred\nb,a,1\nc,d,0\ne,f,0\na,c,1\nb,f,0\nd,e,1\n"),
        ("id_a,id_b,label,prediction\na,b,1,1\nc,d,1,0\ne,f,1,0\na,c,0,1\nb,f,0,0\n", ""),
    ];
    for (truth, pred) in examples {
        assert_eq!(precision_and_recall(truth, pred, &ReadOptions::default()), [0.5, 1.0 / 3.0], "{pred}");
    }
}

#[test]
fn pairs_that_are_all_called_the_same_are_every_match() {
    // Of the three predicted pairs, ab is true.
    let pred = "id,cluster\na,0\nb,0\nc,0\n";
    assert_eq!(
        precision_and_recall("id_l,id_r,label\na,b,1\n", pred, &ReadOptions::default()),
        [1.0 / 3.0, 1.0]
    );

    let truth = "id_l,id_r,label\na,b,1\nb,c,0\n";
    let layouts = Sides { truth: Some(RowLayout::Pairs), pred: None };
    let mut options = ReadOptions { layouts, ..ReadOptions::default() };
    assert_refused(scores(truth, pred, &options), "which rows count");
    options.truth_column = Some("label".into());
    assert_eq!(precision_and_recall(truth, pred, &options), [1.0 / 3.0, 1.0]);
}

#[test]
fn a_cell_that_is_no_answer_is_refused_with_its_line() {
    let rows: String = (0..600).map(|row| format!("a{row},b{row},{}\n", row % 2)).collect();
    let truth = format!("id_l,id_r,label\n{rows}x,y,0.5\n");
    assert_refused(
        scores(&truth, "id1,id2\na1,b1\n", &ReadOptions::default()),
        "line 602: \"0.5\" does not say",
    );
}

#[test]
fn two_tables_whose_ids_both_run_from_one() {
    // One of the two predicted links is among the three true ones. As ids of one table, all would be one cluster.
    let gold = "1,2\n2,3\n3,1\n";
    let found = "1,2\n2,1\n";
    let splink = "source_dataset_l,source_dataset_r,unique_id_l,unique_id_r\nabt,buy,1,2\nabt,buy,2,1\n";
    let clusters =
        "source_dataset,unique_id,cluster_id\nabt,1,0\nabt,2,1\nabt,3,2\nbuy,1,1\nbuy,2,0\nbuy,3,3\n";
    let examples = [
        (format!("ltable_id,rtable_id\n{gold}"), format!("tableA_id,tableB_id\n{found}"), None),
        (format!("id1,id2\n{gold}"), format!("id1,id2\n{found}"), Some("left,right")),
        (format!("id1,id2\n{gold}"), splink.into(), Some("abt,buy")),
        (format!("id1,id2\n{gold}"), clusters.into(), Some("abt,buy")),
    ];
    for (truth, pred, tables) in examples {
        if let Some(tables) = tables {
            let refusal = scores(&truth, &pred, &ReadOptions::default()).unwrap_err();
            assert!(refusal.to_string().contains(&format!("tables = {tables}")), "{refusal}");
        }
        let options = tables.map(with_tables).unwrap_or_default();
        assert_eq!(precision_and_recall(&truth, &pred, &options), [0.5, 1.0 / 3.0], "{pred}");
    }
    let as_one =
        precision_and_recall(&format!("id1,id2\n{gold}"), &format!("id1,id2\n{found}"), &with_tables("one"));
    assert_eq!(as_one, [1.0, 1.0 / 3.0]);
}

#[test]
fn options_about_pairs_are_never_ignored() {
    let labels = "id,label\na,0\nb,0\n";
    let ends = ReadOptions {
        source_columns: vec!["x".into()],
        target_columns: vec!["y".into()],
        ..ReadOptions::default()
    };
    assert_refused(scores(labels, labels, &ends), "no input is pairs from column \"x\"");
    assert_refused(scores(labels, labels, &with_tables("one")), "no tables to name");
    let layouts = Sides { truth: Some(RowLayout::Labels), pred: Some(RowLayout::Pairs) };
    let mixed = ReadOptions { layouts, ..ReadOptions::default() };
    assert_refused(scores("truth,pred\n0,0\n", "", &mixed), "a file for each side");
}

#[test]
fn a_prediction_without_links_finds_nothing() {
    let run = scores("id,label\na,0\nb,0\n", "id_l,id_r\n", &ReadOptions::default()).unwrap();
    assert_eq!([run["link_recall"], run["reduction_ratio"]], [0.0, 1.0]);
}

#[test]
fn edges_list_the_items_that_a_truth_of_pairs_leaves_out() {
    let folder = Folder::new();
    let truth = TableSource::Path(folder.write("t.csv", "ltable_id,rtable_id\n1,2\n2,1\n3,3\n"));
    let edges = TableSource::Path(
        folder.write("e.csv", "ltable_id,rtable_id,similarity\n1,2,0.9\n4,4,0.8\n2,1,0.7\n"),
    );
    let SweepTruth { truth, graph } =
        read_sweep_truth(&truth, Some(&edges), &ReadOptions::default(), &mut Vec::new()).unwrap();
    let sweep =
        sweep_graph(truth, |_| Ok(GraphSource::Edges(graph.unwrap())), None, &SweepOptions::default())
            .unwrap();
    // 2 TP / (true pairs + predicted pairs), with three true pairs.
    let curve = sweep.curves.iter().find(|curve| curve.metric.id == "pairwise_f").unwrap();
    assert_eq!(curve.values, [2.0 / 4.0, 2.0 / 5.0, 4.0 / 6.0]);
    assert!(sweep.best("bcubed_f").is_none());
}
