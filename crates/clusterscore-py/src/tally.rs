//! Counts that are built up in batches.

use std::sync::{Mutex, MutexGuard, PoisonError};

use clusterscore::building::Origin;
use clusterscore::building::count_of;
use clusterscore::building::spelling::Spelling;
use clusterscore::{Column, Contingency, Missing, Noise, Result, Rules, Side};
use pyo3::prelude::*;

use crate::clusterings::reads_noise;
use crate::columns::{column, to_python};
use crate::errors::raised;
use crate::options::Options;
use crate::scores::{Fields, fields};
use crate::work::run;

/// The table of `tally` under `rules`.
pub fn table(mut tally: clusterscore::Tally, rules: Rules) -> Result<Contingency> {
    for side in Side::BOTH {
        if reads_noise(rules, side) {
            tally.respell(side, Spelling::Typed);
        }
    }
    tally.into_table(rules)
}

fn counts_of(column: &dyn Column) -> Result<Vec<u64>> {
    let place = |row| Origin::in_memory("the counts").place(row);
    (0..column.len()).map(|row| count_of(column.label(row)).map_err(|error| error.at(place(row)))).collect()
}

#[pyclass(frozen, module = "clusterscore._native")]
#[derive(Default)]
pub struct Tally(Mutex<clusterscore::Tally>);

impl Tally {
    /// Whoever holds this never waits for the interpreter lock.
    fn lock(&self) -> MutexGuard<'_, clusterscore::Tally> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_table<T: Send>(
        &self,
        py: Python<'_>,
        options: &Options,
        read: impl FnOnce(Contingency) -> Result<T> + Send,
    ) -> PyResult<T> {
        let tally = self.lock().clone();
        let size = options.size(tally.items() as usize);
        run(py, size, options.threads, || read(table(tally, options.scoring.rules)?))
    }
}

#[pymethods]
impl Tally {
    #[new]
    fn new(stored: Option<&[u8]>) -> PyResult<Self> {
        let tally = stored.map(clusterscore::Tally::from_bytes).transpose().map_err(raised)?;
        Ok(Self(Mutex::new(tally.unwrap_or_default())))
    }

    fn to_bytes(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| self.lock().to_bytes())
    }

    fn items(&self) -> u64 {
        self.lock().items()
    }

    fn update(
        &self,
        truth: &Bound<'_, PyAny>,
        pred: &Bound<'_, PyAny>,
        counts: Option<&Bound<'_, PyAny>>,
        reader: &Bound<'_, PyAny>,
        threads: usize,
    ) -> PyResult<()> {
        let truth = column(truth, Side::Truth.name(), reader)?;
        let pred = column(pred, Side::Pred.name(), reader)?;
        let counts = counts.map(|counts| column(counts, "the counts", reader)).transpose()?;
        let batch = run(reader.py(), truth.len(), threads, || {
            let counts = counts.as_deref().map(counts_of).transpose()?;
            clusterscore::Tally::with_counts(truth.as_ref(), pred.as_ref(), counts.as_deref())
        })?;
        reader.py().detach(|| self.lock().merge(&batch)).map_err(raised)
    }

    fn merge(&self, py: Python<'_>, other: &Self) -> PyResult<()> {
        py.detach(|| {
            let other = other.lock().clone();
            self.lock().merge(&other)
        })
        .map_err(raised)
    }

    fn evaluate<'py>(&self, py: Python<'py>, options: &Options) -> PyResult<Fields<'py>> {
        fields(py, &self.with_table(py, options, |table| table.evaluate(&options.scoring))?, options)
    }

    fn pair_counts(&self, py: Python<'_>, options: &Options) -> PyResult<[u128; 4]> {
        let pairs = self.with_table(py, options, |table| Ok(table.pair_counts()))?;
        Ok([pairs.true_positives, pairs.false_positives, pairs.false_negatives, pairs.true_negatives])
    }

    fn expected_mutual_information(&self, py: Python<'_>, options: &Options) -> PyResult<f64> {
        self.with_table(py, options, |table| Ok(table.expected_mutual_information()))
    }

    #[expect(clippy::type_complexity, reason = "it is a list of Python triples")]
    fn cells<'py>(&self, py: Python<'py>) -> PyResult<Vec<(Bound<'py, PyAny>, Bound<'py, PyAny>, u64)>> {
        let tally = self.lock().clone();
        if tally.items() == 0 {
            return Ok(Vec::new());
        }
        let keep_all = Rules {
            noise: Noise::Cluster,
            truth_noise: Noise::Cluster,
            missing: Missing::Singletons,
            ..Rules::default()
        };
        let table = py.detach(|| tally.into_table(keep_all)).map_err(raised)?;
        table
            .cells()
            .map(|(class, cluster, count)| Ok((to_python(py, class)?, to_python(py, cluster)?, count)))
            .collect()
    }
}
