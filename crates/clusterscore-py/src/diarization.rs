//! `diarization`.

use std::path::PathBuf;

use clusterscore::diarization::{DiarizationOptions, Regions, Turns, score};
use clusterscore::{Origin, Result};
use clusterscore_io::{read_rttm, read_uem};
use clusterscore_report::Style;
use clusterscore_report::views::Speakers;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

use crate::results::Shown;
use crate::work::{UNKNOWN, run};

/// RTTM files, and turns as recording, speaker, onset and offset.
type Speech = (Vec<PathBuf>, Vec<(PyBackedStr, PyBackedStr, f64, f64)>);
/// UEM files, and regions as recording, onset and offset.
type Scope = (Vec<PathBuf>, Vec<(String, f64, f64)>);

fn turns((paths, listed): &Speech, name: &'static str) -> Result<Turns> {
    let mut turns = read_rttm(paths)?;
    for (row, (recording, speaker, onset, offset)) in listed.iter().enumerate() {
        let added = turns.add_between(recording, speaker, *onset, *offset);
        added.map_err(|error| error.at(Origin::in_memory(name).place(row)))?;
    }
    Ok(turns)
}

fn regions((paths, listed): &Scope) -> Result<Regions> {
    let mut regions = read_uem(paths)?;
    for (row, (recording, onset, offset)) in listed.iter().enumerate() {
        regions
            .add(recording, *onset, *offset)
            .map_err(|error| error.at(Origin::in_memory("the UEM").place(row)))?;
    }
    Ok(regions)
}

#[pyfunction]
pub fn diarization(
    py: Python<'_>,
    reference: Speech,
    system: Speech,
    scope: Option<Scope>,
    settings: (f64, bool, f64, f64),
    threads: usize,
) -> PyResult<Shown> {
    let (collar, ignore_overlaps, step, jer_min_ref_dur) = settings;
    let options = DiarizationOptions { collar, ignore_overlaps, step, jer_min_ref_dur };
    let size = if reference.0.len() + system.0.len() > 0 {
        UNKNOWN
    } else {
        16 * (reference.1.len() + system.1.len())
    };
    run(py, size, threads, || {
        let (reference, system) = (turns(&reference, "the reference")?, turns(&system, "the system output")?);
        let result = score(&reference, &system, scope.as_ref().map(regions).transpose()?.as_ref(), &options)?;
        let view = Speakers { result, breakdown: false, mapping: false };
        Shown::new(&view, None, Style { digits: Some(2), percent: false })
    })
}
