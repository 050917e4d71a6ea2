//! Laws that hold over the whole catalogue, and agreement with the naive definitions.

use clusterscore::{Better, Evaluation, Family, Job, Metric, Options, Selection, Tally, evaluate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn all() -> Options {
    Options { metrics: Selection::All, ..Options::default() }
}

fn scores<T: std::hash::Hash + Eq>(rows: &[(T, T)]) -> Evaluation {
    let (truth, pred): (Vec<&T>, Vec<&T>) = rows.iter().map(|(class, cluster)| (class, cluster)).unzip();
    all().evaluate(&truth, &pred).unwrap()
}

fn assert_close(metric: &Metric, found: Option<f64>, expected: Option<f64>) {
    let close = found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() < 1e-12);
    assert!(close, "{}: {found:?} is not {expected:?}", metric.id);
}

fn assert_same(found: &Evaluation, expected: &Evaluation) {
    assert_eq!(
        found.iter().len(),
        Metric::all()
            .iter()
            .filter(|metric| !matches!(metric.family, Family::Links | Family::Internal))
            .count()
    );
    found.iter().for_each(|score| assert_close(score.metric, score.value, expected.get(score.metric.id)));
}

fn rows() -> impl Strategy<Value = Vec<(u8, u8)>> {
    (1..12u8, 1..12u8)
        .prop_flat_map(|(classes, clusters)| prop::collection::vec((0..classes, 0..clusters), 1..50))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn names_and_order_do_not_matter((rows, shuffled) in rows().prop_flat_map(|rows| (Just(rows.clone()), Just(rows).prop_shuffle()))) {
        let renamed: Vec<_> = shuffled.iter().map(|row| (format!("{}", 99 - row.0), format!("cluster {}", row.1))).collect();
        assert_same(&scores(&renamed), &scores(&rows));
    }

    #[test]
    fn symmetric_metrics_can_be_swapped(rows in rows()) {
        let swapped = scores(&rows.iter().map(|&(class, cluster)| (cluster, class)).collect::<Vec<_>>());
        for score in scores(&rows).iter() {
            if score.metric.symmetric {
                assert_close(score.metric, score.value, swapped.get(score.metric.id));
            }
        }
    }

    #[test]
    fn identical_partitions_are_exactly_perfect(rows in rows()) {
        for score in scores(&rows.iter().map(|row| (row.0, 20 - row.0)).collect::<Vec<_>>()).iter() {
            match score.metric.better {
                Better::Higher if score.metric.is_share() => prop_assert_eq!(score.value, Some(1.0), "{}", score.metric.id),
                Better::Lower => prop_assert_eq!(score.value, Some(score.metric.range.0), "{}", score.metric.id),
                _ => {}
            }
        }
    }

    #[test]
    fn pairs_and_items_one_at_a_time(rows in rows()) {
        let (found, n) = (scores(&rows), rows.len() as f64);
        let count = |test: &dyn Fn(&(u8, u8)) -> bool| rows.iter().filter(|row| test(row)).count() as f64;
        let (mut both, mut in_truth, mut in_pred, mut precision, mut recall, mut vi) = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0);
        for item in &rows {
            let (cell, class, cluster) = (count(&|row| row == item), count(&|row| row.0 == item.0), count(&|row| row.1 == item.1));
            (both, in_truth, in_pred) = (both + cell - 1.0, in_truth + class - 1.0, in_pred + cluster - 1.0);
            (precision, recall) = (precision + cell / cluster / n, recall + cell / class / n);
            vi += (class * cluster / cell / cell).ln() / n;
        }
        let share = |top: f64, bottom: f64| if bottom == 0.0 { 1.0 } else { top / bottom };
        for (id, expected) in [
            ("pairwise_precision", share(both, in_pred)),
            ("pairwise_recall", share(both, in_truth)),
            ("jaccard", share(both, in_truth + in_pred - both)),
            ("rand", share(n * (n - 1.0) - in_truth - in_pred + 2.0 * both, n * (n - 1.0))),
            ("bcubed_precision", precision),
            ("bcubed_recall", recall),
            ("vi", vi),
        ] {
            assert_close(Metric::find(id).unwrap(), found.get(id), Some(expected));
        }
    }

    #[test]
    fn element_centric_compares_personalized_page_ranks(rows in rows()) {
        // As Gates et al. define it. Within a partition, the walk spreads evenly over the item's cluster.
        const DAMPING: f64 = 0.9;
        let page_rank = |labels: &[u8], from: usize, to: usize| {
            let size = labels.iter().filter(|&&label| label == labels[from]).count() as f64;
            DAMPING * f64::from(labels[from] == labels[to]) / size + (1.0 - DAMPING) * f64::from(from == to)
        };
        let (truth, pred): (Vec<u8>, Vec<u8>) = rows.iter().copied().unzip();
        let mut distance = 0.0;
        for from in 0..rows.len() {
            for to in 0..rows.len() {
                distance += (page_rank(&truth, from, to) - page_rank(&pred, from, to)).abs();
            }
        }
        let expected = 1.0 - distance / (2.0 * DAMPING * rows.len() as f64);
        assert_close(Metric::find("element_centric").unwrap(), scores(&rows).get("element_centric"), Some(expected));
    }

    #[test]
    fn noise_is_a_cluster_for_each_item(rows in rows()) {
        // Label 0 becomes -1. The others are even, so that no side is exactly -1 and +1.
        let side = |label: u8, alone: i64| if label == 0 { alone } else { 2 * i64::from(label) };
        let (truth, pred): (Vec<_>, Vec<_>) = rows.iter().map(|row| (side(row.0, -1), side(row.1, -1))).unzip();
        let apart: Vec<_> = (100..).zip(&rows).map(|(item, row)| (side(row.0, item), side(row.1, item))).collect();
        assert_same(&all().evaluate(&truth, &pred).unwrap(), &scores(&apart));
    }

    #[test]
    fn damaged_stored_tables_are_refused_or_read(rows in rows(), at: prop::sample::Index, byte: u8) {
        let (truth, pred): (Vec<_>, Vec<_>) = rows.iter().map(|row| (row.0.to_string(), row.1)).unzip();
        let mut bytes = Tally::new(&truth, &pred).unwrap().to_bytes();
        assert_same(&Tally::from_bytes(&bytes).unwrap().evaluate(&all()).unwrap(), &scores(&rows));
        prop_assert!(Tally::from_bytes(&bytes[..at.index(bytes.len())]).is_err());
        *at.get_mut(&mut bytes) = byte;
        drop(Tally::from_bytes(&bytes));
    }
}

#[test]
fn no_value_depends_on_the_thread_count() {
    let scatter = |item: u64| item.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    let truth: Vec<u64> = (0..400_000).map(|item| item / 70).collect();
    let pred: Vec<u64> = (0..400_000)
        .map(|item| scatter(if scatter(item) % 9 == 0 { item % 999 } else { item / 100 }))
        .collect();
    let on = |threads| Job::new(threads).run(|| all().evaluate(&truth, &pred)).unwrap();
    assert_eq!(on(1), on(2));
    assert_eq!(on(1), on(7));
}

#[test]
fn refusals_have_a_kind() {
    use clusterscore::ErrorKind::{LengthMismatch, MissingLabels, NoItems};
    assert_eq!(evaluate::<u8, u8>(&[], &[]).unwrap_err().kind(), NoItems);
    assert_eq!(evaluate(&[1, 2], &[1]).unwrap_err().kind(), LengthMismatch);
    assert_eq!(evaluate(&[1, 2], &[Some(1), None]).unwrap_err().kind(), MissingLabels);
}
