//! Which text spells an id, a number, noise or a missing value. Files, Python, Spark and Dask all follow this.

use super::label::Label;
use super::list::LabelList;

/// How R, pandas and databases write a missing value.
const MISSING_WORDS: &[&[u8]] =
    &[b"NA", b"NaN", b"nan", b"N/A", b"n/a", b"<NA>", b"NULL", b"null", b"None", b"\\N"];

/// What Excel, Google Sheets and LibreOffice put in a cell whose formula failed.
#[rustfmt::skip]
const SPREADSHEET_ERRORS: &[&str] = &[
    "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!", "#FIELD!", "#BLOCKED!",
    "#CONNECT!", "#BUSY!", "#UNKNOWN!", "#PYTHON!", "#EXTERNAL!", "#TIMEOUT!", "#GETTING_DATA", "#ERROR!", "#NA",
    "#N/A N/A",
    // The commonest of them in German, French, Spanish, Italian, Portuguese, Dutch and Russian.
    "#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡VALOR!", "#¡REF!", "#¡DIV/0!",
    "#¿NOMBRE?", "#VALORE!", "#RIF!", "#NOME?", "#VALOR!", "#N/B", "#WAARDE!", "#Н/Д", "#ЗНАЧ!",
];

/// The minus sign that word processors and some plotting tools write.
const UNICODE_MINUS: &str = "\u{2212}";

/// The texts that [`is_noise`] accepts, for engines that test labels themselves. A test holds the two together.
pub const NOISE_PATTERN: &str = "[-\u{2212}]1(\\.0*|,0{1,2}|,0{4,})?([eE][-+]?0+)? *";

/// The texts that stand for the label +1.
pub const PLUS_ONE_SPELLINGS: [&str; 2] = ["1", "+1"];

const EIGHT_DIGITS: u64 = 100_000_000;

