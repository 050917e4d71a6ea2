//! The native binary runs the same command that the Python tests cover in depth.

use std::process::Command;

#[test]
fn it_scores_files_and_refuses_bad_ones() {
    let folder = tempfile::tempdir().unwrap();
    for (name, labels) in [("truth", "a\na\nb\nb\n"), ("pred", "0\n0\n0\n1\n"), ("short", "0\n")] {
        std::fs::write(folder.path().join(name), labels).unwrap();
    }
    let eval = |pred| {
        let words = ["eval", "truth", pred, "--metrics", "pairwise_f", "--format", "csv"];
        Command::new(env!("CARGO_BIN_EXE_clusterscore")).args(words).current_dir(&folder).output().unwrap()
    };
    assert!(eval("pred").stdout.ends_with(b"pred,4,2,2,0,1,0.4\n"));
    assert_eq!(eval("short").status.code(), Some(2));
}
