//! What a score should be read against: two trivial clusterings, and chance.

use super::explanation::Baseline;
use crate::base::error::Result;
use crate::evidence::{CellKind, SizeCount, TableStats};
use crate::metrics::{Metric, Needs, Parameters, Scores};

/// The baselines of a table's truth, for those of `metrics` that follow from the sizes of the groups.
pub(super) fn of(
    stats: &TableStats,
    metrics: &[&'static Metric],
    parameters: &Parameters,
) -> Result<Vec<Baseline>> {
    let metrics: Vec<_> =
        metrics.iter().copied().filter(|metric| metric.needs() <= Needs::GroupSizes).collect();
    let trivial = |cells_of_classes: &dyn Fn(SizeCount) -> CellKind| -> Result<Scores> {
        let kinds: Vec<CellKind> = stats.sizes.truth.iter().copied().map(cells_of_classes).collect();
        Ok(Scores::new(&metrics, &TableStats::of_kinds(&kinds)?, parameters))
    };
    let singletons = trivial(&|SizeCount { size, groups }| CellKind {
        count: 1,
        class_size: size,
        cluster_size: 1,
        cells: size * groups,
    })?;
    let one_cluster = trivial(&|SizeCount { size, groups }| CellKind {
        count: size,
        class_size: size,
        cluster_size: stats.items(),
        cells: groups,
    })?;
    let chance = Scores::new(&metrics, &stats.shuffled(), parameters);
    Ok(vec![
        Baseline { id: "singletons", name: "All singletons", scores: singletons },
        Baseline { id: "one_cluster", name: "One cluster", scores: one_cluster },
        Baseline { id: "chance", name: "Chance", scores: chance },
    ])
}
