//! A label that a result keeps.

use std::fmt;

use serde::{Serialize, Serializer};

use super::label::Label;

/// A label or an item id in a result. It keeps its type, and compares with a `&str` as it prints.
///
/// Text formats such as JSON get it as a string. Binary formats get a number, a string or bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct OwnedLabel(Stored);

#[derive(Clone, Debug, PartialEq)]
enum Stored {
    /// A label that borrows nothing.
    Plain(Label<'static>),
    Text(Box<[u8]>),
    Object(Box<[u8]>),
}

impl OwnedLabel {
    /// The label itself.
    pub fn as_label(&self) -> Label<'_> {
        match &self.0 {
            Stored::Plain(label) => *label,
            Stored::Text(text) => Label::Text(text),
            Stored::Object(name) => Label::Object(name),
        }
    }
}

impl From<Label<'_>> for OwnedLabel {
    fn from(label: Label<'_>) -> Self {
        Self(match label {
            Label::Missing => Stored::Plain(Label::Missing),
            Label::Int(value) => Stored::Plain(Label::Int(value)),
            Label::Wide(value) => Stored::Plain(Label::Wide(value)),
            Label::Float(value) => Stored::Plain(Label::Float(value)),
            Label::Text(text) => Stored::Text(text.into()),
            Label::Object(name) => Stored::Object(name.into()),
        })
    }
}

impl fmt::Display for OwnedLabel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_label().fmt(out)
    }
}

impl PartialEq<&str> for OwnedLabel {
    fn eq(&self, text: &&str) -> bool {
        let printed = self.to_string();
        printed == *text
    }
}

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(self.0)
    }
}

impl Serialize for OwnedLabel {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        // Many readers of JSON round integers above 2^53, which would merge ids.
        if out.is_human_readable() {
            return out.collect_str(self);
        }
        match self.as_label() {
            Label::Missing => out.serialize_none(),
            Label::Int(value) => out.serialize_i64(value),
            Label::Wide(value) => out.serialize_u64(value),
            Label::Float(value) => out.serialize_f64(value),
            Label::Text(bytes) => match std::str::from_utf8(bytes) {
                Ok(text) => out.serialize_str(text),
                Err(_) => out.serialize_bytes(bytes),
            },
            // A list of one name, which tells it from text.
            Label::Object(name) => [Bytes(name)].serialize(out),
        }
    }
}
