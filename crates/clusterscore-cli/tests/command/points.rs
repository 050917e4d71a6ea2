//! `internal` and `sweep`.

use crate::support::{Folder, assert_close, assert_has};

fn with_points_and_edges() -> Folder {
    let folder = Folder::new();
    folder.write("points.csv", "x,y\n0.5,0\n1.5,0\n3.5,0\n5.25,0\n");
    folder.write("edges.csv", "source,target,similarity\n0,1,0.9\n2,3,0.8\n1,2,0.4\n");
    folder
}

#[test]
fn internal_scores_points_and_exports_them() {
    let folder = with_points_and_edges();
    let found = folder.json("internal points.csv exact.txt --per-item each.csv");
    // 1 - a/b, where a is the distance to the point's partner and b the mean distance to the other two.
    let silhouettes = [1.0 - 1.0 / 3.875, 1.0 - 1.0 / 2.875, 1.0 - 1.75 / 2.5, 1.0 - 1.75 / 4.25];
    assert_close(&found["metrics"]["silhouette"], silhouettes.iter().sum::<f64>() / 4.0);
    assert!(found["inputs"][0].as_str().unwrap().starts_with("points.csv"));
    assert_has(&folder.read("each.csv"), "item,cluster,silhouette,nearest\n0,7,0.7419");
}

#[test]
fn sweep_writes_the_labels_at_the_best_or_a_given_threshold() {
    let folder = with_points_and_edges();
    let found = folder.json("sweep truth.txt --edges edges.csv --write-labels best.txt");
    assert_close(&found["best"]["pairwise_f"]["threshold"], 0.8);
    assert_eq!(folder.read("best.txt"), "0\n0\n1\n1\n");
    let strict = folder.run("sweep truth.txt --edges edges.csv --write-labels - --threshold 0.85");
    assert_eq!(strict.stdout, "0\n0\n1\n2\n");
}

#[test]
fn sweep_builds_a_graph_and_keeps_the_truths_ids() {
    let folder = with_points_and_edges();
    folder.write("truth.csv", "id,truth\np,ann\nq,ann\nr,bob\ns,bob\n");
    let found = folder
        .json("sweep truth.csv --features points.csv --knn 9 --distance euclidean --write-labels best.csv");
    assert_close(&found["best"]["pairwise_f"]["threshold"], 1.75);
    assert_has(found["inputs"][1].as_str().unwrap(), "; 3 neighbours of each by euclidean.");
    assert_eq!(folder.read("best.csv"), "id,label\np,0\nq,0\nr,1\ns,1\n");
}

#[test]
fn sweep_refuses_to_write_labels_without_a_threshold() {
    let folder = with_points_and_edges();
    let sweep = "sweep truth.txt --edges edges.csv --write-labels best.txt";
    folder.assert_refused(&format!("{sweep} --threshold nan"), "the threshold is NaN");
    folder.assert_refused(&format!("{sweep} -m entropy_pred"), "Choose one with `--threshold`");
    assert!(!folder.path("best.txt").exists());
}

#[test]
fn written_labels_read_back_the_same() {
    let folder = with_points_and_edges();
    folder.write("truth.csv", "id,truth\n@ann,ann\n-dQw4,ann\n'@ann,bob\n\" a,\"\"b\",bob\n");
    let sweep = "sweep truth.csv --features points.csv --knn 3 --distance euclidean --write-labels";
    for name in ["best.csv", "best.tsv", "best.txt", "best.jsonl", "best.json", "best.parquet", "best.npy"] {
        folder.run(&format!("{sweep} {name}"));
        let found = folder.json(&format!("eval truth.csv {name}"));
        assert_close(&found["runs"][0]["metrics"]["pairwise_f"], 1.0);
    }
    assert_has(&folder.read("best.csv"), "\n\"'@ann\",0\n");
    assert_has(&folder.read("best.jsonl"), "{\"id\": \"@ann\", \"label\": 0}\n");
    assert!(std::fs::read(folder.path("best.npy")).unwrap().starts_with(b"\x93NUMPY"));

    folder.write("truth.csv", "id,truth\na\x07,ann\nb,ann\nc,bob\nd,bob\n");
    folder.assert_refused(&format!("{sweep} best.csv"), "would not read back the same");
    folder.run(&format!("{sweep} best.jsonl"));
}

#[test]
fn outputs_that_clash_or_mislead_are_refused_before_any_input_is_read() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("sub")).unwrap();
    let examples = [
        ("explain absent absent --per-item y.csv -o sub/../y.csv", "would be overwritten"),
        ("explain absent absent --per-item y.json", "End it with `.csv`"),
        ("report absent absent -o r.pdf", "End it with `.html`"),
        ("sweep absent --edges absent --write-labels l.npz", "`.jsonl`"),
    ];
    for (line, message) in examples {
        folder.assert_refused(line, message);
    }
}

#[test]
fn the_default_metrics_are_those_of_the_command() {
    let folder = with_points_and_edges();
    for line in ["internal points.csv exact.txt", "sweep truth.txt --edges edges.csv"] {
        assert_eq!(folder.json(&format!("{line} --metrics default")), folder.json(line));
    }
    let found = folder.json("internal points.csv exact.txt --metrics default,inertia");
    assert!(found["metrics"]["silhouette"].is_number());
    assert_close(&found["metrics"]["inertia"], 2.0 * 0.5 * 0.5 + 2.0 * 0.875 * 0.875);
}

#[test]
fn edges_may_name_the_items_that_a_sampled_truth_leaves_out() {
    let folder = Folder::new();
    folder.write("sample.csv", "id,label\n11,ann\n12,ann\n13,bob\n14,bob\n");
    folder.write("edges.csv", "source,target,similarity\n1,2,0.95\n11,12,0.9\n13,14,0.8\n2,11,0.7\n");
    let found = folder.json("sweep sample.csv --edges edges.csv --sampled-truth uniform");
    assert_eq!(found["items"], 6);
    // Each of ann's items has one true partner and two false ones, and each of bob's one true.
    assert_close(&found["curve"][3]["pairwise_precision"], 4.0 / 8.0);
    folder.assert_refused("sweep sample.csv --edges edges.csv", "`--sampled-truth`");

    folder.write("minus.txt", "0\n0\n-1\n-1\n");
    folder.assert_refused("eval minus.txt merged.txt --sampled-truth uniform", "outside the sample empty");
}
