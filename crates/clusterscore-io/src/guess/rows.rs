//! Whether the rows of a table are pairs of items, and whether its labels are not what they seem.

use std::collections::HashSet;

use clusterscore::{Label, LabelList, Result, Side};

use crate::base::options::{ReadOptions, RowLayout};
use crate::guess::ends::Ends;
use crate::guess::error::Unclear;
use crate::guess::labels::Reading;
use crate::guess::names::{has_word, names_ids, names_labels};
use crate::guess::picker::ColumnPicker;
use crate::guess::values::{could_be_ids, is_text};
use crate::table::rows::Table;

const ANSWERS: [&str; 12] =
    ["0", "1", "true", "false", "yes", "no", "y", "n", "same", "different", "unsure", "-1"];
const JUDGEMENT_WORDS: &[&str] = &["match", "matches", "same", "duplicate", "answer", "decision", "y"];

fn texts(values: &LabelList) -> impl Iterator<Item = String> {
    values.iter().filter(|&value| value != Label::Missing).map(|value| value.to_string())
}

/// A column that says of each pair whether it matches, and says no of some. Splink's `match_key` is a rule's number.
fn holds_judgements(table: &dyn Table, column: usize) -> bool {
    let is_named =
        |name| (names_labels(name) || has_word(name, JUDGEMENT_WORDS)) && !has_word(name, &["key"]);
    let answers: Vec<String> = texts(&table.preview(column)).map(|text| text.to_lowercase()).collect();
    let is_answer = |text: &String| ANSWERS.contains(&text.trim_end_matches(".0"));
    table.schema().name(column).is_none_or(is_named) && !answers.is_empty() && answers.iter().all(is_answer)
}

/// The columns of the pairs, if the table holds pairs.
pub fn pair_columns(table: &dyn Table, side: Side, options: &ReadOptions) -> Result<Option<Ends>> {
    let schema = table.schema();
    let columns = ColumnPicker::new(table).free_data();
    let asks_for_labels = match side {
        Side::Truth => options.truth_column.is_some(),
        Side::Pred => !options.pred_columns.is_empty(),
    };
    let ends = match options.layouts[side] {
        Some(RowLayout::Pairs) => {
            let named =
                Ends::asked(schema, options)?.or_else(|| Ends::named(schema)).or_else(|| Ends::bare(schema));
            match (named, &columns[..]) {
                (Some(ends), _) => ends,
                (None, &[source, target]) => Ends { source: vec![source], target: vec![target] },
                _ => {
                    return Err(Unclear::PairColumns {
                        name: schema.source_name(),
                        listing: schema.listing(),
                    }
                    .into());
                }
            }
        }
        None if !asks_for_labels && options.side_id_columns[side].is_empty() => {
            // The options are shared by all files, and this one may have no such columns.
            let by_name = options.source_columns.iter().all(|asked| asked.parse::<usize>().is_err());
            let asked = Ends::asked(schema, options).ok().flatten().filter(|_| by_name);
            let Some(ends) = asked.or_else(|| Ends::named(schema)) else { return Ok(None) };
            ends
        }
        _ => return Ok(None),
    };
    let others: Vec<usize> = columns.into_iter().filter(|&column| !ends.contains(column)).collect();
    if let Some(&column) = others.iter().find(|&&column| holds_judgements(table, column)) {
        return Err(Unclear::JudgedPairs { name: schema.source_name(), column: schema.title(column) }.into());
    }
    // Beside a column of labels, twin columns are the parts of one id.
    let has_labels = others.iter().any(|&column| schema.name(column).is_some_and(names_labels));
    Ok(Some(ends).filter(|_| options.layouts[side].is_some() || !has_labels))
}

impl Reading<'_> {
    /// Refuses ids and labels that may as well be pairs. `others` are the tables of the other files.
    pub fn refuse_possible_pairs(&self, side: Side, others: &[&dyn Table]) -> Result<()> {
        let schema = self.table.schema();
        let ([ids], [labels]) = (&self.columns.ids[..], &self.columns.labels[..]) else { return Ok(()) };
        let id_values = self.table.preview(*ids);
        let label_values = self.table.preview(*labels);
        if schema.cluster_lists
            || is_text(&id_values) != is_text(&label_values) && Ends::bare(schema).is_some()
        {
            return Ok(());
        }
        let are_named_as_ends =
            Ends::bare(schema).is_some_and(|ends| ends.contains(*ids) && ends.contains(*labels));
        let never_repeat = label_values.len() > 2 && could_be_ids(&label_values);
        let is_self_labelled = id_values.iter().zip(label_values.iter()).any(|(id, label)| id == label);
        let name_items = match schema.name(*labels) {
            Some(name) => names_ids(name),
            None => is_text(&label_values) && are_found_in(&label_values, others),
        };
        if are_named_as_ends || (never_repeat && name_items && !is_self_labelled) {
            return Err(Unclear::Layout { name: schema.source_name(), side, rival: RowLayout::Pairs }.into());
        }
        Ok(())
    }

    /// Refuses a typed table with a row for each cluster, whose members are in a column of lists.
    pub fn refuse_column_of_members(&self) -> Result<()> {
        let schema = self.table.schema();
        let lists_items = |&column: &usize| {
            let names_members = |name: &str| names_ids(name.trim_end_matches('s')) || names_ids(name);
            schema.name(column).is_some_and(names_members) && self.table.preview(column).is_empty()
        };
        match (0..schema.columns).find(lists_items) {
            Some(column) if could_be_ids(&self.table.preview(self.columns.labels[0])) => {
                Err(Unclear::ColumnOfMembers { name: schema.source_name(), column: schema.title(column) }
                    .into())
            }
            _ => Ok(()),
        }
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

/// Whether most of the values are among the first of some table.
fn are_found_in(values: &LabelList, tables: &[&dyn Table]) -> bool {
    tables.iter().any(|table| {
        let previews: Vec<LabelList> =
            (0..table.schema().columns.min(3)).map(|column| table.preview(column)).collect();
        let theirs: HashSet<String> = previews.iter().flat_map(texts).collect();
        2 * texts(values).filter(|value| theirs.contains(value)).count() > values.len()
    })
}
