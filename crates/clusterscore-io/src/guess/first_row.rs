//! Whether a first row that was read as an item may be a header after all.
//!
//! Where only some files have such a header, their lengths or ids differ, and that is refused. So these rules matter
//! where all files could have one.

use std::collections::HashMap;

use clusterscore::building::words::listed;
use clusterscore::{Label, LabelList};

use crate::guess::error::Unclear;
use crate::guess::labels::Reading;
use crate::guess::values::is_text;
use crate::table::schema::same_name;

/// Among this many rows in any order, the first is the only singleton at most one time in twenty.
const FEWEST_ROWS: usize = 20;

/// Whether the first label occurs once, and every other more often.
fn starts_with_only_singleton(labels: &LabelList) -> bool {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for label in labels.iter() {
        *counts.entry(label.to_string()).or_default() += 1;
    }
    labels.len() >= FEWEST_ROWS
        && counts[&labels.label(0).to_string()] == 1
        && counts.values().filter(|&&count| count == 1).count() == 1
}

impl Reading<'_> {
    fn labels(&self) -> impl Iterator<Item = LabelList> {
        self.columns.labels.iter().map(|&column| self.table.preview(column))
    }

    fn is_bare_text(&self) -> bool {
        let schema = self.table.schema();
        !schema.typed && !schema.has_header()
    }

    /// pandas writes the header `0` above an unnamed column. It shows where labels count from 1.
    fn has_one_zero(&self) -> bool {
        self.labels().all(|labels| labels.iter().filter(|&label| label == Label::Int(0)).count() == 1)
    }

    fn starts_with_odd_word(&self) -> bool {
        self.is_bare_text()
            && self.labels().all(|labels| is_text(&labels) && starts_with_only_singleton(&labels))
    }

    /// Whether its first id is what another file calls its column of ids.
    fn starts_with_name_in(&self, other: &Self) -> bool {
        let Some(&ours) = self.columns.ids.first() else { return false };
        let Some(&theirs) = other.columns.ids.first() else { return false };
        let Some(name) = other.table.schema().name(theirs).filter(|name| !name.is_empty()) else {
            return false;
        };
        self.is_bare_text()
            && self.table.preview(ours).iter().take(1).any(|id| same_name(&id.to_string(), name))
    }
}

/// Refuses files whose first rows may all be headers.
pub fn refuse_doubtful_first_rows(files: &[&Reading<'_>], has_both_sides: bool) -> Result<(), Unclear> {
    let could_be_zeros = files.iter().all(|file| file.table.schema().may_have_zero_header);
    let are_zeros = could_be_zeros && files.iter().any(|file| file.has_one_zero());
    let are_odd_words = files.iter().all(|file| file.starts_with_odd_word());
    let mut doubtful = files.to_vec();
    if !(has_both_sides && (are_zeros || are_odd_words)) {
        doubtful.retain(|file| files.iter().any(|other| file.starts_with_name_in(other)));
    }
    let Some(first) = doubtful.first() else { return Ok(()) };
    Err(Unclear::FirstRow {
        names: listed(doubtful.iter().map(|file| file.table.schema().source_name()), 3),
        example: first.table.preview(0).label(0).to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;
    use crate::table::rows::Table;

    #[test]
    fn lone_first_labels() {
        let examples = [("kind", "b t", true), ("b", "b t", false), ("kind", "b nk", false)];
        for (first, last, expected) in examples {
            let rows = format!("{first} {}{last}", "b t ".repeat(10));
            assert_eq!(starts_with_only_singleton(&example("", &rows).preview(0)), expected, "{rows}");
        }
        assert!(!starts_with_only_singleton(&example("", "kind b b t t").preview(0)));
    }
}