/// Whether an unquoted cell of a text file stands for a missing label.
#[inline(always)]
pub fn is_missing_word(text: &[u8]) -> bool {
    match text {
        [b'n', b'a', b'n', b'(', ..] | [b'1', b'.', b'#', ..] => is_nan_of_c(text),
        [b'-', b'n' | b'N', ..] | [b'-', b'1', b'.', b'#', ..] => is_nan_of_c(&text[1..]),
        [b'N' | b'n' | b'<' | b'\\', ..] => text.len() <= 4 && MISSING_WORDS.contains(&text),
        [b'#', ..] => is_spreadsheet_error(text),
        // LibreOffice numbers its other errors.
        [b'E', b'r', b'r', b':', code @ ..] => code.len() == 3 && code.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

fn is_spreadsheet_error(text: &[u8]) -> bool {
    SPREADSHEET_ERRORS.iter().any(|error| error.as_bytes() == text)
}

/// Whether text is NaN as C libraries print it, less any sign: `nan`, `nan(ind)`, `1.#IND00` or `1.#QNAN`.
#[cold]
fn is_nan_of_c(text: &[u8]) -> bool {
    let has_payload = text.starts_with(b"nan(") && text.ends_with(b")");
    let is_microsofts = [&b"1.#IND"[..], b"1.#QNAN", b"1.#SNAN"].iter().any(|start| text.starts_with(start));
    text.eq_ignore_ascii_case(b"nan") || has_payload || is_microsofts
}

/// Spaces that come with pasted text: no-break, figure, thin, zero-width, narrow, word-joining and ideographic
/// spaces, and the byte-order mark.
const PASTED_SPACES: [&str; 8] =
    ["\u{a0}", "\u{2007}", "\u{2009}", "\u{200b}", "\u{202f}", "\u{2060}", "\u{3000}", "\u{feff}"];

/// Text that has no ASCII spaces around it, without those of other kinds either.
#[inline(always)]
pub fn without_pasted_spaces(text: &[u8]) -> &[u8] {
    match text {
        [first, .., last] if !(first | last).is_ascii() => trim_pasted_spaces(text),
        _ => text,
    }
}

fn trim_pasted_spaces(text: &[u8]) -> &[u8] {
    let strip_one = |text| {
        let spaces = PASTED_SPACES.map(str::as_bytes);
        spaces
            .iter()
            .find_map(|space| <[u8]>::strip_suffix(text, *space).or_else(|| text.strip_prefix(*space)))
    };
    let mut text = text;
    while let Some(shorter) = strip_one(text) {
        text = shorter.trim_ascii();
    }
    match text {
        // The no-break space of Windows-1252. After ASCII, this byte cannot be part of a longer character.
        [.., before, 0xa0] if before.is_ascii() => text[..text.len() - 1].trim_ascii_end(),
        _ => text,
    }
}

/// Whether CSV gives `text` a leading apostrophe, which stops a spreadsheet from running it. A formula that has
/// apostrophes already gets one more, so that reading can always take one off. Signed numbers are harmless.
pub fn needs_apostrophe(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let bare = text.trim_start_matches('\'');
    bare.trim_start().starts_with(['=', '+', '-', '@']) && !bare.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Whether text spells -1, as `-1`, `-1.0`, `-1,00` and `-1.000e+00` do. `-1,000` may be minus a thousand.
pub fn is_noise(text: &[u8]) -> bool {
    let unsigned = text.strip_prefix(b"-").or_else(|| text.strip_prefix(UNICODE_MINUS.as_bytes()));
    let Some([b'1', rest @ ..]) = unsigned else { return false };
    let rest = &rest[..rest.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)];
    let (fraction, exponent) =
        rest.split_at(rest.iter().position(|byte| b"eE".contains(byte)).unwrap_or(rest.len()));
    let all_zeros = |digits: &[u8]| digits.iter().all(|&digit| digit == b'0');
    let fraction_is_zero = match fraction {
        [] => true,
        [b'.', digits @ ..] => all_zeros(digits),
        [b',', digits @ ..] => all_zeros(digits) && !matches!(digits.len(), 0 | 3),
        _ => false,
    };
    let exponent_is_zero = match exponent {
        [] => true,
        [_, b'+' | b'-', digits @ ..] | [_, digits @ ..] => !digits.is_empty() && all_zeros(digits),
    };
    fraction_is_zero && exponent_is_zero
}

/// Whether a label is +1, as a number or as text.
pub(crate) fn is_plus_one(label: Label<'_>) -> bool {
    match label {
        Label::Text(text) => PLUS_ONE_SPELLINGS.iter().any(|spelling| spelling.as_bytes() == text),
        other => other == Label::Int(1),
    }
}

/// An integer that is written the way it prints, so that no other text gives the same value.
#[inline(always)]
pub fn integer(text: &[u8]) -> Option<Label<'static>> {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let len = digits.len();
    if !matches!(digits, [b'1'..=b'9', ..]) || len > 20 {
        return (text == b"0").then_some(Label::Int(0));
    }
    let word = |start: usize, len: usize| leading_digits(*digits[start..].first_chunk()?, len).map(u64::from);
    let push_digit =
        |value: i32, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + i32::from(byte - b'0'));
    let magnitude: i128 = match len {
        ..8 => digits.iter().try_fold(0, push_digit)?.into(),
        8 => word(0, 8)?.into(),
        9..=16 => (word(0, len - 8)? * EIGHT_DIGITS + word(len - 8, 8)?).into(),
        _ => {
            let high = word(0, len - 16)? * EIGHT_DIGITS + word(len - 16, 8)?;
            i128::from(high) * i128::from(EIGHT_DIGITS) + i128::from(word(len - 8, 8)?)
        }
    };
    let is_negative = len < text.len();
    Label::from_integer(if is_negative { -magnitude } else { magnitude })
}

/// The value of the first one to eight bytes, if all are digits, in three multiplications.
#[inline(always)]
fn leading_digits(word: [u8; 8], len: usize) -> Option<u32> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let digits = (u64::from_le_bytes(word) ^ (0x30 * EACH_BYTE)) << (64 - 8 * len);
    // Adding 0x76 sets the top bit of any byte above 9.
    if (digits.wrapping_add(0x76 * EACH_BYTE) | digits) & (0x80 * EACH_BYTE) != 0 {
        return None;
    }
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32)
}

/// As [`integer`], for the usual label of one to eight digits. It reads `data[start..start + len]` as one word.
#[inline(always)]
pub fn short_integer(data: &[u8], start: usize, len: usize) -> Option<i64> {
    let word = data.get(start..)?.first_chunk()?;
    let is_plain = (1..=8).contains(&len) & ((word[0] != b'0') | (len == 1));
    is_plain.then(|| leading_digits(*word, len))?.map(i64::from)
}

