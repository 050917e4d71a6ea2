//! JSON, streamed from the results' own serialisation.

use std::io::{self, Write};

use clusterscore::building::words::is_unprintable;
use clusterscore::wording::Worded;
use serde::Serialize;
use serde_json::Serializer;
use serde_json::ser::{Formatter, PrettyFormatter};

use super::rows;
use crate::style::Style;

/// A result, followed by how each file was read.
#[derive(Serialize)]
pub struct WithInputs<'a, T> {
    #[serde(flatten)]
    pub result: T,
    pub inputs: &'a [String],
}

/// The results of several runs.
#[derive(Serialize)]
pub struct Runs<'a, T> {
    pub runs: &'a [T],
}

/// Writes indented JSON in which no character can steer a terminal.
pub fn write(result: impl Serialize, style: Style, out: &mut dyn Write) -> io::Result<()> {
    write_document(result, None, style, out)
}

/// As [`write()`], with one more key at the end of the object. It holds a list of `len` entries, one a line.
///
/// serde works on one thread, so a list of millions is kept out of `result` and formatted here on all threads.
/// Its entries must hold no user's text, which would not be made safe for a terminal.
pub fn write_with_long_list<T: Serialize>(
    result: impl Serialize,
    key: &'static str,
    len: usize,
    entry: impl Fn(usize) -> T + Sync,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let write_entry = |index, line: &mut Vec<u8>| {
        Ok(entry(index).serialize(&mut Serializer::with_formatter(line, OneLine))?)
    };
    write_document(result, Some(LongList { key, len, write_entry: &write_entry }), style, out)
}

fn write_document(
    result: impl Serialize,
    long_list: Option<LongList<'_>>,
    style: Style,
    out: &mut dyn Write,
) -> io::Result<()> {
    let formatter = Indented { pretty: PrettyFormatter::new(), open_objects: 0, long_list };
    let worded = Worded { result, wording: style.wording };
    worded.serialize(&mut Serializer::with_formatter(&mut *out, formatter))?;
    writeln!(out)
}

type WriteEntry<'a> = &'a (dyn Fn(usize, &mut Vec<u8>) -> io::Result<()> + Sync);

struct LongList<'a> {
    key: &'static str,
    len: usize,
    write_entry: WriteEntry<'a>,
}

impl LongList<'_> {
    /// Adds the key and the list to the object that `pretty` is in, which has other keys already.
    fn append(&self, pretty: &mut PrettyFormatter<'_>, out: &mut dyn Write) -> io::Result<()> {
        pretty.begin_object_key(out, false)?;
        serde_json::to_writer(&mut *out, self.key)?;
        pretty.begin_object_value(out)?;
        pretty.begin_array(out)?;
        rows::write_in_parallel(self.len, out, |index, line| {
            let started = pretty.clone().begin_array_value(line, index == 0);
            started.and_then(|()| (self.write_entry)(index, line)).expect("numbers serialise into memory");
        })?;
        pretty.end_array_value(out)?;
        pretty.end_array(out)?;
        pretty.end_object_value(out)
    }
}

/// Writes an object on one line, with a space after each comma and colon.
struct OneLine;

impl Formatter for OneLine {
    #[inline]
    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    #[inline]
    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}

/// serde_json's indented layout, with more characters escaped.
struct Indented<'a> {
    pretty: PrettyFormatter<'static>,
    open_objects: usize,
    /// It goes at the end of the outermost object.
    long_list: Option<LongList<'a>>,
}

impl Formatter for Indented<'_> {
    /// serde_json has already escaped the control characters below the space, but none above it.
    fn write_string_fragment<W: ?Sized + Write>(&mut self, out: &mut W, fragment: &str) -> io::Result<()> {
        const DELETE: u8 = 0x7f;
        if fragment.is_ascii() && !fragment.as_bytes().contains(&DELETE) {
            return out.write_all(fragment.as_bytes());
        }
        let mut written = 0;
        for (at, character) in fragment.char_indices() {
            if is_unprintable(character) {
                out.write_all(&fragment.as_bytes()[written..at])?;
                write!(out, "\\u{:04x}", u32::from(character))?;
                written = at + character.len_utf8();
            }
        }
        out.write_all(&fragment.as_bytes()[written..])
    }

    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.open_objects += 1;
        self.pretty.begin_object(out)
    }

    fn end_object<W: ?Sized + Write>(&mut self, mut out: &mut W) -> io::Result<()> {
        self.open_objects -= 1;
        if self.open_objects == 0
            && let Some(list) = &self.long_list
        {
            list.append(&mut self.pretty, &mut out)?;
        }
        self.pretty.end_object(out)
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.pretty.begin_object_key(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.pretty.begin_object_value(out)
    }

    fn end_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.pretty.end_object_value(out)
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.pretty.begin_array(out)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.pretty.end_array(out)
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.pretty.begin_array_value(out, first)
    }

    fn end_array_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.pretty.end_array_value(out)
    }
}
