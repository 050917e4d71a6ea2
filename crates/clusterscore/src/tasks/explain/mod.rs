//! Which clusters and classes cost the score.

mod baselines;
mod blame;
mod explanation;
mod items;
mod slices;

use blame::Blame;
pub use explanation::{Baseline, ExplainOptions, Explanation, Fault, FaultKind, Faults, Part, Rank, Slice};
pub use items::{ItemScore, ItemScores};

use super::error::TaskError;
use super::evaluation::Run;
use super::options::Options;
use crate::base::error::Result;
use crate::dataset::Aligned;
use crate::evidence::{ClassSums, Classes, TableStats};
use crate::table::Contingency;

impl Aligned {
    /// Explains the score of prediction `index`.
    ///
    /// ```
    /// use clusterscore::{Clustering, Options, Rules, align};
    ///
    /// let truth = Clustering::new("truth", &["ann", "ann", "bob", "bob"]);
    /// let aligned = align(truth, vec![Clustering::new("run", &[7, 7, 7, 8])], Rules::default())?;
    /// let explanation = aligned.explain(0, &Options::default(), &Default::default())?;
    /// assert_eq!(explanation.merged.worst[0].label, "7");
    /// assert_eq!(explanation.split.worst[0].label, "bob");
    /// # Ok::<(), clusterscore::Error>(())
    /// ```
    pub fn explain(&self, index: usize, options: &Options, explain: &ExplainOptions) -> Result<Explanation> {
        if self.rules.sampled_truth.is_some() {
            return Err(TaskError::ExplainingSample.into());
        }
        let parameters = &options.parameters;
        let labels = self.partitions(index)?;
        let table = self.table(index)?;
        let stats = TableStats::of_table(&table);
        let mut evaluation = table.evaluate_plainly(&stats, options)?;
        if let Some(resampler) = table.resampler(&stats, options)? {
            resampler.add_intervals(&mut evaluation);
        }

        let classes = Classes::new(&[&table]);
        let class_sums = classes.sums(&table);
        let singleton_sums = sums_of_implicit_singletons(&table);
        let mut total = singleton_sums;
        for sums in &class_sums {
            total += *sums;
        }
        let blame = Blame { items: &self.items, labels, table: &table, total, options: explain, parameters };
        let [merged, split] = blame.faults(&classes, &class_sums);

        let by_value = match &explain.by {
            Some(values) => slices::by_value(&table, labels, values, parameters)?,
            None => Vec::new(),
        };
        Ok(Explanation {
            evaluation: Run::new(self.name(index), evaluation),
            baselines: baselines::of(&stats, &options.metrics_of(&table)?, parameters)?,
            merged,
            split,
            by_size: slices::by_size(&class_sums, singleton_sums, parameters),
            by_value,
            sizes: stats.sizes,
        })
    }
}

/// The sums of the items that the rules make classes of their own.
fn sums_of_implicit_singletons(table: &Contingency) -> ClassSums {
    let classes = &table.margins.truth;
    let mut sums = ClassSums::default();
    if classes.implicit_singletons() > 0 {
        for cell in table.cells.iter().filter(|cell| classes.is_implicit_singleton(cell.class)) {
            sums += ClassSums::of(cell.count, table.kind(cell));
        }
    }
    sums
}
