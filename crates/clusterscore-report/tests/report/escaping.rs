//! Users' labels stay text in every format.

use clusterscore::analysis::{ExplainOptions, ReportOptions};
use clusterscore::{Clustering, Options, Rules, align};
use clusterscore_report::views::{ExplanationView, write_item_scores};
use clusterscore_report::{Format, ReportView};

use crate::support::{assert_has, json, scored, text};

const STEERING: &str = "a\x1b[31m\x7f\u{9b}\u{202e}é";

/// The scores of a run called `name`.
fn named(name: &str, format: Format) -> String {
    text(&scored(vec![Clustering::new(name, &[7, 7, 7, 8])], "pairwise_f"), format)
}

#[test]
fn csv_quotes_separators_and_disarms_formulas() {
    for (name, field) in [
        ("=1+1", "\"'=1+1\""),
        (" @x", "\"' @x\""),
        ("-inf", "\"'-inf\""),
        ("-3.5", "-3.5"),
        ("a,b", "\"a,b\""),
        ("a;b", "\"a;b\""),
        ("a\"b", "\"a\"\"b\""),
        ("a\nb", "\"a\nb\""),
        ("a ", "\"a \""),
    ] {
        assert_has(&named(name, Format::Csv), &format!("\n{field},4,"));
    }
}

#[test]
fn markdown_makes_no_markup_lists_or_links() {
    for (name, cell) in [
        ("a|b", r"a\|b"),
        ("<b>&", "&lt;b&gt;&amp;"),
        ("![x](y)", r"\!\[x\](y)"),
        ("- a-b", r"\- a-b"),
        ("12. a", r"12\. a"),
        ("1.5", "1.5"),
        ("http://www.a.b", r"http\://www\.a.b"),
    ] {
        assert_has(&named(name, Format::Markdown), &format!("\n| {cell} | 0.4000 |"));
    }
}

#[test]
fn latex_runs_no_commands() {
    for (name, cell) in [
        ("50%_x&", r"50\%\_x\&"),
        (r"$\x{", r"\$\textbackslash{}x\{"),
        ("[1]", "{[}1]"),
        ("a--b", "a-{}-b"),
        ("~^", r"\textasciitilde{}\textasciicircum{}"),
    ] {
        assert_has(&named(name, Format::Latex), &format!("\n{cell} & 0.4000 &"));
    }
}

#[test]
fn no_format_can_steer_a_terminal() {
    for format in Format::NAMES {
        let output = named(STEERING, format.parse().unwrap());
        assert!(!output.contains(['\x1b', '\x7f', '\u{9b}', '\u{202e}']), "{format}");
        assert_has(&output, "é");
    }
}

#[test]
fn json_escapes_read_back_as_the_label() {
    assert_has(&named(STEERING, Format::Json), r#""a\u001b[31m\u007f\u009b\u202eé""#);
    assert_has(&named("a\x7f", Format::Json), r#""a\u007f""#);
    let view = scored(vec![Clustering::new(STEERING, &[7, 7, 7, 8])], "pairwise_f");
    assert_eq!(json(&view)["runs"][0]["name"], STEERING);
}

#[test]
fn html_gains_no_elements_in_tables_figures_or_titles() {
    let truth = Clustering::new("truth", &["<img src=x>", "<img src=x>", "b", "b"]);
    let pred = Clustering::new("\"><img src=y>", &["</svg><img>", "</svg><img>", "</svg><img>", "c"]);
    let aligned = align(truth, vec![pred], Rules::default()).unwrap();
    let report = aligned.report(&Options::default(), &ReportOptions::default()).unwrap();
    let html = text(&ReportView::new(report, vec!["<img src=z>".into()], None).unwrap(), Format::Html);
    assert!(!html.contains("<img"));
    for label in ["img src=x", "img src=y", "img src=z"] {
        assert_has(&html, label);
    }
}

#[test]
fn long_labels_are_cut_for_people_and_whole_for_programs() {
    let long = "=".to_owned() + &"é".repeat(49);
    let truth = Clustering::new("truth", &[long.as_str(), long.as_str()]);
    let aligned = align(truth, vec![Clustering::new("run", &[1, 2])], Rules::default()).unwrap();
    let explanation = aligned.explain(0, &Options::default(), &ExplainOptions::default()).unwrap();
    let view = ExplanationView { explanation, inputs: Vec::new() };
    assert_has(&text(&view, Format::Table), &format!("\n={}… ", "é".repeat(39)));
    assert_has(&text(&view, Format::Csv), &format!("split,\"'{long}\",2,"));

    let mut items = Vec::new();
    write_item_scores(&aligned.item_scores(0).unwrap(), &mut items).unwrap();
    assert_has(&String::from_utf8(items).unwrap(), &format!("\n0,\"'{long}\",1,0,1,1.0,0.5\n"));
}
