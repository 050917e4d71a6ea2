//! The scores of some of the items, each judged against the whole clustering.

use hashbrown::HashMap;

use super::explanation::Slice;
use super::items::CellFinder;
use crate::base::error::Result;
use crate::base::origin::Origin;
use crate::base::side::{Side, Sides};
use crate::base::words::grouped;
use crate::evidence::ClassSums;
use crate::labels::{Column, Label, Labels, MISSING};
use crate::metrics::{Metric, Parameters, Scores};
use crate::table::Contingency;

fn slice_metrics() -> Vec<&'static Metric> {
    Metric::all_where(|metric| metric.role.is_some())
}

fn slice(name: Label<'_>, sums: &ClassSums, metrics: &[&'static Metric], parameters: &Parameters) -> Slice {
    Slice { name: name.into(), items: sums.items, scores: Scores::new(metrics, &sums.weighted(), parameters) }
}

/// Bands of class size: 1, 2-3, 4-9, 10-29, 30-99 and so on.
pub(super) fn by_size(
    classes: &[ClassSums],
    implicit_singletons: ClassSums,
    parameters: &Parameters,
) -> Vec<Slice> {
    let mut starts = vec![1, 2, 4];
    for power in 1..=16 {
        starts.extend([10u64.pow(power), 3 * 10u64.pow(power)]);
    }
    let mut bands = vec![ClassSums::default(); starts.len()];
    bands[0] = implicit_singletons;
    for class in classes {
        bands[starts.partition_point(|&start| start <= class.items) - 1] += *class;
    }

    let metrics = slice_metrics();
    let mut slices = Vec::new();
    for (&[start, next], band) in starts.array_windows().zip(&bands).filter(|(_, band)| band.items > 0) {
        let name = if start == 1 { "1".into() } else { format!("{}-{}", grouped(start), grouped(next - 1)) };
        slices.push(slice(Label::Text(name.as_bytes()), band, &metrics, parameters));
    }
    slices
}

/// A slice for each of `values`, which are in the truth's order. Items that only a prediction lists have none.
pub(super) fn by_value(
    table: &Contingency,
    labels: Sides<&Labels>,
    values: &Labels,
    parameters: &Parameters,
) -> Result<Vec<Slice>> {
    let items = labels.truth.len();
    if values.len() > items {
        let truth = Origin::in_memory(Side::Truth.name());
        return Err(truth.lengths_differ(
            items as u64,
            &Origin::in_memory("the metadata"),
            values.len() as u64,
        ));
    }
    let finder = CellFinder::new(table, labels);
    let mut sums_of_code: HashMap<u32, ClassSums> = HashMap::new();
    for item in 0..items {
        if let Some(kind) = finder.kind(table, item) {
            let code = values.codes.get(item).copied().unwrap_or(MISSING);
            *sums_of_code.entry(code).or_default() += ClassSums::of(1, kind);
        }
    }
    let mut named: Vec<(Label<'_>, ClassSums)> =
        sums_of_code.into_iter().map(|(code, sums)| (values.dictionary.label(code), sums)).collect();
    named.sort_unstable_by(|(value, _), (other, _)| value.order(other));
    let metrics = slice_metrics();
    Ok(named.iter().map(|(value, sums)| slice(*value, sums, &metrics, parameters)).collect())
}
