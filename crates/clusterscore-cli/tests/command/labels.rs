//! `eval`, `explain`, `compare` and `report`.

use std::fs::File;

use serde_json::json;

use crate::support::{Folder, assert_close, assert_has};

#[test]
fn eval_scores_each_prediction() {
    let printed =
        Folder::new().run("eval truth.txt merged.txt exact.txt -m pairwise_f -f csv --percent --digits 1");
    assert_has(&printed.stdout, "merged.txt,4,2,2,0,1,40.0\nexact.txt,4,2,2,0,0,100.0\n");
}

#[test]
fn eval_applies_its_options() {
    let folder = Folder::new();
    folder.write("noisy.txt", "7\n7\n-1\n-1\n");
    folder.write("counts.csv", "truth,pred,n\nann,7,2\nbob,7,1\nbob,8,1\n");
    for (arguments, expected) in [
        ("truth.txt noisy.txt", 2.0 / 3.0),
        ("truth.txt noisy.txt --noise cluster", 1.0),
        // 5 TP / (5 TP + 4 FN + FP)
        ("truth.txt merged.txt --beta 2", 5.0 / 11.0),
        ("counts.csv --count-column n", 0.4),
    ] {
        let found = folder.json(&format!("eval {arguments} -m pairwise_f"));
        assert_close(&found["runs"][0]["metrics"]["pairwise_f"], expected);
    }
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    let pred = File::open(folder.path("merged.txt")).unwrap();
    let output = folder.command("eval truth.txt - -m pairwise_f -f csv").stdin(pred).output().unwrap();
    assert!(output.stdout.ends_with(b",4,2,2,0,1,0.4\n"));
}

#[test]
fn learn_to_clusters_flags_need_no_subcommand() {
    let folder = Folder::new();
    for line in [
        "--gt_labels truth.txt --pred_labels merged.txt --metric pairwise",
        "--metric pairwise --pred_labels=merged.txt --gt_labels=truth.txt",
        "eval --gt_labels truth.txt --pred_labels merged.txt --metric pairwise",
    ] {
        let expected = json!({"pairwise_precision": 1.0 / 3.0, "pairwise_recall": 0.5, "pairwise_f": 0.4});
        assert_eq!(folder.json(line)["runs"][0]["metrics"], expected);
    }
}

#[test]
fn ci_takes_a_level_only_if_a_number_follows() {
    let folder = Folder::new();
    for (arguments, level) in [
        ("--ci truth.txt merged.txt", 95),
        ("truth.txt merged.txt --ci", 95),
        ("--ci 0.5 truth.txt merged.txt", 50),
        ("truth.txt --ci=0.9 merged.txt", 90),
    ] {
        assert_has(
            &folder.run(&format!("eval {arguments}")).stdout,
            &format!("Brackets hold {level}% intervals."),
        );
    }
    assert!(!folder.run("eval truth.txt merged.txt").stdout.contains("Brackets"));
}

#[test]
fn explain_joins_by_id_slices_and_exports_items() {
    let folder = Folder::new();
    folder.write("truth.csv", "id,truth,region\np,ann,north\nq,ann,north\nr,bob,south\ns,bob,south\n");
    folder.write("pred.csv", "id,cluster\ns,8\nr,7\nq,7\np,7\n");
    let found = folder.json("explain truth.csv pred.csv --by region --per-item items.csv");
    assert_eq!(found["merged"][0]["false_pairs"], 2);
    assert_eq!(found["split"][0]["class"], "bob");
    assert_eq!(found["by"][1]["value"], "south");
    assert_close(&found["by"][1]["metrics"]["bcubed_recall"], 0.5);
    let expected = "\
item,class,cluster,false_pairs,missed_pairs,bcubed_precision,bcubed_recall
p,ann,7,1,0,0.6666666666666666,1.0
q,ann,7,1,0,0.6666666666666666,1.0
r,bob,7,2,1,0.3333333333333333,0.5
s,bob,8,0,1,1.0,0.5
";
    assert_eq!(folder.read("items.csv"), expected);
}

#[test]
fn compare_subtracts_a_from_b() {
    let found = Folder::new().json("compare truth.txt merged.txt exact.txt --top 1");
    assert_close(&found["metrics"]["pairwise_f"]["difference"], 0.6);
    assert_eq!(found["classes"], json!({"improved": 2, "harmed": 0, "fixed": 2, "broken": 0}));
    assert_eq!(found["improved"].as_array().unwrap().len(), 1);
}

#[test]
fn a_report_is_html_whatever_its_file_is_called() {
    let folder = Folder::new();
    folder.write("points.csv", "x,y\n0.5,0\n1.5,0\n3.5,0\n5.5,0\n");
    folder.run("report truth.txt merged.txt --features points.csv -o page.out");
    let page = folder.read("page.out");
    assert_has(&page, "<h1>merged.txt against the truth</h1>");
    assert_has(&page, "Silhouettes of merged.txt");
    folder.assert_refused(
        "report truth.txt merged.txt --images absent -o page.html",
        "no item id names an image",
    );
}

#[test]
fn a_failed_gate_prints_the_results_and_exits_with_1() {
    let folder = Folder::new();
    folder.run("eval truth.txt merged.txt --fail-under pairwise_f=0.4 --fail-over vi=1");
    let printed =
        folder.run_failing("eval truth.txt exact.txt merged.txt -m nmi --fail-under pairwise_f=0.5");
    assert_has(&printed.stdout, "Pairwise F");
    assert_eq!(printed.stderr, "failed: merged.txt: pairwise_f is 0.4, which is under 0.5.\n");
    folder.assert_refused("eval truth.txt merged.txt --fail-under vi=1", "`--fail-over`");

    let classes_of = |size| (0..800).map(|item| format!("{}\n", item / size)).collect::<String>();
    folder.write("fours.txt", &classes_of(4));
    folder.write("twos.txt", &classes_of(2));
    folder.run("compare fours.txt twos.txt fours.txt --fail-if-worse");
    folder.run("compare fours.txt fours.txt twos.txt --fail-if-worse --margin 0.6");
    let printed = folder.run_failing("compare fours.txt fours.txt twos.txt --fail-if-worse");
    assert_has(&printed.stdout, "A (fours.txt) is better");
    assert_has(&printed.stderr, "twos.txt is worse than fours.txt in pairwise_f");
    folder.assert_refused("compare fours.txt fours.txt twos.txt --margin 0.1", "--fail-if-worse");
    folder.assert_refused("compare fours.txt fours.txt twos.txt --fail-if-worse --margin 1", "such as 0.01");
}
