//! What the text of one cell means.

use clusterscore::{Column, Label, LabelList};

use super::records::Field;
use crate::table::Role;

/// How R, pandas, spreadsheets and databases write a missing value.
const MISSING: &[&[u8]] = &[
    b"NA", b"NaN", b"nan", b"N/A", b"n/a", b"<NA>", b"NULL", b"null", b"None", b"\\N", b"#N/A", b"#DIV/0!",
    b"#NAME?", b"#NUM!", b"#REF!", b"#VALUE!",
];

const EIGHT_DIGITS: u64 = 100_000_000;

/// An integer written the one way that printing it gives, so that no other text has the same value.
#[inline(always)]
pub fn integer(text: &[u8]) -> Option<Label<'static>> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    if !matches!(digits, [b'1'..=b'9', ..]) || digits.len() > 20 {
        return (text == b"0").then_some(Label::Int(0));
    }
    let (len, word) =
        (digits.len(), |at: usize, len| leading_digits(*digits[at..].first_chunk()?, len).map(u64::from));
    let value: i128 = match len {
        ..8 => digits
            .iter()
            .try_fold(0, |value, byte| byte.is_ascii_digit().then(|| value * 10 + i32::from(byte - b'0')))?
            .into(),
        8 => word(0, 8)?.into(),
        9..=16 => (word(0, len - 8)? * EIGHT_DIGITS + word(len - 8, 8)?).into(),
        _ => {
            let high = word(0, len - 16)? * EIGHT_DIGITS + word(len - 16, 8)?;
            i128::from(high) * i128::from(EIGHT_DIGITS) + i128::from(word(len - 8, 8)?)
        }
    };
    Label::from_integer(if digits.len() < text.len() { -value } else { value })
}

/// The value of the first one to eight bytes, if all are digits, in three multiplications.
#[inline(always)]
fn leading_digits(word: [u8; 8], len: usize) -> Option<u32> {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let digits = (u64::from_le_bytes(word) ^ (0x30 * EACH)) << (64 - 8 * len);
    if (digits.wrapping_add(0x76 * EACH) | digits) & (0x80 * EACH) != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

/// As [`integer`], for the usual label of one to eight digits, read as one word.
#[inline(always)]
fn short_integer(data: &[u8], start: usize, len: usize) -> Option<i64> {
    let word = data.get(start..)?.first_chunk()?;
    ((1..=8).contains(&len) & ((word[0] != b'0') | (len == 1)))
        .then(|| leading_digits(*word, len))?
        .map(i64::from)
}

#[inline(always)]
pub fn label(text: &[u8], quoted: bool, role: Role) -> Label<'_> {
    match text {
        [] => Label::Missing,
        [b'-' | b'0'..=b'9', ..] => integer(text).unwrap_or(Label::Text(text)),
        [b'N' | b'n' | b'<' | b'\\' | b'#', ..]
            if text.len() <= 7 && !quoted && role != Role::Id && MISSING.contains(&text) =>
        {
            Label::Missing
        }
        _ => Label::Text(text),
    }
}

/// A number in any usual spelling. A comma is a decimal mark, unless it could as well part thousands.
pub fn number(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok().or_else(|| {
        let text = std::str::from_utf8(text).ok()?.trim().replace('\u{2212}', "-");
        let thousands = |(whole, rest): (&str, &str)| {
            let whole = whole.trim_start_matches('-');
            rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
        };
        if text.split_once(',').is_some_and(thousands) {
            None
        } else {
            text.replacen(',', ".", 1).parse().ok()
        }
    })
}

/// A label as a program prints a number: `+1`, `2.0` or `-1.0e+00`. Codes such as `007` and `12e45` are not.
fn printed_number(text: &[u8]) -> Option<Label<'static>> {
    let text = std::str::from_utf8(text).ok()?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "+0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let is_code = (whole.len() > 1 && whole.starts_with('0'))
        || (fraction.is_empty() && !exponent.starts_with(['+', '-']));
    if is_code || whole.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Whole values are found from the digits, since a float would merge those above 2^53.
    let significant = digits.trim_end_matches('0');
    let zeros = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
    let exact =
        || significant.parse::<i128>().ok()?.checked_mul(10i128.checked_pow(u32::try_from(zeros).ok()?)?);
    let value = if significant.is_empty() { Some(0) } else { exact() };
    let whole_value =
        value.and_then(|value| Label::from_integer(if text.starts_with('-') { -value } else { value }));
    whole_value.or(text.parse().ok().map(Label::Float))
}

