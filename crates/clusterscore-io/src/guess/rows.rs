//! Whether the labels of a table are not what they seem.

use std::collections::HashSet;

use clusterscore::{Label, LabelList, Result, Side};

use crate::base::options::RowLayout;
use crate::guess::ends::Ends;
use crate::guess::error::Unclear;
use crate::guess::labels::Reading;
use crate::guess::names::{label_fit, names_ids};
use crate::guess::values::{could_be_ids, is_text};

fn texts(values: &LabelList) -> impl Iterator<Item = String> {
    values.iter().filter(|&value| value != Label::Missing).map(|value| value.to_string())
}

impl Reading<'_> {
    /// Refuses ids and labels that may as well be pairs. `others` are the other files.
    pub fn refuse_possible_pairs(&self, side: Side, others: &[&Self]) -> Result<()> {
        let schema = self.table.schema();
        let [ids] = &self.columns.ids[..] else { return Ok(()) };
        let [labels] = &self.columns.labels[..] else { return Ok(()) };
        if schema.cluster_lists {
            return Ok(());
        }
        let id_values = self.table.preview(*ids);
        let label_values = self.table.preview(*labels);
        let name = schema.name(*labels);
        let never_repeat = |values: &LabelList| values.len() > 2 && could_be_ids(values);

        // Columns such as `source` and `target`, unless they hold different kinds of value.
        let are_ends = Ends::bare(schema).is_some_and(|ends| ends.contains(*ids) && ends.contains(*labels));
        let are_numbers = !is_text(&id_values) && !is_text(&label_values);
        let own_ids: HashSet<String> = texts(&id_values).collect();
        let are_alike = are_numbers || texts(&label_values).any(|label| own_ids.contains(&label));

        // One-to-one matches make every label a singleton, and those labels are items in another file.
        let is_self_labelled = id_values.iter().zip(label_values.iter()).any(|(id, label)| id == label);
        let is_one_to_one = never_repeat(&label_values) && !is_self_labelled;
        let are_items_of = |other: &&Self| {
            let their_labels = other.table.preview(other.columns.labels[0]);
            let mut their_ids = other.columns.ids.iter().map(|&column| other.table.preview(column));
            (never_repeat(&their_labels) && are_mostly_in(&label_values, &their_labels))
                || (is_text(&label_values) && their_ids.any(|ids| are_mostly_in(&label_values, &ids)))
        };
        let is_named_as_labels = name.is_some_and(|name| label_fit(name, side).is_some());
        let name_items =
            name.is_some_and(names_ids) || (!is_named_as_labels && others.iter().any(are_items_of));

        if (are_ends && are_alike) || (is_one_to_one && (are_ends || name_items)) {
            return Err(Unclear::Layout { name: schema.source_name(), side, rival: RowLayout::Pairs }.into());
        }
        Ok(())
    }

    /// Refuses a cell such as `1 2` among labels such as `1` and `2`, which puts its item in both.
    pub fn refuse_several_labels_in_a_cell(&self) -> Result<()> {
        let schema = self.table.schema();
        for &column in &self.columns.labels {
            let labels: Vec<String> = texts(&self.table.preview(column)).collect();
            let numbers: HashSet<&str> =
                labels.iter().map(String::as_str).filter(|label| label.parse::<u64>().is_ok()).collect();
            let lists_numbers = |label: &&String| {
                let parts: Vec<&str> = label.split([' ', ';', '|']).filter(|part| !part.is_empty()).collect();
                parts.len() > 1 && parts.iter().all(|part| numbers.contains(part))
            };
            if let Some(cell) = labels.iter().find(lists_numbers) {
                return Err(Unclear::SeveralLabels { name: schema.source_name(), cell: cell.clone() }.into());
            }
        }
        Ok(())
    }
}

fn are_mostly_in(values: &LabelList, others: &LabelList) -> bool {
    let others: HashSet<String> = texts(others).collect();
    2 * texts(values).filter(|value| others.contains(value)).count() > values.len()
}
