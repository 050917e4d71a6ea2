//! Whether the unnamed index of a pandas or Dask frame says anything about the items.

use clusterscore::{Label, LabelList};

/// Whether an index counts up from 0 and starts again, as it does in each part of a concatenated frame.
pub fn restarts(index: &LabelList) -> bool {
    let mut next = 0;
    let mut parts = 0;
    for value in index.iter() {
        match value {
            Label::Int(0) => {
                parts += 1;
                next = 1;
            }
            Label::Int(number) if number == next => next += 1,
            _ => return false,
        }
    }
    parts > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indexes() {
        let examples: [(&str, &[i64], bool); 4] = [
            ("two parts", &[0, 1, 2, 0, 1], true),
            ("one part", &[0, 1, 2], false),
            ("shuffled parts", &[0, 2, 1, 0, 1], false),
            ("an item in two rows", &[0, 1, 1, 2], false),
        ];
        for (case, index, expected) in examples {
            assert_eq!(restarts(&index.iter().copied().map(Label::Int).collect()), expected, "{case}");
        }
    }
}
