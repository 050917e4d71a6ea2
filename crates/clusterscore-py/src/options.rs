//! The options of a call, parsed once so that Python can keep them.

use clusterscore::analysis::Confidence;
use clusterscore::{NoiseLabels, Parameters, Result, Rules, Selection, Sides};
use pyo3::prelude::*;

use crate::errors::raised;
use crate::work::UNKNOWN;

#[pyclass(frozen, module = "clusterscore._native")]
pub struct Options {
    pub scoring: clusterscore::Options,
    pub threads: usize,
}

#[pymethods]
impl Options {
    #[new]
    fn new(
        metrics: Option<&str>,
        parameters: (f64, f64, bool),
        rules: (String, String, String, Option<String>, Option<u64>),
        noise_labels: [Vec<String>; 3],
        confidence: Option<(f64, usize, u64, Option<String>)>,
        threads: usize,
    ) -> PyResult<Self> {
        let (beta, theta, bits) = parameters;
        let (noise, truth_noise, missing, sampled_truth, population) = rules;
        let [noise_labels, truth, pred] = noise_labels.map(NoiseLabels::new);
        let parse = || -> Result<_> {
            Ok(clusterscore::Options {
                metrics: metrics.map_or(Ok(Selection::Default), str::parse)?,
                parameters: Parameters { beta, theta, bits, ..Parameters::default() },
                rules: Rules {
                    noise: noise.parse()?,
                    truth_noise: truth_noise.parse()?,
                    noise_labels,
                    side_noise_labels: Sides { truth, pred },
                    missing: missing.parse()?,
                    sampled_truth: sampled_truth.as_deref().map(str::parse).transpose()?,
                    population,
                    ..Rules::default()
                },
                confidence: confidence.map(parse_confidence).transpose()?,
                ..Default::default()
            })
        };
        Ok(Self { scoring: parse().map_err(raised)?, threads })
    }
}

fn parse_confidence(
    (level, resamples, seed, resample): (f64, usize, u64, Option<String>),
) -> Result<Confidence> {
    let resample = resample.as_deref().map(str::parse).transpose()?;
    Ok(Confidence { level, resamples, seed, resample, ..Confidence::default() })
}

impl Options {
    /// The size of the work of scoring `items` items.
    pub fn size(&self, items: usize) -> usize {
        if self.scoring.confidence.is_some() { UNKNOWN } else { items }
    }
}
