//! Why turns or options cannot be scored.

use crate::base::error::Cause;

#[derive(Debug, thiserror::Error)]
pub(super) enum DiarizationError {
    #[error("the collar is {0}. Give the seconds to skip on each side, from 0 up.")]
    Collar(f64),
    #[error("the step is {0}. Give a frame length in seconds above 0, such as 0.01.")]
    Step(f64),
    #[error("the least reference duration for JER is {0}. Give seconds from 0 up.")]
    LeastDuration(f64),
    #[error("the {what} is negative ({seconds}). Times are seconds from 0 up.")]
    NegativeTime { what: &'static str, seconds: f64 },
    #[error("the {what} is {seconds:?}. Give a number of seconds up to {latest:e}.")]
    TimeOutOfRange { what: &'static str, seconds: f64, latest: f64 },
    #[error("the {what} ends ({offset}) before it starts ({onset}). Give its onset, then its offset.")]
    Backwards { what: &'static str, onset: f64, offset: f64 },
    #[error("the reference has no speech turns, so there is nothing to score.")]
    NoSpeech,
    #[error(
        "no recording in common: the reference has {in_reference} and {other} has {in_other}. Use the same recording \
         ids in both."
    )]
    NoCommonRecording { in_reference: String, other: &'static str, in_other: String },
    #[error(
        "{end} s in steps of {step:?} s is more than 1e12 frames, which is the limit. Use a longer step."
    )]
    TooManyFrames { end: f64, step: f64 },
}

impl Cause for DiarizationError {}
