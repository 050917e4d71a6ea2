//! Whether the commas in a file's numbers are decimal marks. Alone, `1,324` could as well be a thousand and more.

use clusterscore::building::spelling::{decimal_comma_number, number};

use crate::guess::sample::Record;

/// They are if some number can be read in no other way, and none has a decimal point.
pub fn has_decimal_commas(records: &[Record]) -> bool {
    let cells = || records.iter().flat_map(|record| &record.cells);
    let has_decimal_comma = |cell: &Vec<u8>| decimal_comma_number(cell).is_some() && number(cell).is_some();
    let has_decimal_point = |cell: &Vec<u8>| cell.contains(&b'.') && number(cell).is_some();
    cells().any(has_decimal_comma) && !cells().any(has_decimal_point)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::options::Delimiter;
    use crate::guess::sample::sample;

    #[test]
    fn decimal_commas() {
        let examples = [
            ("1,324;0,420\n", true),
            ("1,324;2,5\n", true),
            ("1,324;2,500\n", false),
            ("1,324;0,5;0.5\n", false),
        ];
        for (text, expected) in examples {
            let records = sample(text.as_bytes(), Delimiter::Semicolon, true);
            assert_eq!(has_decimal_commas(&records), expected, "{text:?}");
        }
    }
}
