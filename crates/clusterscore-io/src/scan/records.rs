//! Splitting text into records and fields, finding the separators 64 bytes at a time.
//!
//! CSV crates skip blank lines, which would shift a list of labels, and cannot start in the middle of a file.

use std::borrow::Cow;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::base::options::Delimiter;

/// A field's bytes, without its quotes or the spaces around it.
#[derive(Clone, Copy, Default)]
pub struct Field {
    pub start: u32,
    pub end: u32,
    pub quoted: bool,
    /// Whether a quote inside it is written `\"`, as by Spark and R, and not `""`.
    backslashed: bool,
}

impl Field {
    #[inline(always)]
    fn plain(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32, quoted: false, backslashed: false }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    #[inline(always)]
    pub fn text(self, data: &[u8]) -> Cow<'_, [u8]> {
        let bytes = &data[self.start as usize..self.end as usize];
        if !self.quoted || !bytes.contains(&b'"') {
            return Cow::Borrowed(bytes);
        }
        Cow::Owned(unescaped(bytes, if self.backslashed { b'\\' } else { b'"' }))
    }
}

/// Drops each `escape` that stands before a quote or before another `escape`.
fn unescaped(bytes: &[u8], escape: u8) -> Vec<u8> {
    let mut text = Vec::new();
    let mut bytes = bytes.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        let escaped = bytes.next_if(|&next| byte == escape && (next == b'"' || next == escape));
        text.push(escaped.unwrap_or(byte));
    }
    text
}

/// Whether the first word of `line` is `#`, `##` or a longer run of them.
pub fn starts_as_comment(line: &[u8]) -> bool {
    line.starts_with(b"#") && line.iter().find(|&&byte| byte != b'#').is_none_or(u8::is_ascii_whitespace)
}

/// What takes the records of a text.
pub trait Sink {
    /// Takes the record that starts on `line`, counted from 0. False stops the reading.
    fn record(&mut self, data: &[u8], fields: &[Field], line: u64) -> bool;

    /// Sees the `text` of a record that spans several lines, before it is taken. False stops the reading.
    fn allows_lines(&mut self, _text: &[u8], _line: u64) -> bool {
        true
    }
}

/// The positions of the delimiters and line feeds, in order.
struct Separators<'a, S> {
    simd: S,
    data: &'a [u8],
    bytes: [u8; 2],
    base: usize,
    /// The separators from `base` on that were not yet given out.
    bits: u64,
}

impl<S: Simd> Separators<'_, S> {
    #[inline(always)]
    fn seek(&mut self, at: usize) {
        self.base = at;
        let block = match self.data[at..].first_chunk::<64>() {
            Some(block) => u8x64::from_slice(self.simd, block),
            None => {
                let mut padded = [b'\n'; 64];
                padded[..self.data.len() - at].copy_from_slice(&self.data[at..]);
                u8x64::from_slice(self.simd, &padded)
            }
        };
        self.bits =
            (block.simd_eq(b'\n') | block.simd_eq(self.bytes[0]) | block.simd_eq(self.bytes[1])).to_bitmask();
    }

    #[inline(always)]
    fn next(&mut self) -> usize {
        while self.bits == 0 {
            self.seek(self.base + 64);
        }
        let at = self.base + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        at
    }
}

/// Feeds `sink` the records of `data`, which ends with a line feed. Returns the bytes and the lines of those
/// that were whole. With `comments`, a line that starts as a comment is skipped.
pub fn split(data: &[u8], delimiter: Delimiter, comments: bool, sink: &mut impl Sink) -> (usize, u64) {
    dispatch!(Level::new(), simd => split_with(simd, data, delimiter, comments, sink))
}

