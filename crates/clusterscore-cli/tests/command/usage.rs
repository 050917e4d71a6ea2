//! Refusals, notes, help and completions.

use crate::support::{Folder, assert_has};

#[test]
fn refusals_say_what_to_type() {
    let folder = Folder::new();
    folder.write("all.csv", "id,label\np,1\nq,1\nr,2\n");
    folder.write("some.csv", "id,label\np,1\nq,1\n");
    folder.write("twice.csv", "id,label\np,1\np,2\nq,1\nr,2\n");
    for (line, message) in [
        ("eval", "Usage"),
        ("eval truth.txt absent.txt", "error: cannot open absent.txt"),
        ("eval truth.txt merged.txt -m bcubd_f", "Did you mean bcubed_f"),
        ("eval truth.txt merged.txt -m silhouette", "`internal`"),
        ("eval truth.txt merged.txt --beta -1", "beta is -1"),
        ("eval truth.txt merged.txt --ci 95", "the confidence level is 95"),
        ("eval all.csv some.csv", "`--missing drop`"),
        ("eval all.csv twice.csv", "--overlapping`"),
        ("explain truth.txt merged.txt --top many", "or `all`"),
        ("explain truth.txt merged.txt exact.txt", "the truth and 1 prediction, and there are 2"),
        ("compare truth.txt merged.txt", "the truth and 2 predictions, and there are 1"),
        ("report truth.txt merged.txt", "`-o report.html`"),
        ("sweep truth.txt", "--edges"),
        ("metrics arii", "Did you mean ari"),
    ] {
        folder.assert_refused(line, message);
    }
}

#[test]
fn notes_name_flags_and_stay_out_of_csv() {
    const ADVICE: &str = "`--truth-noise cluster` makes -1 an ordinary label.";
    let folder = Folder::new();
    folder.write("noisy.txt", "7\n7\n8\n-1\n");
    for format in ["table", "json"] {
        let printed = folder.run(&format!("eval noisy.txt exact.txt -f {format}"));
        assert_has(&printed.stdout, ADVICE);
        assert_eq!(printed.stderr, "");
    }
    let csv = folder.run("eval noisy.txt exact.txt -f csv");
    assert_eq!(csv.stdout.lines().count(), 2);
    assert_has(&csv.stderr, ADVICE);
}

#[test]
fn metrics_lists_all_or_explains_one() {
    let folder = Folder::new();
    assert_has(&folder.run("metrics").stdout, "`clusterscore metrics`");
    let entry = folder.run("metrics ami").stdout;
    assert_has(&entry, "Vinh");
    assert!(!entry.contains("== ari"));
}

#[test]
fn help_and_the_version_are_no_errors() {
    let folder = Folder::new();
    assert_has(&folder.run("--help").stdout, "diarization");
    assert_has(&folder.run("--version").stdout, env!("CARGO_PKG_VERSION"));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        assert_has(&Folder::new().run(&format!("completions {shell}")).stdout, "truth-noise");
    }
}
