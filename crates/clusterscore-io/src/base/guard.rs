//! Turning the panics of other crates' decoders into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};

use clusterscore::Result;

use crate::base::error::unreadable;

thread_local! {
    static DECODING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// A decoder can panic on a damaged file, and that must be an error like any other.
pub fn guarded<T, E: std::fmt::Display>(name: &str, decode: impl FnOnce() -> Result<T, E>) -> Result<T> {
    DECODING.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(false);
    match outcome {
        Ok(result) => result.map_err(|error| unreadable(name, error)),
        Err(_) => Err(unreadable(name, "its data is corrupt")),
    }
}

/// Keeps the decoders' panics, which are reported as errors, off standard error. Call it once.
pub fn silence_decoder_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !DECODING.get() {
            usual(panic);
        }
    }));
}
