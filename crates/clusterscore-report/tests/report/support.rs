//! The inputs that the tests share.
//!
//! The truth is {0, 1} {2, 3}, which has two pairs. The run "merged" is {0, 1, 2} {3}. It has three pairs and one
//! is true, so its pairwise precision is 1/3, its recall 1/2 and its F 0.4. The run "exact" is the truth.

use clusterscore::{Aligned, Clustering, Options, Rules, Run, align};
use clusterscore_report::views::EvaluationView;
use clusterscore_report::{Format, Style, View, render};
use serde_json::Value;

pub fn truth() -> Clustering {
    Clustering::new("truth", &["ann", "ann", "bob", "bob"])
}

pub fn merged() -> Clustering {
    Clustering::new("merged", &[7, 7, 7, 8])
}

pub fn exact() -> Clustering {
    Clustering::new("exact", &[7, 7, 8, 8])
}

pub fn aligned(preds: Vec<Clustering>) -> Aligned {
    align(truth(), preds, Rules::default()).unwrap()
}

pub fn options(metrics: &str) -> Options {
    Options { metrics: metrics.parse().unwrap(), ..Options::default() }
}

pub fn scored(preds: Vec<Clustering>, metrics: &str) -> EvaluationView {
    let aligned = aligned(preds);
    let run = |index| Run::new(aligned.name(index), aligned.evaluate(index, &options(metrics)).unwrap());
    EvaluationView { runs: (0..aligned.predictions()).map(run).collect(), inputs: Vec::new() }
}

pub fn styled(view: &dyn View, format: Format, style: Style) -> String {
    render(view, Some(format), style).unwrap()
}

pub fn text(view: &dyn View, format: Format) -> String {
    styled(view, format, Style::default())
}

pub fn json(view: &dyn View) -> Value {
    serde_json::from_str(&text(view, Format::Json)).unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// Checks that a row with these cells is in each of the four formats for people.
#[track_caller]
pub fn assert_row(view: &dyn View, cells: &[&str]) {
    let table = text(view, Format::Table);
    let words: Vec<&str> = table.split_whitespace().collect();
    assert_has(&words.join(" "), &cells.join(" "));
    assert_has(&text(view, Format::Markdown), &format!("| {} |", cells.join(" | ")));
    assert_has(&text(view, Format::Latex), &cells.join(" & ").replace('%', "\\%"));

    let mut html = String::new();
    for element in text(view, Format::Html).replace("</td>", "|").split('<') {
        html += element.split_once('>').map_or("", |(_tag, content)| content);
    }
    assert_has(&html, &(cells.join("|") + "|"));
}