/// A number in any usual spelling. A comma is a decimal mark, unless it could as well separate thousands.
#[inline]
pub fn number(text: &[u8]) -> Option<f64> {
    fast_float2::parse(text).ok().or_else(|| unusual_number(text))
}

fn unusual_number(text: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(text).ok()?.trim().replace(UNICODE_MINUS, "-");
    if let Some((whole, rest)) = text.split_once(',') {
        let whole = whole.trim_start_matches('-');
        if rest.len() == 3 && whole.len() <= 3 && !whole.starts_with('0') {
            return None;
        }
    }
    text.replacen(',', ".", 1).parse().ok()
}

/// A number in a file where a comma is known to be the decimal mark, so that `1,324` is one too.
pub fn decimal_comma_number(text: &[u8]) -> Option<f64> {
    if !text.contains(&b',') {
        return None;
    }
    std::str::from_utf8(text).ok()?.replace(UNICODE_MINUS, "-").replacen(',', ".", 1).parse().ok()
}

/// A label as a program prints a number: `+1`, `2.0` or `-1.0e+00`. Codes such as `007` and `12e45` are not.
fn printed_number(text: &[u8]) -> Option<Label<'static>> {
    let text = std::str::from_utf8(text).ok()?;
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "+0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let has_leading_zero = whole.len() > 1 && whole.starts_with('0');
    let has_bare_exponent = fraction.is_empty() && !exponent.starts_with(['+', '-']);
    if has_leading_zero || has_bare_exponent || whole.is_empty() {
        return None;
    }
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Whole values are found from the digits, since a float would merge those above 2^53.
    let significant = digits.trim_end_matches('0');
    let zeros = i64::from(exponent.parse::<i32>().ok()?) + whole.len() as i64 - significant.len() as i64;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let whole_value = whole_number(significant, zeros).and_then(|value| Label::from_integer(sign * value));
    whole_value.or_else(|| text.parse().ok().map(Label::Float))
}

/// The `significant` digits followed by `zeros` zeros, if that is a whole number that fits.
fn whole_number(significant: &str, zeros: i64) -> Option<i128> {
    if significant.is_empty() {
        return Some(0);
    }
    let scale = 10i128.checked_pow(u32::try_from(zeros).ok()?)?;
    significant.parse::<i128>().ok()?.checked_mul(scale)
}

/// An id in the one form in which ids are compared. Ids are text, so 7 and "7" are the same id, and "007" is not.
#[inline]
pub fn id(label: Label<'_>) -> Label<'_> {
    match label {
        Label::Text(text) => integer(text).unwrap_or(label),
        other => other,
    }
}

/// How a source writes its labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// The source tells numbers from text, as Parquet and Python do. Text that spells -1 is still noise.
    Typed,
    /// Everything is text, as in CSV. If every label is a number, then `2`, `2.0` and `2e+00` are one label.
    Printed,
}

