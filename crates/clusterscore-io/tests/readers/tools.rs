//! Files in the shapes that other tools write. Each holds the clusters {a1, a2, a3} and {b1, b2}.

use std::sync::Arc;

use arrow_array::builder::{ListBuilder, StringBuilder};
use arrow_array::{ArrayRef, StringArray};
use clusterscore::{Result, Run};
use clusterscore_io::{Header, ReadOptions, RowLayout};

use crate::support::{Folder, assert_refused, evaluate, integers, rows, rows_at, xlsx};

/// Of its four pairs, a1-a2 and b1-b2 are among the four of each file below.
const TRUTH: &str = "id,label\na1,0\na2,0\na3,1\nb1,1\nb2,1\n";

fn against_truth(name: &str, pred: &str, options: &ReadOptions) -> Result<Run> {
    let folder = Folder::new();
    evaluate(&folder.write("t.csv", TRUTH), &[folder.write(name, pred)], options)
}

#[test]
fn they_need_no_option() {
    let examples = [
        ("gephi.csv", "Id,Label,timeset,modularity_class\na1,,,0\na2,,,0\na3,,,0\nb1,,,1\nb2,,,1\n"),
        ("infomap.clu", "# node_id module flow\na1 1 0.5\na2 1 0.2\na3 1 0.1\nb1 2 0.1\nb2 2 0.1\n"),
        ("words.csv", "barcode,kind\na1,x\na2,x\na3,x\nb1,y\nb2,y\n"),
        (
            "authors.json",
            r#"{"7": {"cluster_id": "7", "signature_ids": ["a1", "a2", "a3"], "version": -1},
                "8": {"cluster_id": "8", "signature_ids": ["b1", "b2"], "version": -1}}"#,
        ),
        ("columns.json", r#"{"cluster": {"a1": 0, "a2": 0, "a3": 0, "b1": 1, "b2": 1}}"#),
        (
            "index.json",
            r#"{"a1": {"cluster": 0}, "a2": {"cluster": 0}, "a3": {"cluster": 0}, "b1": {"cluster": 1},
                "b2": {"cluster": 1}}"#,
        ),
    ];
    for (name, pred) in examples {
        assert_eq!(against_truth(name, pred, &ReadOptions::default()).unwrap()["pairwise_f"], 0.5, "{name}");
    }
}

#[test]
fn two_columns_that_could_be_the_labels_are_refused() {
    let pred = "a1 0 10\na2 0 10\na3 0 20\nb1 1 20\nb2 1 20\n";
    assert_refused(
        against_truth("p.txt", pred, &ReadOptions::default()),
        "which column holds the prediction",
    );
}

#[test]
fn kaldis_speakers_lead_their_utterances() {
    let folder = Folder::new();
    let truth = folder.write("spk2utt", "s1 s1-1 s1-2\ns2 s2-1 s2-2\n");
    let pred = [folder.write("p.txt", "s1-1 0\ns1-2 0\ns2-1 0\ns2-2 1\n")];
    let mut options = ReadOptions::default();
    assert_refused(evaluate(&truth, &pred, &options), "the members of a cluster");
    options.layouts.truth = Some(RowLayout::Clusters);
    assert_eq!(evaluate(&truth, &pred, &options).unwrap()["pairwise_f"], 2.0 / 5.0);
}

#[test]
fn a_column_of_lists_holds_members_unless_the_rows_are_items() {
    let lists = |rows: [&[&str]; 2]| -> ArrayRef {
        let mut builder = ListBuilder::new(StringBuilder::new());
        builder.extend(rows.map(|row| Some(row.iter().map(Some))));
        Arc::new(builder.finish())
    };
    let folder = Folder::new();
    let genes = lists([&["a1", "a2"], &["b1"]]);
    let clusters =
        folder.parquet("c.parquet", vec![("cluster", integers([7, 8])), ("genes", Arc::clone(&genes))]);
    assert_eq!(rows_at(&clusters).unwrap(), "a1=7 a2=7 b1=8");

    let ids: ArrayRef = Arc::new(StringArray::from(vec!["p", "q"]));
    let items =
        folder.parquet("i.parquet", vec![("id", ids), ("cluster", integers([7, 8])), ("genes", genes)]);
    assert_eq!(rows_at(&items).unwrap(), "p=7 q=8");
}

