//! What the names of a folder's parts say about their order, and about parts that are missing.

use std::path::{Path, PathBuf};

/// Numbers from here on are years or dates, if the first part has one.
const LEAST_YEAR: u64 = 1000;

/// Sorts the entries of a folder by the numbers in their names.
pub fn sort_by_number(paths: &mut [PathBuf]) {
    if paths.iter().all(|path| hexadecimal_number(path).is_some()) {
        paths.sort_by_cached_key(|path| (hexadecimal_number(path), path.clone()));
    } else {
        paths.sort_by_cached_key(|path| natural_key(path));
    }
}

/// polars calls its parts `00000009.parquet`, `0000000a.parquet` and so on.
fn hexadecimal_number(path: &Path) -> Option<u64> {
    u64::from_str_radix(path.file_stem()?.to_str()?, 16).ok()
}

/// A name's text and numbers, so that part 2 sorts before part 10.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

/// The name of the first part that the sorted `paths` skip.
pub fn skipped_part(paths: &[PathBuf]) -> Option<String> {
    let names: Vec<&str> = paths.iter().filter_map(|path| path.file_name()?.to_str()).collect();
    let decimal =
        ["part.", "part-", "part_", "data_"].iter().find_map(|prefix| skipped_decimal(&names, prefix));
    decimal.or_else(|| skipped_hexadecimal(&names))
}

/// For names such as `part.3.parquet`. Spark's names go on with a job id, and may skip numbers.
fn skipped_decimal(names: &[&str], prefix: &str) -> Option<String> {
    let digits: Vec<&str> = names.iter().filter_map(|name| between(name, prefix)).collect();
    let numbers: Vec<u64> = digits.iter().filter_map(|digits| digits.parse().ok()).collect();
    let first = match (prefix, *numbers.first()?) {
        (_, LEAST_YEAR..) | ("data_", 2..) => return None,
        // Dask always counts from 0. Others may count from 1.
        ("part.", _) => 0,
        (_, first) => first.min(1),
    };
    let skipped = first_gap(&numbers, first)?;
    let width = digits[0].len();
    Some(format!("{prefix}{skipped:0width$}.parquet"))
}

fn skipped_hexadecimal(names: &[&str]) -> Option<String> {
    let number = |name: &&str| u64::from_str_radix(between(name, "")?, 16).ok();
    let numbers: Vec<u64> = names.iter().map(number).collect::<Option<_>>()?;
    let has_letter = |name: &&str| between(name, "").is_some_and(|digits| digits.parse::<u64>().is_err());
    let skipped = first_gap(&numbers, 0)?;
    // Decimal names skip from 9 to 10 too.
    let may_be_decimal = skipped == 0xa && !names.iter().any(has_letter);
    let is_from_polars = names[0] == "00000000.parquet" && !may_be_decimal;
    is_from_polars.then(|| format!("{skipped:08x}.parquet"))
}

/// What a part's name has between `prefix` and its extension.
fn between<'a>(name: &'a str, prefix: &str) -> Option<&'a str> {
    Some(name.strip_prefix(prefix)?.strip_suffix(".parquet")?.trim_end_matches(".snappy"))
}

/// The least number from `first` on that the sorted `numbers` skip.
fn first_gap(numbers: &[u64], first: u64) -> Option<u64> {
    let mut expected = first;
    for &number in numbers {
        if number > expected {
            return Some(expected);
        }
        expected = number.saturating_add(1);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps() {
        let examples = [
            ("part.0 part.2", Some("part.1")),
            ("part.1 part.2", Some("part.0")),
            ("part-1 part-2 part-3", None),
            ("part-2 part-3", Some("part-1")),
            ("part-00000 part-00002", Some("part-00001")),
            ("data_0 data_2", Some("data_1")),
            ("data_2022 data_2024", None),
            ("part_2024", None),
            ("00000000 00000002", Some("00000001")),
            ("20240101 20240301", None),
        ];
        for (stems, expected) in examples {
            let paths: Vec<PathBuf> = stems.split(' ').map(|stem| format!("{stem}.parquet").into()).collect();
            assert_eq!(skipped_part(&paths), expected.map(|stem| format!("{stem}.parquet")), "{stems}");
        }
    }
}