/// How a column's labels must be renamed once all are known, if at all. Where every label is a number, equal
/// whole numbers are one label. Otherwise only the spellings of -1 change, to mean "in no cluster".
pub fn respelling(unusual: &LabelList, typed: bool) -> Option<fn(Label<'_>) -> Label<'_>> {
    fn as_number(label: Label<'_>) -> Label<'_> {
        if let Label::Text(text) = label { printed_number(text).unwrap_or(label) } else { label }
    }
    fn as_whole_number(label: Label<'_>) -> Label<'_> {
        Some(as_number(label)).filter(|number| !matches!(number, Label::Float(_))).unwrap_or(label)
    }
    fn as_noise(label: Label<'_>) -> Label<'_> {
        match label {
            Label::Text(text @ [b'-' | 0xe2, ..])
                if !text.starts_with(b"-0") && number(text) == Some(-1.0) =>
            {
                Label::Int(-1)
            }
            other => other,
        }
    }
    let texts = || unusual.iter().filter(|label| matches!(label, Label::Text(_)));
    texts().next()?;
    if typed || texts().any(|label| matches!(as_number(label), Label::Text(_))) {
        return unusual.starting_with([b'-', 0xe2]).any(|label| as_noise(label) != label).then_some(as_noise);
    }
    let mut fractions: Vec<u64> = texts()
        .filter_map(|label| if let Label::Float(x) = as_number(label) { Some(x.to_bits()) } else { None })
        .collect();
    fractions.sort_unstable();
    // 1.1 and 1.10 may be different sections, so they stay text.
    Some(if fractions.is_sorted_by(|a, b| a < b) { as_number } else { as_whole_number })
}

/// A column in the making, in the plainest form that holds its values so far.
pub struct Builder {
    role: Role,
    values: Values,
}

enum Values {
    Integers(Vec<i64>),
    Numbers(Vec<f64>),
    Any(LabelList),
}

impl Builder {
    pub fn new(role: Role, rows: usize) -> Self {
        let values = match role {
            Role::Label => Values::Integers(Vec::with_capacity(rows)),
            Role::Id => Values::Any(LabelList::with_capacity(rows)),
            Role::Number => Values::Numbers(Vec::with_capacity(rows)),
        };
        Self { role, values }
    }

    /// A whole column, from the start and the end of each of its fields, none of them quoted.
    pub(super) fn of_fields(
        role: Role,
        data: &[u8],
        mut fields: impl ExactSizeIterator<Item = (usize, usize)>,
    ) -> Box<dyn Column> {
        let text = |(start, end): (usize, usize)| data[start..end].trim_ascii();
        let mut builder = Self::new(role, fields.len());
        if let Values::Integers(values) = &mut builder.values {
            values.resize(fields.len(), 0);
            let mut other = None;
            for (row, (value, (start, end))) in values.iter_mut().zip(&mut fields).enumerate() {
                let len = end - start - usize::from(data[end.saturating_sub(1)] == b'\r');
                match short_integer(data, start, len).map(Label::Int).or_else(|| integer(text((start, end))))
                {
                    Some(Label::Int(found)) => *value = found,
                    _ => {
                        other = Some((row, (start, end)));
                        break;
                    }
                }
            }
            if let Some((row, field)) = other {
                values.truncate(row);
                builder.push_text(text(field), false);
            }
        }
        fields.for_each(|field| builder.push_text(text(field), false));
        builder.finish()
    }

    #[inline(always)]
    pub(super) fn push_field(&mut self, data: &[u8], field: Field) {
        if let Values::Integers(values) = &mut self.values
            && let Some(value) = short_integer(data, field.start as usize, (field.end - field.start) as usize)
        {
            return values.push(value);
        }
        self.push_text(&field.text(data), field.quoted);
    }

    #[inline(always)]
    fn push_text(&mut self, text: &[u8], quoted: bool) {
        if let Values::Numbers(values) = &mut self.values
            && let Some(value) = number(text)
        {
            return values.push(value);
        }
        self.push(label(text, quoted, self.role));
    }

    #[inline(always)]
    pub fn push(&mut self, label: Label<'_>) {
        match (&mut self.values, label) {
            (Values::Any(values), _) => values.push(label),
            (Values::Integers(values), Label::Int(value)) => values.push(value),
            _ => self.widen(label),
        }
    }

    #[cold]
    fn widen(&mut self, label: Label<'_>) {
        let room = if let Values::Integers(values) = &self.values { values.capacity() } else { 0 };
        let (earlier, mut values) =
            (std::mem::replace(self, Self::new(self.role, 0)).finish(), LabelList::with_capacity(room));
        (0..earlier.len()).map(|row| earlier.label(row)).chain([label]).for_each(|label| values.push(label));
        self.values = Values::Any(values);
    }

    pub fn finish(self) -> Box<dyn Column> {
        match self.values {
            Values::Integers(values) => Box::new(values),
            Values::Numbers(values) => Box::new(values),
            Values::Any(values) => Box::new(values),
        }
    }
}
