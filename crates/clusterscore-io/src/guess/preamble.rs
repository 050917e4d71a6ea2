//! Which lines at the top of a text file are comments, blank, or Excel's `sep=;`.

use crate::guess::sample::is_missing;

/// Whether a line starts with `#`, and is not a spreadsheet's error such as `#N/A`.
fn is_marked(line: &[u8]) -> bool {
    line.starts_with(b"#") && !is_missing(line.trim_ascii()) && !line.starts_with(b"#N/A")
}

/// Whether a line starts with "# " or "##", which no label does.
pub fn is_plain_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', next, ..] if next.is_ascii_whitespace() || *next == b'#')
}

/// Whether a line such as `#tag` could be either a comment or a label.
fn is_tag(line: &[u8]) -> bool {
    is_marked(line) && !is_plain_comment(line)
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

/// Whether a line is `sep=;` or the like, perhaps in quotes.
fn is_excel_hint(line: &[u8]) -> bool {
    let unquoted = line.trim_ascii_start().strip_prefix(b"\"").unwrap_or(line);
    line.trim_ascii().len() <= 7 && unquoted.starts_with(b"sep=")
}

/// Labels such as `#ff0000` start as comments do, but they go on below the top of the file.
fn tags_are_labels(lines: &[&[u8]]) -> bool {
    let top = lines.iter().take_while(|line| is_marked(line) || is_blank(line)).count();
    top == lines.len() || lines[top..].iter().any(|line| is_tag(line))
}

/// How many of a file's first `lines` are its preamble.
pub fn preamble_length(lines: &[&[u8]]) -> usize {
    let tags_are_comments = !tags_are_labels(lines);
    let in_preamble = |line: &[u8]| {
        is_blank(line) || is_excel_hint(line) || is_plain_comment(line) || (tags_are_comments && is_tag(line))
    };
    lines.iter().take_while(|line| in_preamble(line)).count()
}

/// How much of a preamble is left if its tags turn out to be labels.
pub fn length_before_tags(preamble: &[&[u8]]) -> usize {
    preamble.iter().take_while(|line| !is_tag(line)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preambles() {
        let examples = [
            ("1\n2\n", 0),
            ("# run 7\n\n## seed 1\n1\n", 3),
            ("#run7\n1\n2\n", 1),
            ("sep=;\na;b\n", 1),
            ("\"sep=,\"\na,b\n", 1),
            ("sep=arate\na\n", 0),
            ("#ff0000\n#00ff00\n", 0),
            ("#ff0000\nnone\n#00ff00\n", 0),
            ("#N/A\n1\n", 0),
            ("#DIV/0!\n1\n", 0),
        ];
        for (text, expected) in examples {
            let lines: Vec<&[u8]> = text.split_inclusive('\n').map(str::as_bytes).collect();
            assert_eq!(preamble_length(&lines), expected, "{text:?}");
        }
    }
}
