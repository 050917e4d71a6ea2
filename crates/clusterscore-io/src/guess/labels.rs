//! Which columns of a file of labels to read: those that were asked for, and then those that the picker finds.

use std::collections::HashMap;

use clusterscore::building::compound::compound_ids;
use clusterscore::{Result, Side};

use crate::base::options::ReadOptions;
use crate::guess::error::Unclear;
use crate::guess::names::{LabelWord, is_column_number, is_index, label_fit, names_ids};
use crate::guess::picker::{ColumnPicker, Unnamed};
use crate::guess::values::could_be_labels;
use crate::table::rows::Table;
use crate::table::schema::{RangeIndex, Schema, same_name};

/// The role of each column that is read.
#[derive(Clone)]
pub struct LabelColumns {
    /// The truth if the file holds it, then any predictions.
    pub labels: Vec<usize>,
    /// The counts, or else the column to break the scores down by.
    pub extra: Option<usize>,
    /// The parts of an id; none if the rows have no ids.
    pub ids: Vec<usize>,
    /// Whether the first part of an id is a source table, which counts only if the rest repeats without it.
    pub source_if_needed: bool,
    /// Ids that are in no column.
    pub index: Option<RangeIndex>,
}

/// Which of the columns that the user asked for apply to one file. The options are shared by all files.
#[derive(Clone, Copy)]
enum Applicable {
    All,
    /// A table without a header has no names.
    Numbers,
    /// A plain list has no columns to choose from.
    Nothing,
}

impl Applicable {
    fn to(schema: &Schema, columns: usize, one_side: bool) -> Self {
        // A named column may be the ids that the options speak of, and so no list of labels.
        let is_named_ids = schema.name(0).is_some_and(names_ids);
        let is_plain_list =
            schema.cluster_lists || (columns == 1 && !is_named_ids) || (schema.typed && !schema.has_header());
        if one_side && is_plain_list {
            Self::Nothing
        } else if one_side && !schema.has_header() {
            Self::Numbers
        } else {
            Self::All
        }
    }

    /// Picks the column that was asked for, if one was and it applies.
    fn pick(self, picker: &mut ColumnPicker<'_>, asked: Option<&String>) -> Result<Option<usize>> {
        match (self, asked) {
            (Self::All, Some(asked)) => picker.named(asked).map(Some),
            (Self::Numbers, Some(asked)) if is_column_number(asked) => picker.named(asked).map(Some),
            _ => Ok(None),
        }
    }
}

impl LabelColumns {
    /// The columns of a table that holds `sides`. `shared_ids` are those that another file showed to be ids.
    pub fn choose(
        table: &dyn Table,
        sides: &[Side],
        options: &ReadOptions,
        shared_ids: &[usize],
    ) -> Result<Self> {
        let schema = table.schema();
        let one_side = sides.len() == 1;
        let has_truth = sides.contains(&Side::Truth);
        let mut picker = ColumnPicker::new(table);
        let applicable = Applicable::to(schema, picker.free().len(), one_side);

        // The column to break the scores down by may have another role too, so it is not picked.
        let by = match &options.by_column {
            Some(asked) if has_truth => Some(schema.find(asked)?),
            _ => None,
        };
        let mut ids: Vec<usize> = shared_ids.iter().map(|&column| picker.take(column)).collect();
        for asked in options.id_columns_of(sides) {
            ids.extend(applicable.pick(&mut picker, Some(asked))?);
        }
        // Of several files, only one has the counts.
        let count_column =
            options.count_column.as_ref().filter(|asked| !one_side || schema.find(asked).is_ok());
        let counts = applicable.pick(&mut picker, count_column)?;
        let truth = applicable.pick(&mut picker, options.truth_column.as_ref().filter(|_| has_truth))?;

        let unnamed = match (one_side, ids.is_empty()) {
            (false, _) => Unnamed::Refused,
            (true, false) => Unnamed::BesideKnownIds,
            (true, true) => Unnamed::BesideUnknownIds,
        };
        let mut labels = Vec::new();
        if sides.contains(&Side::Pred) {
            for asked in &options.pred_columns {
                labels.extend(applicable.pick(&mut picker, Some(asked))?);
            }
            if labels.is_empty() {
                labels.push(picker.labels(Side::Pred, unnamed)?);
            }
        }
        if has_truth {
            let truth = match truth {
                Some(column) => column,
                None => picker.labels(Side::Truth, unnamed)?,
            };
            labels.insert(0, truth);
        }

        let mut source_if_needed = false;
        if options.by_position && !schema.cluster_lists {
            ids.clear();
        } else if ids.is_empty() && counts.is_none() {
            let source = picker.source();
            // Two sides in one table are paired already, so a doubtful column is not taken for ids.
            let need_name = !one_side && !options.overlapping;
            if let Some(id) = picker.ids(need_name)? {
                source_if_needed = source.is_some();
                ids.extend(source);
                ids.push(id);
            }
        }
        let uses_index = one_side && ids.is_empty() && counts.is_none() && !options.by_position;
        let index = if uses_index { schema.index } else { None };
        Ok(Self { labels, extra: counts.or(by), ids, source_if_needed, index })
    }

