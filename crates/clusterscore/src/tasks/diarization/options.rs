//! The options of scoring who spoke when.

use super::error::DiarizationError;
use super::turns::LATEST;
use crate::base::choice::MoreOptions;
use crate::base::error::Result;

/// How to score. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct DiarizationOptions {
    /// DER skips this much on each side of every reference boundary.
    pub collar: f64,
    /// DER skips the time with two or more reference speakers.
    pub ignore_overlaps: bool,
    /// The length of a frame.
    pub step: f64,
    /// JER skips reference speakers who speak for less than this.
    pub jer_min_ref_dur: f64,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Default for DiarizationOptions {
    fn default() -> Self {
        Self {
            collar: 0.0,
            ignore_overlaps: false,
            step: 0.01,
            jer_min_ref_dur: 0.0,
            more: MoreOptions::default(),
        }
    }
}

impl DiarizationOptions {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        if !(0.0..=LATEST).contains(&self.collar) {
            return Err(DiarizationError::Collar(self.collar).into());
        }
        if self.step <= 0.0 || !self.step.is_finite() {
            return Err(DiarizationError::Step(self.step).into());
        }
        if self.jer_min_ref_dur < 0.0 || self.jer_min_ref_dur.is_nan() {
            return Err(DiarizationError::LeastDuration(self.jer_min_ref_dur).into());
        }
        Ok(())
    }
}