/// Gives a label its proper value.
pub(crate) type Respelling = fn(Label<'_>) -> Label<'_>;

impl Spelling {
    /// What must change in a column with these labels, besides its small integers. It depends on all of them.
    pub(crate) fn respelling(self, labels: &LabelList) -> Option<Respelling> {
        let texts = || labels.iter().filter(|label| matches!(label, Label::Text(_)));
        texts().next()?;
        if self == Self::Typed || texts().any(|label| matches!(as_number(label), Label::Text(_))) {
            let mut negatives = labels.starting_with([b'-', UNICODE_MINUS.as_bytes()[0]]);
            return negatives.any(|label| as_noise(label) != label).then_some(as_noise);
        }
        let mut fractions = Vec::new();
        for label in texts() {
            if let Label::Float(value) = as_number(label) {
                fractions.push(value.to_bits());
            }
        }
        fractions.sort_unstable();
        // 1.1 and 1.10 may be different sections. If any two such labels are equal as numbers, all stay text.
        let all_differ = fractions.is_sorted_by(|a, b| a < b);
        Some(if all_differ { as_number } else { as_whole_number })
    }
}

pub(crate) fn as_number(label: Label<'_>) -> Label<'_> {
    match label {
        Label::Text(text) => printed_number(text).unwrap_or(label),
        other => other,
    }
}

fn as_whole_number(label: Label<'_>) -> Label<'_> {
    match as_number(label) {
        Label::Float(_) => label,
        number => number,
    }
}

/// The label -1 for text that spells it, and any other label as it is.
pub fn as_noise(label: Label<'_>) -> Label<'_> {
    match label {
        Label::Text(text) if is_noise(text) => Label::Int(-1),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn respelled(spelling: Spelling, texts: &[&str]) -> Vec<String> {
        let labels: LabelList = texts.iter().map(|text| Label::Text(text.as_bytes())).collect();
        let respell = spelling.respelling(&labels).unwrap_or(|label| label);
        let describe = |label| match respell(label) {
            text @ Label::Text(_) => format!("'{text}'"),
            number => number.to_string(),
        };
        labels.iter().map(describe).collect()
    }

    #[test]
    fn printed_numbers_are_equal_by_value_only_among_numbers() {
        assert_eq!(respelled(Spelling::Printed, &["2.0", "+2", "2e+00", "0.5"]), ["2", "2", "2", "0.5"]);
        assert_eq!(respelled(Spelling::Printed, &["2.0", "x", "-1.0"]), ["'2.0'", "'x'", "-1"]);
        assert_eq!(respelled(Spelling::Printed, &["1.1", "1.10", "3.0"]), ["'1.1'", "'1.10'", "3"]);
        assert_eq!(respelled(Spelling::Printed, &["007", "7.0"]), ["'007'", "'7.0'"]);
        assert_eq!(respelled(Spelling::Printed, &["9007199254740993.0"]), ["9007199254740993"]);
        assert_eq!(respelled(Spelling::Typed, &["2.0", "-1", "-01"]), ["'2.0'", "-1", "'-01'"]);
    }

    #[test]
    fn missing_values_have_many_spellings() {
        for text in
            ["NA", "#SPILL!", "#ERROR!", "#NV", "Err:502", "-nan", "-nan(ind)", "nan(snan)", "-1.#IND00"]
        {
            assert!(is_missing_word(text.as_bytes()), "{text}");
        }
        for text in ["Nan", "nancy", "-nancy", "#ff0000", "#WOW!", "Err:or", "-1.5", "1.#"] {
            assert!(!is_missing_word(text.as_bytes()), "{text}");
        }
    }

    #[test]
    fn pasted_spaces_are_trimmed() {
        let examples: [(&[u8], &[u8]); 5] = [
            ("\u{feff}a \u{a0}\u{200b}".as_bytes(), b"a"),
            ("\u{3000}张".as_bytes(), "张".as_bytes()),
            ("a\u{a0}b".as_bytes(), "a\u{a0}b".as_bytes()),
            ("voilà".as_bytes(), "voilà".as_bytes()),
            (b"a\xa0", b"a"),
        ];
        for (text, trimmed) in examples {
            assert_eq!(without_pasted_spaces(text), trimmed);
        }
    }

    #[test]
    fn noise_has_many_spellings() {
        for text in ["-1", "-1.", "-1.00", "-1,0", "\u{2212}1", "-1.000000000000000000e+00"] {
            assert!(is_noise(text.as_bytes()), "{text}");
        }
        for text in ["1", "-01", "-10", "-1.01", "-1,000", "-1e1", "-1e", "-1a", ""] {
            assert!(!is_noise(text.as_bytes()), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 5000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn the_engines_pattern_accepts_exactly_the_noise(text in "[-\u{2212}+]?[10][.,]?0{0,5}[1eE]?[-+]?[01]{0,2} ?") {
            let pattern = regex_lite::Regex::new(&format!("^(?:{NOISE_PATTERN})$")).unwrap();
            prop_assert_eq!(is_noise(text.as_bytes()), pattern.is_match(&text));
        }

        #[test]
        fn an_id_is_an_integer_exactly_if_it_prints_so(text in "[-+]?[0-9]{1,21}[.a]?") {
            let printed = text.parse::<i128>().ok().filter(|value| value.to_string() == text);
            prop_assert_eq!(integer(text.as_bytes()), printed.and_then(Label::from_integer));
        }
    }
}