    /// The name of the column of label `index`, or its number.
    pub fn label_name(&self, schema: &Schema, index: usize) -> String {
        let column = self.labels[index];
        schema.name(column).map_or_else(|| format!("column {}", column + 1), String::from)
    }
}

/// A table with its columns chosen.
pub struct Reading<'a> {
    pub table: &'a dyn Table,
    pub columns: &'a LabelColumns,
}

impl Reading<'_> {
    /// Refuses labels that are a copy of the other side's, beside a column that could be those of `side`.
    pub fn refuse_copy_of(&self, side: Side, other_side: &Self) -> Result<()> {
        // A prediction may well be perfect, so the truth is doubted only if it is named like one.
        let name = self.columns.label_name(self.table.schema(), 0);
        let is_doubted =
            side == Side::Pred || label_fit(&name, side).is_some_and(|fit| fit.word == LabelWord::OtherSide);
        if let Some(other) = self.unused_labels(other_side.table.schema())
            && is_doubted
            && self.repeats(other_side)
        {
            let schema = self.table.schema();
            let copy = schema.title(self.columns.labels[0]);
            return Err(Unclear::CopyOfOtherSide {
                side,
                name: schema.source_name(),
                copy,
                other: schema.title(other),
            }
            .into());
        }
        Ok(())
    }

    /// A column without a role that could hold labels, and that the truth's file lacks.
    fn unused_labels(&self, truth: &Schema) -> Option<usize> {
        let names = &self.table.schema().names;
        (0..names.len()).find(|&column| {
            let has_role = column == self.columns.labels[0] || self.columns.ids.contains(&column);
            let name = &names[column];
            !has_role
                && !is_index(name)
                && truth.find(name).is_err()
                && could_be_labels(&self.table.preview(column))
        })
    }

    /// Whether the labels have the same name as the truth's, and agree on the items that both previews hold.
    fn repeats(&self, truth: &Self) -> bool {
        const FEWEST_SHARED: usize = 4;
        let name = |reading: &Self| reading.columns.label_name(reading.table.schema(), 0);
        if !same_name(&name(self), &name(truth)) {
            return false;
        }
        let true_labels = truth.preview_by_id();
        let mut shared = 0;
        for (id, label) in self.preview_by_id() {
            match true_labels.get(&id) {
                Some(true_label) if *true_label == label => shared += 1,
                Some(_) => return false,
                None => {}
            }
        }
        shared >= FEWEST_SHARED
    }

    /// The first labels, by their item's id or else by row number.
    fn preview_by_id(&self) -> HashMap<String, String> {
        let labels = self.table.preview(self.columns.labels[0]);
        let ids = compound_ids(self.columns.ids.iter().map(|&column| self.table.preview(column)).collect());
        let id_of = |row: usize| if row < ids.len() { ids.label(row).to_string() } else { row.to_string() };
        labels.iter().enumerate().map(|(row, label)| (id_of(row), label.to_string())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;

    #[test]
    fn a_request_applies_only_where_it_can() {
        let examples = [
            ("run,other", "1,a 1,b", "other", Some(1)),
            ("run,other", "1,a 1,b", "absent", None),
            ("run", "1 1", "absent", Some(0)),
            ("", "a,1 b,1", "absent", Some(1)),
            ("", "a,1 b,1", "1", Some(0)),
        ];
        for (header, rows, asked, expected) in examples {
            let options = ReadOptions { pred_columns: vec![asked.into()], ..ReadOptions::default() };
            let found = LabelColumns::choose(&example(header, rows), &[Side::Pred], &options, &[]);
            assert_eq!(found.ok().map(|columns| columns.labels[0]), expected, "{header}: {asked}");
        }
    }

    #[test]
    fn copies_of_the_truth() {
        let choose = |table: &dyn Table, side| {
            LabelColumns::choose(table, &[side], &ReadOptions::default(), &[]).unwrap()
        };
        let truth = example("id,label", "a,1 b,1 c,2 d,2");
        let truth = Reading { table: &truth, columns: &choose(&truth, Side::Truth) };
        let examples = [
            ("id,label,kmeans", "d,2,0 c,2,0 b,1,0 a,1,5", true),
            ("id,label,kmeans", "d,2,0 c,2,0 b,1,0 a,2,5", false),
            ("id,label,kmeans", "d,2,0 c,2,0 b,1,0", false),
            ("id,cluster,kmeans", "d,2,0 c,2,0 b,1,0 a,1,5", false),
            ("id,label,x", "d,2,0.5 c,2,0.5 b,1,0.5 a,1,5", false),
        ];
        for (header, rows, refused) in examples {
            let pred = example(header, rows);
            let pred = Reading { table: &pred, columns: &choose(&pred, Side::Pred) };
            assert_eq!(pred.refuse_copy_of(Side::Pred, &truth).is_err(), refused, "{header}: {rows}");
        }
    }
}