#[inline(always)]
fn split_with<S: Simd>(
    simd: S,
    data: &[u8],
    delimiter: Delimiter,
    comments: bool,
    sink: &mut impl Sink,
) -> (usize, u64) {
    let mut separators = Separators { simd, data, bytes: delimiter.bytes(), base: 0, bits: 0 };
    separators.seek(0);
    let mut start = 0;
    let mut line = 0;
    let mut fields = Vec::new();
    while start < data.len() {
        let mut at = start;
        // Line feeds inside quoted values.
        let mut inner_lines = 0;
        if data[at] == b'#' && comments && starts_as_comment(&data[at..]) {
            start += memchr::memchr(b'\n', &data[at..]).unwrap_or(0) + 1;
            separators.seek(start);
            line += 1;
            continue;
        }
        fields.clear();
        loop {
            let mut end = separators.next();
            let mut field = Field::plain(at, end);
            // Spaces and the quote sort below every other usual byte, so one comparison finds them.
            if at < end && (data[at] <= b'"' || data[end - 1] <= b' ') {
                let Some((trimmed, true_end)) = unusual_field(data, at, end, separators.bytes) else {
                    return (start, line);
                };
                if true_end != end {
                    inner_lines += memchr::memchr_iter(b'\n', &data[at..true_end]).count() as u64;
                    separators.seek(true_end + 1);
                }
                field = trimmed;
                end = true_end;
            }
            at = end + 1;
            if delimiter == Delimiter::None {
                fields.clear();
                if !sink.record(data, &[field], line) {
                    return (start, line);
                }
                break;
            }
            if delimiter != Delimiter::Space || !field.is_empty() || field.quoted {
                fields.push(field);
            }
            if data[end] == b'\n' {
                if inner_lines > 0 && !sink.allows_lines(&data[start..end], line) {
                    return (start, line);
                }
                if !sink.record(data, &fields, line) {
                    return (start, line);
                }
                break;
            }
        }
        start = at;
        line += inner_lines + 1;
    }
    (start, line)
}

/// A field with spaces or quotes around it, and its separator; `None` if its quote is still open at the end.
#[inline]
fn unusual_field(data: &[u8], start: usize, end: usize, separators: [u8; 2]) -> Option<(Field, usize)> {
    let first = end - data[start..end].trim_ascii_start().len();
    let plain = Field::plain(first, first + data[first..end].trim_ascii_end().len());
    // Programs that write tabs seldom quote, so there a lone quote is a value.
    if data[first] != b'"' || (separators[0] == b'\t' && plain.end - plain.start == 1) {
        return Some((plain, end));
    }
    let mut close = first + 1;
    let mut is_first_quote = true;
    loop {
        close += data[close..].iter().position(|&byte| byte == b'"')?;
        if is_first_quote
            && data[close - 1] == b'\\'
            && let Some(found) = backslashed_field(data, first, close, separators)
        {
            return Some(found);
        }
        if data[close + 1] != b'"' {
            break;
        }
        close += 2;
        is_first_quote = false;
    }
    // Text after the closing quote shows that the quotes were part of the value.
    Some(match separator_after(data, close, separators) {
        Some(after) => (Field { quoted: true, ..Field::plain(first + 1, close) }, after),
        None => (plain, end),
    })
}

/// The separator that follows the quote at `close`, if nothing but spaces lies between them.
#[inline(always)]
fn separator_after(data: &[u8], close: usize, separators: [u8; 2]) -> Option<usize> {
    let ends_field = |byte: &u8| *byte == b'\n' || separators.contains(byte);
    let gap = data[close + 1..].iter().position(|byte| ends_field(byte) || !byte.is_ascii_whitespace())?;
    let after = close + 1 + gap;
    ends_field(&data[after]).then_some(after)
}

/// The field that opens at `open`, if its `\"` at `quote` is an escape. It is, if the field then closes on its line
/// and would not by the rules of CSV, under which `"C:\"` and `"a\"""` are whole.
#[cold]
fn backslashed_field(data: &[u8], open: usize, quote: usize, separators: [u8; 2]) -> Option<(Field, usize)> {
    let closing_quote = |escape: u8| {
        let mut at = open + 1;
        loop {
            match data[at..] {
                [first, second, ..] if first == escape && (second == b'"' || second == escape) => at += 2,
                [b'"', ..] => return Some((at, separator_after(data, at, separators)?)),
                [] | [b'\n', ..] => return None,
                _ => at += 1,
            }
        }
    };
    let (close, after) = closing_quote(b'\\')?;
    if close <= quote || closing_quote(b'"').is_some() {
        return None;
    }
    Some((Field { quoted: true, backslashed: true, ..Field::plain(open + 1, close) }, after))
}
