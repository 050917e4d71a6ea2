//! JSON, from the results' own serialisation.

use std::io::{self, Write};

use clusterscore::building::words::is_unprintable;
use clusterscore::wording::{Worded, Wording};
use serde::Serialize;

/// A result, followed by how each file was read.
#[derive(Serialize)]
pub struct WithInputs<'a, T> {
    #[serde(flatten)]
    pub result: T,
    pub inputs: &'a [String],
}

/// Writes JSON in which no character can steer a terminal.
pub fn write(result: impl Serialize, wording: &'static dyn Wording, out: &mut dyn Write) -> io::Result<()> {
    let mut text = String::new();
    for character in serde_json::to_string_pretty(&Worded { result, wording })?.chars() {
        if character > '~' && is_unprintable(character) {
            text.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            text.push(character);
        }
    }
    writeln!(out, "{text}")
}
