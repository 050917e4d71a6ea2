//! How a file was read.

use clusterscore::building::with_advice;
use clusterscore::wording::{Advice, Wording};

/// How a file was read, for the user to check.
#[derive(Clone, Debug)]
pub struct Input {
    description: String,
    /// What to do if that reading is not the one that was meant.
    advice: Vec<Advice>,
}

impl Input {
    pub(crate) fn new(description: String, advice: Vec<Advice>) -> Self {
        Self { description, advice }
    }

    /// The description, with options named as a front end names them.
    pub fn worded(&self, wording: &dyn Wording) -> String {
        with_advice(self.description.clone(), &self.advice, wording)
    }
}
