//! Rounding, percentages, intervals, and values that are not finite.

use clusterscore_report::views::EvaluationView;
use clusterscore_report::{Format, Style};
use serde_json::{Value, json};

use crate::support::{assert_has, assert_row, json, merged, scored, styled, text};

/// One run whose `metric` is set to `value`.
fn with_value(metric: &str, value: Option<f64>) -> EvaluationView {
    let mut view = scored(vec![merged()], metric);
    view.runs[0].evaluation.scores.0[0].value = value;
    view
}

fn last_csv_field(view: &EvaluationView, style: Style) -> String {
    styled(view, Format::Csv, style).trim_end().rsplit(',').next().unwrap().into()
}

#[test]
fn percent_and_digits_round_shares() {
    let view = with_value("pairwise_f", Some(0.15625));
    for (percent, digits, for_people, in_csv) in [
        (false, Some(2), "0.16", "0.16"),
        (false, Some(6), "0.156250", "0.156250"),
        (true, Some(0), "16", "16"),
        (true, None, "15.62", "15.625"),
        (false, None, "0.1562", "0.15625"),
    ] {
        let style = Style { percent, digits, ..Style::default() };
        assert_has(&styled(&view, Format::Markdown, style), &format!("| merged | {for_people} |"));
        assert_eq!(last_csv_field(&view, style), in_csv);
        assert_has(&styled(&view, Format::Json, style), "\"pairwise_f\": 0.15625\n");
    }
}

#[test]
fn percent_leaves_other_units_alone() {
    let style = Style { percent: true, ..Style::default() };
    assert_has(&styled(&with_value("vi", Some(0.5)), Format::Markdown, style), "| merged | 0.5000 |");
}

#[test]
fn extreme_values_get_an_exponent() {
    assert_row(&with_value("vi", Some(2.5e-7)), &["2.5000e-7"]);
    assert_row(&with_value("vi", Some(3e15)), &["3.0000e15"]);
    assert_row(&with_value("pairwise_f", Some(2.5e-7)), &["0.0000"]);
}

#[test]
fn undefined_and_infinite_values() {
    let undefined = with_value("vi", None);
    assert_row(&undefined, &["undefined"]);
    assert_eq!(last_csv_field(&undefined, Style::default()), "");
    assert_eq!(json(&undefined)["runs"][0]["metrics"], json!({"vi": Value::Null}));

    let infinite = with_value("vi", Some(f64::INFINITY));
    assert_row(&infinite, &["inf"]);
    assert_eq!(last_csv_field(&infinite, Style::default()), "inf");
    assert_eq!(json(&infinite)["runs"][0]["metrics"]["vi"], "inf");
}

#[test]
fn an_interval_and_a_standard_error_follow_the_value() {
    let mut view = scored(vec![merged()], "pairwise_f");
    let evaluation = &mut view.runs[0].evaluation;
    evaluation.confidence = Some(0.9);
    evaluation.scores.0[0].interval = Some((0.25, 0.5));
    evaluation.scores.0[0].standard_error = Some(0.125);

    let table = text(&view, Format::Table);
    assert_has(&table, "0.4000 ± 0.1250 [0.2500, 0.5000]\n");
    assert_has(&table, "Brackets hold 90% intervals.");
    assert_has(&text(&view, Format::Latex), r"0.4000 $\pm$ 0.1250 [0.2500, 0.5000] &");
    assert_has(&text(&view, Format::Html), "0.4000<small> ± 0.1250 [0.2500, 0.5000]</small>");
    assert_has(
        &text(&view, Format::Csv),
        "pairwise_f,pairwise_f_low,pairwise_f_high,pairwise_f_standard_error\nmerged,4,2,2,0,1,0.4,0.25,0.5,0.125\n",
    );
}
