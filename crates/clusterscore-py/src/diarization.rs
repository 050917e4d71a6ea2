//! `diarization`.

use std::path::PathBuf;

use clusterscore::Result;
use clusterscore::building::Origin;
use clusterscore::diarization::{DiarizationOptions, Regions, Turns, score};
use clusterscore_io::{read_rttm, read_uem};
use clusterscore_report::views::DiarizationView;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::data::Data;
use crate::views::View;
use crate::work::{UNKNOWN, run};

/// `_diarization._Entries` of turns.
#[derive(FromPyObject)]
pub struct Speech {
    paths: Vec<PathBuf>,
    /// Recording, speaker, onset and offset.
    rows: Vec<(PyBackedStr, PyBackedStr, f64, f64)>,
}

/// `_diarization._Entries` of regions.
#[derive(FromPyObject)]
pub struct Scope {
    paths: Vec<PathBuf>,
    /// Recording, onset and offset.
    rows: Vec<(PyBackedStr, f64, f64)>,
}

/// `_diarization._Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    collar: f64,
    ignore_overlaps: bool,
    step: f64,
    jer_min_ref_dur: f64,
}

impl Speech {
    fn turns(&self, name: &'static str) -> Result<Turns> {
        let mut turns = read_rttm(&self.paths)?;
        for (row, (recording, speaker, onset, offset)) in self.rows.iter().enumerate() {
            let added = turns.add_between(recording, speaker, *onset, *offset);
            added.map_err(|error| error.at(Origin::in_memory(name).place(row)))?;
        }
        Ok(turns)
    }

    /// The size of the work of scoring it. A turn costs about as much as sixteen labels.
    fn size(&self) -> usize {
        if self.paths.is_empty() { 16 * self.rows.len() } else { UNKNOWN }
    }
}

impl Scope {
    fn regions(&self) -> Result<Regions> {
        let mut regions = read_uem(&self.paths)?;
        for (row, (recording, onset, offset)) in self.rows.iter().enumerate() {
            let added = regions.add(recording, *onset, *offset);
            added.map_err(|error| error.at(Origin::in_memory("the UEM").place(row)))?;
        }
        Ok(regions)
    }
}

#[pyfunction]
pub fn diarization(
    py: Python<'_>,
    reference: Speech,
    system: Speech,
    scope: Option<Scope>,
    settings: Settings,
    threads: usize,
) -> PyResult<(Data, View)> {
    let Settings { collar, ignore_overlaps, step, jer_min_ref_dur } = settings;
    let options = DiarizationOptions { collar, ignore_overlaps, step, jer_min_ref_dur, ..Default::default() };
    run(py, reference.size().saturating_add(system.size()), threads, || {
        let reference = reference.turns("the reference")?;
        let system = system.turns("the system output")?;
        let regions = scope.as_ref().map(Scope::regions).transpose()?;
        let result = score(&reference, &system, regions.as_ref(), &options)?;
        let data = Data::of(&result)?;
        // dscore prints two decimal places.
        Ok((data, View::new(DiarizationView { result, breakdown: false, mapping: false }).with_digits(2)))
    })
}
