//! Which cells say whether a pair matches.

use clusterscore::{Label, LabelList};

use crate::table::rows::number;

const SAME_WORDS: &[&str] =
    &["yes", "y", "true", "t", "same", "match", "matched", "duplicate", "dup", "positive"];
#[rustfmt::skip]
const DIFFERENT_WORDS: &[&str] = &[
    "no", "n", "false", "f", "different", "distinct", "nonmatch", "nomatch", "notmatch", "mismatch", "unmatched",
    "nonduplicate", "negative",
];
const UNSURE_WORDS: &[&str] = &["unsure", "unknown", "maybe", "u", "?", ""];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Same,
    Different,
    /// Different beside +1 alone, and unsure beside 0 and 1.
    MinusOne,
    Unsure,
}

fn answer(cell: Label<'_>) -> Option<Answer> {
    match number(cell) {
        Some(1.0) => Some(Answer::Same),
        Some(0.0) => Some(Answer::Different),
        Some(-1.0) => Some(Answer::MinusOne),
        Some(other) => other.is_nan().then_some(Answer::Unsure),
        None => {
            let word = cell.to_string().to_lowercase().replace(['-', '_', ' '], "");
            let lists = [
                (SAME_WORDS, Answer::Same),
                (DIFFERENT_WORDS, Answer::Different),
                (UNSURE_WORDS, Answer::Unsure),
            ];
            lists.into_iter().find(|(words, _)| words.contains(&word.as_str())).map(|(_, answer)| answer)
        }
    }
}

/// Whether each pair is the same, with `None` for unsure. The error is the first row that holds no answer.
pub fn answers(cells: &LabelList) -> Result<Vec<Option<bool>>, usize> {
    let read = |(row, cell)| answer(cell).ok_or(row);
    let answers = cells.iter().enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
    let minus_one_is_different = !answers.contains(&Answer::Different);
    let is_same = |answer| match answer {
        Answer::Same => Some(true),
        Answer::Different => Some(false),
        Answer::MinusOne => minus_one_is_different.then_some(false),
        Answer::Unsure => None,
    };
    Ok(answers.into_iter().map(is_same).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;
    use crate::table::rows::Table;

    #[test]
    fn spellings_of_answers() {
        let examples = [
            ("1 0 1.0", Ok("yny")),
            ("TRUE False NA", Ok("yn?")),
            ("match non-match Unsure", Ok("yn?")),
            ("+1 -1", Ok("yn")),
            ("1 0 -1", Ok("yn?")),
            ("1 0 0.9", Err(2)),
            ("yes perhaps", Err(1)),
        ];
        for (cells, expected) in examples {
            let letter = |same: Option<bool>| same.map_or('?', |same| if same { 'y' } else { 'n' });
            let found = answers(&example("", cells).preview(0));
            let found = found.map(|answers| answers.into_iter().map(letter).collect::<String>());
            assert_eq!(found, expected.map(String::from), "{cells}");
        }
    }
}
