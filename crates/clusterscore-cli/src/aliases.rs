//! Two spellings of the command line that the parser cannot accept by itself.

use std::ffi::OsString;

/// learn-to-cluster's script has no subcommand, so a line that starts with one of its flags means `eval`.
fn insert_eval(words: &mut Vec<OsString>) {
    let Some(first) = words.get(1) else { return };
    let first = first.to_string_lossy();
    if ["--gt_labels", "--pred_labels", "--metric"].iter().any(|flag| first.starts_with(flag)) {
        words.insert(1, "eval".into());
    }
}

/// What follows `--ci` is its level if it is a number, and otherwise a file. The parser needs `--ci=LEVEL`.
fn attach_ci_level(words: &mut Vec<OsString>) {
    let is_number = |word: &OsString| word.to_string_lossy().parse::<f64>().is_ok();
    if let Some(at) = words.array_windows().position(|[flag, next]| flag == "--ci" && is_number(next)) {
        let level = words.remove(at + 1);
        words[at].push("=");
        words[at].push(level);
    }
}

/// The command line as the parser expects it. The first word is the program's name.
pub fn normalised(mut words: Vec<OsString>) -> Vec<OsString> {
    insert_eval(&mut words);
    attach_ci_level(&mut words);
    words
}