#[test]
fn headings_and_comments_are_no_items() {
    assert_eq!(rows("s1.pa", "VQ PARTITIONING 2.0\n2\n3\nDataGen\n----------\n1\n1\n2\n").unwrap(), "1 1 2");
    assert_eq!(rows("l.txt", "#run7\n1\n1\n#second half\n2\n2\n").unwrap(), "1 1 2 2");
    assert_eq!(rows("l.csv", "id,label\n1,5\n2,5\n#rest\n3,6\n").unwrap(), "1=5 2=5 3=6");
    assert_refused(rows("l.csv", "id,label\na,x\n\"id\",\"label\"\nb,y\n"), "repeats the header");
    assert_refused(rows("out.I20", "# cline: mcl\n(mclheader\nmcltype matrix\n"), "MCL's native format");
}

#[test]
fn a_first_row_that_may_be_a_header_needs_a_choice() {
    let folder = Folder::new();
    let truth = folder.write("t.txt", format!("celltype\n{}", "B\nT\n".repeat(10)));
    let pred = [folder.write("p.txt", format!("annotation\n{}", "x\nx\ny\ny\n".repeat(5)))];
    assert_refused(evaluate(&truth, &pred, &ReadOptions::default()), "may be an item or a header");
    let options = ReadOptions { header: Header::Yes, ..ReadOptions::default() };
    assert_eq!(evaluate(&truth, &pred, &options).unwrap().items, 20);

    let truth = folder.write("t.csv", "wer,art\nann,x\nbob,x\n");
    let pred = [folder.write("p.csv", "wer,k\nann,1\nbob,1\n")];
    assert_refused(evaluate(&truth, &pred, &ReadOptions::default()), "may be an item or a header");
}

#[test]
fn shuffled_ids_may_be_row_numbers() {
    let folder = Folder::new();
    let truth = folder.write("t.csv", "node,club\n3,b\n1,a\n4,b\n2,a\n");
    let pred = [folder.write("p.clu", "*Vertices 4\n1\n1\n2\n2\n")];
    assert_refused(evaluate(&truth, &pred, &ReadOptions::default()), "by_row_number");
    let options = ReadOptions { by_row_number: true, ..ReadOptions::default() };
    assert_eq!(evaluate(&truth, &pred, &options).unwrap()["pairwise_f"], 1.0);
}

#[test]
fn a_path_may_name_its_sheet() {
    let folder = Folder::new();
    folder.write("book.xlsx", xlsx(&[("Old", "1\n2"), ("New run", "3\n4")]));
    assert_eq!(rows_at(&folder.path().join("book.xlsx:new run")).unwrap(), "3 4");
    assert_refused(rows_at(&folder.path().join("book.xlsx")), "book.xlsx:Old");
    assert_refused(rows_at(&folder.path().join("book.xlsx:Other")), "no such sheet");
}

#[test]
fn a_repeated_id_is_found_in_a_table_that_streams() {
    const ROWS: i64 = 2_100_000;
    let folder = Folder::new();
    let with_ids = |ids: Vec<i64>| {
        let labels = || integers((0..ROWS).map(|row| row % 5));
        let path =
            folder.parquet("t.parquet", vec![("id", integers(ids)), ("truth", labels()), ("pred", labels())]);
        evaluate(&path, &[], &ReadOptions::default())
    };
    // Small ids and large ones are checked in different ways.
    for step in [1, 1 << 32] {
        let mut ids: Vec<i64> = (0..ROWS).map(|row| row * step).collect();
        assert_eq!(with_ids(ids.clone()).unwrap().items, ROWS as u64);
        ids[2_000_000] = ids[7];
        assert_refused(
            with_ids(ids),
            &format!("row 2000001: duplicate id \"{}\", first seen at row 8", 7 * step),
        );
    }
}
