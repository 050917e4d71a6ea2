//! Where a speaker's name ends. Some tools write spaces in it, and many leave out some of the two fields after it,
//! the confidence and the lookahead.

use clusterscore::building::spelling::number;

const FIELDS_AFTER_NAME: usize = 2;

#[derive(Debug, PartialEq, Eq)]
pub enum Speaker<'a> {
    Named(&'a str),
    /// A name, and then a fraction. It shows that the file gives confidences.
    WithConfidence(&'a str),
    /// In `Speaker 1 <NA>`, the number may end the name or be a confidence.
    Doubtful {
        whole: &'a str,
        first_word: &'a str,
    },
}

fn is_number(word: &str) -> bool {
    number(word.as_bytes()).is_some()
}

/// The speaker in `tail`, which is a line from its eighth field on.
pub fn speaker(tail: &str) -> Speaker<'_> {
    let tail = tail.split_once(" ;").map_or(tail, |(before_comment, _)| before_comment);
    let first_word = tail.split_ascii_whitespace().next().unwrap_or(tail);
    let name_end = tail[first_word.len()..].find("<NA>").map_or(tail.len(), |at| first_word.len() + at);
    let (name, placeholders) = tail.split_at(name_end);
    let mut name = name.trim_ascii_end();

    let mut open_fields = FIELDS_AFTER_NAME.saturating_sub(placeholders.split_ascii_whitespace().count());
    let mut has_confidence = false;
    while open_fields > 0
        && let Some((before, last)) = name.rsplit_once([' ', '\t'])
        && is_number(last)
        && last.contains(['.', '-'])
    {
        name = before.trim_ascii_end();
        open_fields -= 1;
        has_confidence = true;
    }

    let later_words = || name.split_ascii_whitespace().skip(1);
    if (1..=open_fields).contains(&later_words().count()) && later_words().all(is_number) {
        Speaker::Doubtful { whole: name, first_word }
    } else if has_confidence {
        Speaker::WithConfidence(name)
    } else {
        Speaker::Named(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speakers() {
        let doubtful = || Speaker::Doubtful { whole: "Speaker 1", first_word: "Speaker" };
        let examples = [
            ("ann", Speaker::Named("ann")),
            ("ann ;; late", Speaker::Named("ann")),
            ("Ann Lee", Speaker::Named("Ann Lee")),
            ("Ann Lee <NA>", Speaker::Named("Ann Lee")),
            ("Speaker 1 <NA> <NA>", Speaker::Named("Speaker 1")),
            ("ann 0.9 <NA>", Speaker::WithConfidence("ann")),
            ("Speaker 1 0.9 <NA>", Speaker::WithConfidence("Speaker 1")),
            ("Speaker 1 <NA>", doubtful()),
            ("Speaker 1", doubtful()),
        ];
        for (tail, expected) in examples {
            assert_eq!(speaker(tail), expected, "{tail}");
        }
    }
}
