//! What must hold of every entry, and of formulas before their values are clamped.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::formula::{Evidence, Needs, Parameters};
use super::metric::Metric;
use super::selection::Scope;
use crate::dataset::Rules;
use crate::evidence::{CellHistogram, ClassSums, Matchings, TableStats};
use crate::table::Contingency;

#[test]
fn every_entry_is_complete_and_has_its_own_id() {
    for metric in Metric::all() {
        for text in [metric.id, metric.name, metric.meaning, metric.formula, metric.misleads, metric.source] {
            assert!(!text.is_empty(), "{metric:?}");
        }
        assert_eq!(Metric::all_where(|other| other.id == metric.id).len(), 1, "{}", metric.id);
    }
}

#[test]
fn roles_are_given_only_to_metrics_that_can_fill_them() {
    for metric in
        Metric::all_where(|metric| metric.decides_verdict || metric.shown_if_fixed || metric.role.is_some())
    {
        assert!(metric.needs() <= Needs::ClassSums, "{}", metric.id);
    }
}

fn tables() -> impl Strategy<Value = Contingency> {
    let rows = (1..12i32, 1..12i32)
        .prop_flat_map(|(classes, clusters)| prop::collection::vec((-1..classes, -1..clusters), 1..50));
    rows.prop_map(|rows| {
        let (truth, pred): (Vec<i32>, Vec<i32>) = rows.into_iter().unzip();
        Contingency::new(&truth, &pred, Rules::default()).unwrap()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn formulas_stay_in_their_range_without_clamping(table in tables()) {
        let stats = TableStats::of_table(&table);
        let evidence = Matchings::new(&table, &stats);
        for metric in Metric::all_where(|metric| Scope::Labels.offers(metric)) {
            let value = evidence.apply(metric.compute, &Parameters::default()).unwrap();
            let (least, greatest) = metric.range;
            let is_undefined = value.is_nan() && stats.groups().truth == 1;
            prop_assert!(is_undefined || (least - 1e-12..=greatest + 1e-12).contains(&value), "{}: {value}", metric.id);
        }
    }

    #[test]
    fn each_kind_of_evidence_serves_exactly_its_metrics_with_the_same_values(table in tables()) {
        let stats = TableStats::of_table(&table);
        let whole = Matchings::new(&table, &stats);
        let mut sums = ClassSums::default();
        for cell in &table.cells {
            sums += ClassSums::of(cell.count, table.kind(cell));
        }
        let kinds: [(Needs, &dyn Evidence); 6] = [
            (Needs::BCubed, &stats.totals.bcubed()),
            (Needs::ClassSums, &sums.weighted()),
            (Needs::Totals, &stats.totals),
            (Needs::GroupSizes, &stats),
            (Needs::CellHistogram, &CellHistogram::of_table(&table, &stats)),
            (Needs::WholeTable, &whole),
        ];
        for metric in Metric::all() {
            let expected = whole.apply(metric.compute, &Parameters::default());
            for (holds, evidence) in kinds {
                let value = evidence.apply(metric.compute, &Parameters::default());
                prop_assert_eq!(value.is_some(), metric.needs() <= holds, "{} on {:?}", metric.id, holds);
                if let (Some(value), Some(expected)) = (value, expected) {
                    prop_assert!((value - expected).abs() < 1e-12 || (value.is_nan() && expected.is_nan()));
                }
            }
        }
    }
}
