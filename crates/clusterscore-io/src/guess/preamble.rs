//! Which lines at the top of a text file are a heading, comments, blank, Excel's `sep=;` or CAMI's `@Version:0.9`.

use crate::guess::sample::{is_missing, is_numeric};

/// Whether a line starts with `#`, and is not a spreadsheet's error such as `#N/A`.
fn is_marked(line: &[u8]) -> bool {
    let first_cell = line.split(|byte| byte.is_ascii_whitespace() || b",;|".contains(byte)).next();
    line.starts_with(b"#") && !first_cell.is_some_and(is_missing)
}

/// Whether a line starts with "# " or "##", which no label does.
pub fn is_plain_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', next, ..] if next.is_ascii_whitespace() || *next == b'#')
}

/// Whether a line such as `#tag` could be either a comment or a label.
pub fn is_tag(line: &[u8]) -> bool {
    is_marked(line) && !is_plain_comment(line)
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

/// The character that a line such as `sep=;` names. Excel may put the line in quotes, and pad it to a whole row.
pub fn excel_delimiter(line: &[u8]) -> Option<char> {
    let line = std::str::from_utf8(line).ok()?.trim_end_matches(['\r', '\n']);
    let mut after = line.trim_start().trim_start_matches('"').strip_prefix("sep=")?.chars();
    let delimiter = after.next()?;
    after.all(|padding| padding == delimiter || "\",; ".contains(padding)).then_some(delimiter)
}

/// What starts the header of a binning in the format of CAMI.
pub const CAMI_HEADER_MARK: &str = "@@";

/// The line of CAMI's header, which has only comments and lines such as `@SampleID:gut` above it.
pub fn cami_header(lines: &[&[u8]]) -> Option<usize> {
    let is_header = |line: &[u8]| line.starts_with(CAMI_HEADER_MARK.as_bytes()) && line.contains(&b'\t');
    let is_property = |line: &[u8]| line.starts_with(b"@") && line.contains(&b':');
    let first_other =
        lines.iter().position(|line| !is_property(line) && !is_marked(line) && !is_blank(line))?;
    is_header(lines[first_other]).then_some(first_other)
}

/// Labels such as `#ff0000` start as comments do, but they go on below the top of the file.
fn tags_are_labels(lines: &[&[u8]]) -> bool {
    let top = lines.iter().take_while(|line| is_marked(line) || is_blank(line)).count();
    top == lines.len() || lines[top..].iter().any(|line| is_tag(line))
}

/// The line of dashes that ends a heading above a list of numbers, as in the `.pa` files of clustering benchmarks.
fn rule_above_numbers(lines: &[&[u8]]) -> Option<usize> {
    const LONGEST_HEADING: usize = 16;
    let is_rule = |line: &&[u8]| {
        line.len() > 5 && line.trim_ascii().iter().all(|&byte| byte == b'-') && !is_blank(line)
    };
    let rule = lines.iter().take(LONGEST_HEADING).position(is_rule)?;
    let starts_with_text = !is_numeric(lines[0].trim_ascii());
    (starts_with_text && lines[rule + 1..].iter().all(|line| is_numeric(line.trim_ascii()))).then_some(rule)
}

/// How many of a file's first `lines` are its preamble.
pub fn preamble_length(lines: &[&[u8]]) -> usize {
    if let Some(header) = cami_header(lines) {
        return header;
    }
    if let Some(rule) = rule_above_numbers(lines) {
        return rule + 1;
    }
    let tags_are_comments = !tags_are_labels(lines);
    let in_preamble = |line: &[u8]| {
        is_blank(line)
            || excel_delimiter(line).is_some()
            || is_plain_comment(line)
            || (tags_are_comments && is_tag(line))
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
            ("#SPILL!,1\n2,1\n", 0),
            ("sep=;;;\na;b;c\n", 1),
            ("@Version:0.9\n\n@@SEQUENCEID\tBINID\nc\t1\n", 2),
            ("@ann:1\n@bob:2\n", 0),
            ("VQ PARTITIONING 2.0\n15\n5000\n----------\n1\n2\n", 4),
            ("ann\n----------\nbob\n", 0),
            ("#DIV/0!\n1\n", 0),
        ];
        for (text, expected) in examples {
            let lines: Vec<&[u8]> = text.split_inclusive('\n').map(str::as_bytes).collect();
            assert_eq!(preamble_length(&lines), expected, "{text:?}");
        }
    }
}
