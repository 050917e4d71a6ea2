//! The layout of each format, shown on a table of scores.

use clusterscore::Clustering;
use clusterscore::wording::{Remedy, Wording};
use clusterscore_report::views::EvaluationView;
use clusterscore_report::{Format, Style, notes, render};
use serde_json::json;

use crate::support::{assert_has, exact, json, merged, scored, text};

fn two_runs() -> EvaluationView {
    EvaluationView { inputs: vec!["truth.txt".into()], ..scored(vec![merged(), exact()], "pairwise_f") }
}

#[test]
fn text_puts_runs_side_by_side_and_stars_the_best() {
    // A column is two wider than its name, or as wide as its widest cell.
    let expected = "\
Read truth.txt

Metric        merged    exact
----------  --------  -------
Pairwise F    0.4000  1.0000*
Clusters           2       2
Singletons         1       0

4 items in 2 classes, 0 of them singletons. * marks the best.
";
    assert_eq!(text(&two_runs(), Format::Table), expected);
}

#[test]
fn text_counts_wide_characters_twice() {
    let view = scored(vec![Clustering::new("日本語の名", &[7, 7, 7, 8])], "pairwise_f");
    assert_has(&text(&view, Format::Table), "Metric        日本語の名\n----------  ------------\n");
}

#[test]
fn many_runs_keep_a_row_each() {
    assert!(text(&scored(vec![merged(); 4], "pairwise_f"), Format::Table).starts_with("Metric "));
    assert!(text(&scored(vec![merged(); 5], "pairwise_f"), Format::Table).starts_with("Run "));
}

#[test]
fn the_best_follows_the_metric_and_a_tie_has_none() {
    assert_has(&text(&scored(vec![merged(), exact()], "vi"), Format::Markdown), "| exact | **0.0000** |");
    assert!(!text(&scored(vec![exact(), exact()], "vi"), Format::Markdown).contains('*'));
}

#[test]
fn markdown_has_a_row_for_each_run() {
    let expected = "\
| Run | Pairwise F | Clusters | Singletons |
| :-- | --: | --: | --: |
| merged | 0.4000 | 2 | 1 |
| exact | **1.0000** | 2 | 0 |

4 items in 2 classes, 0 of them singletons.
";
    assert_eq!(text(&two_runs(), Format::Markdown), expected);
}

#[test]
fn latex_typesets_only_the_table() {
    let expected = r"\begin{tabular}{lrrr}
\hline
Run & Pairwise F & Clusters & Singletons \\
\hline
merged & 0.4000 & 2 & 1 \\
exact & \textbf{1.0000} & 2 & 0 \\
\hline
\end{tabular}

% 4 items in 2 classes, 0 of them singletons.
";
    assert_eq!(text(&two_runs(), Format::Latex), expected);
}

#[test]
fn csv_names_its_columns_by_id() {
    let expected = "\
name,items,truth_clusters,pred_clusters,truth_singletons,pred_singletons,pairwise_f
merged,4,2,2,0,1,0.4
exact,4,2,2,0,0,1.0
";
    assert_eq!(text(&two_runs(), Format::Csv), expected);
}

#[test]
fn html_is_a_page_or_a_fragment() {
    let page = text(&two_runs(), Format::Html);
    assert!(page.starts_with("<!doctype html>"));
    assert_has(&page, "<title>Scores against the truth</title>");
    let fragment = render(&two_runs(), None, Style::default()).unwrap();
    assert!(!fragment.contains("<html"));
    for html in [page, fragment] {
        assert_has(&html, r#"data-value="0.4">0.4000</td>"#);
        assert_has(&html, r#"data-value="1"><b>1.0000</b></td>"#);
    }
}

#[test]
fn json_lists_the_runs_and_the_inputs() {
    let found = json(&two_runs());
    let merged = json!({
        "name": "merged", "items": 4, "truth_clusters": 2, "pred_clusters": 2,
        "truth_singletons": 0, "pred_singletons": 1, "real_clusters": 2, "noise": 0,
        "metrics": {"pairwise_f": 0.4}, "clustered": {"pairwise_f": 0.4},
        "intervals": {}, "resampled": null, "standard_errors": {}, "notes": [],
    });
    assert_eq!(found["runs"][0], merged);
    assert_eq!(found["runs"][1]["name"], "exact");
    assert_eq!(found["inputs"], json!(["truth.txt"]));
}

struct Knobs;

impl Wording for Knobs {
    fn name(&self, _: &Remedy) -> Option<String> {
        Some("the knob".into())
    }
}

#[test]
fn notes_name_their_run_and_use_the_front_ends_words() {
    let view = scored(vec![exact(), Clustering::new("noisy", &[7, 7, 8, -1])], "pairwise_f");
    let style = Style { wording: &Knobs, ..Style::default() };
    assert!(notes(&view, style)[0].starts_with("noisy: Label -1"));
    for format in [Format::Table, Format::Json, Format::Markdown, Format::Latex, Format::Html] {
        assert_has(&render(&view, Some(format), style).unwrap(), "the knob");
    }
}
