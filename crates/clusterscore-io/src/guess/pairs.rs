//! Whether the rows of a table are pairs of items, and which columns hold the items and any answers.

use clusterscore::{Result, Side};

use crate::base::options::{ReadOptions, RowLayout};
use crate::guess::answers::answers;
use crate::guess::ends::{Ends, is_twin};
use crate::guess::error::Unclear;
use crate::guess::names::{has_word, is_column_number, names_labels};
use crate::guess::picker::{ColumnPicker, Unnamed};
use crate::table::rows::Table;

const ANSWER_WORDS: &[&str] =
    &["match", "matches", "same", "duplicate", "dup", "answer", "decision", "judgement", "judgment", "y"];
/// Columns that may hold only 0 and 1, and yet no answers. Splink's `match_key` is a rule's number.
const OTHER_WORDS: &[&str] = &["key", "gamma", "probability", "weight", "similarity", "cluster", "community"];

/// What one side makes of the rows of a table of pairs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    AllMatch,
    /// Those that this column calls the same are the matches.
    MatchingIn(usize),
    JudgedIn(usize),
    /// As `JudgedIn`, unless this column turns out to call every pair the same.
    PerhapsJudgedIn(usize),
}

impl Rows {
    pub fn column(self) -> Option<usize> {
        match self {
            Self::AllMatch => None,
            Self::MatchingIn(column) | Self::JudgedIn(column) | Self::PerhapsJudgedIn(column) => Some(column),
        }
    }
}

pub struct PairColumns {
    pub ends: Ends,
    /// The truth if the table holds it, then any predictions.
    pub rows: Vec<Rows>,
    /// Whether the user said that the table is pairs.
    pub is_stated: bool,
}

/// The columns of a table that hold nothing but answers.
struct AnswerColumns {
    /// Those whose name says so, or that have none.
    named: Vec<usize>,
    /// The others, if they call some pair different.
    unnamed: Vec<usize>,
}

impl AnswerColumns {
    fn among(table: &dyn Table, columns: &[usize]) -> Self {
        let mut found = Self { named: Vec::new(), unnamed: Vec::new() };
        for &column in columns {
            let Ok(answers) = answers(&table.preview(column)) else { continue };
            let name = table.schema().name(column);
            if name.is_some_and(|name| has_word(name, OTHER_WORDS)) || is_twin(table.schema(), column) {
                continue;
            }
            if name.is_none_or(|name| names_labels(name) || has_word(name, ANSWER_WORDS)) {
                if answers.iter().any(Option::is_some) {
                    found.named.push(column);
                }
            } else if answers.contains(&Some(false)) {
                found.unnamed.push(column);
            }
        }
        found
    }
}

impl PairColumns {
    /// The two items, and then the answer if there are three `columns`.
    pub fn in_order(columns: usize) -> Self {
        let rows = if columns > 2 { Rows::JudgedIn(2) } else { Rows::AllMatch };
        Self { ends: Ends { source: vec![0], target: vec![1] }, rows: vec![rows], is_stated: true }
    }

    /// The columns of a table that holds `sides`, if it holds pairs.
    pub fn choose(table: &dyn Table, sides: &[Side], options: &ReadOptions) -> Result<Option<Self>> {
        let layout = sides.iter().find_map(|&side| options.layouts[side]);
        let ends = match layout {
            Some(RowLayout::Labels | RowLayout::Clusters) => None,
            Some(RowLayout::Pairs | RowLayout::JudgedPairs) => Some(stated_ends(table, sides, options)?),
            None => apparent_ends(table, sides, options),
        };
        let Some(ends) = ends else { return Ok(None) };
        let mut picker = ColumnPicker::new(table);
        picker.keep(|column| !ends.contains(column));
        let others = picker.free_data();
        let found = AnswerColumns::among(table, &others);
        if layout.is_none() && has_labels_of_items(table, sides, &others, &found, options) {
            return Ok(None);
        }

        let mut rows = Vec::new();
        // As for labels, the prediction picks first.
        for &side in sides.iter().rev() {
            let choice = Choice { table, side, layout: options.layouts[side], one_side: sides.len() == 1 };
            let mut of_side = Vec::new();
            for asked in options.label_columns_of(side) {
                of_side.push(choice.with_answers(picker.named(asked)?));
            }
            if of_side.is_empty() {
                of_side.push(choice.unasked(&mut picker, &found)?);
            }
            rows.splice(0..0, of_side);
        }
        Ok(Some(Self { ends, rows, is_stated: layout.is_some() }))
    }
}

/// The ends of a table that is said to hold pairs: those asked for or named so, or else the only two columns that
/// are not the answers.
fn stated_ends(table: &dyn Table, sides: &[Side], options: &ReadOptions) -> Result<Ends> {
    let schema = table.schema();
    // The options are shared by all files, and may name the columns of another.
    let asked = Ends::asked(schema, options).ok().flatten();
    if let Some(ends) = asked.or_else(|| Ends::named(schema)).or_else(|| Ends::bare(schema)) {
        return Ok(ends);
    }
    let mut picker = ColumnPicker::new(table);
    for asked in sides.iter().flat_map(|&side| options.label_columns_of(side)) {
        picker.named(asked)?;
    }
    let mut columns = picker.free_data();
    if columns.len() > 2 {
        columns.retain(|&column| answers(&table.preview(column)).is_err());
    }
    match columns[..] {
        [source, target] => Ok(Ends { source: vec![source], target: vec![target] }),
        _ => {
            Ends::asked(schema, options)?;
            Err(Unclear::PairColumns { name: schema.source_name(), listing: schema.listing() }.into())
        }
    }
}

fn apparent_ends(table: &dyn Table, sides: &[Side], options: &ReadOptions) -> Option<Ends> {
    let schema = table.schema();
    let has = |asked: &[String]| !asked.is_empty() && asked.iter().all(|name| schema.find(name).is_ok());
    if has(options.id_columns_of(sides)) || options.by_position || options.count_column.is_some() {
        return None;
    }
    // The options are shared by all files, and any table has a first and a second column.
    let by_name = !options.source_columns.iter().any(|asked| is_column_number(asked));
    Ends::asked(schema, options).ok().flatten().filter(|_| by_name).or_else(|| Ends::named(schema))
}

/// Beside a column of labels, twin columns are the parts of one id.
fn has_labels_of_items(
    table: &dyn Table,
    sides: &[Side],
    others: &[usize],
    found: &AnswerColumns,
    options: &ReadOptions,
) -> bool {
    let schema = table.schema();
    let mut asked = sides.iter().flat_map(|&side| options.label_columns_of(side)).peekable();
    if asked.peek().is_some() {
        return asked
            .any(|asked| !schema.find(asked).is_ok_and(|column| answers(&table.preview(column)).is_ok()));
    }
    let is_labels =
        |&column: &usize| schema.name(column).is_some_and(names_labels) && !is_twin(schema, column);
    found.named.is_empty() && (sides.len() > 1 || others.iter().any(is_labels))
}

/// One side's use of a table of pairs.
struct Choice<'a> {
    table: &'a dyn Table,
    side: Side,
    layout: Option<RowLayout>,
    one_side: bool,
}

impl Choice<'_> {
    fn with_answers(&self, column: usize) -> Rows {
        match self.layout {
            Some(RowLayout::Pairs) => Rows::MatchingIn(column),
            None if self.one_side => Rows::PerhapsJudgedIn(column),
            _ => Rows::JudgedIn(column),
        }
    }

    /// Where no column was named for it.
    fn unasked(&self, picker: &mut ColumnPicker<'_>, found: &AnswerColumns) -> Result<Rows> {
        let schema = self.table.schema();
        let free = |columns: &[usize]| -> Vec<usize> {
            columns.iter().copied().filter(|column| picker.free().contains(column)).collect()
        };
        let named = free(&found.named);
        let unnamed = free(&found.unnamed);
        let doubt = |column, may_ignore| Unclear::Answers {
            name: schema.source_name(),
            side: self.side,
            column: schema.selector(column),
            may_ignore,
        };
        let calls_some_different = |&column: &usize| {
            answers(&self.table.preview(column)).is_ok_and(|all| all.contains(&Some(false)))
        };

        if self.one_side && self.layout == Some(RowLayout::Pairs) {
            return match named.into_iter().find(calls_some_different) {
                Some(column) => Err(doubt(column, false).into()),
                None => Ok(Rows::AllMatch),
            };
        }
        if self.one_side && self.layout.is_none() && named.is_empty() {
            return unnamed.first().map_or(Ok(Rows::AllMatch), |&column| Err(doubt(column, true).into()));
        }
        let candidates = if named.is_empty() { unnamed } else { named };
        let column = match candidates[..] {
            [only] => only,
            _ => {
                let mut among = picker.clone();
                among.keep(|column| candidates.contains(&column));
                among.labels(self.side, Unnamed::Refused).map_err(|_| Unclear::AnswerColumn {
                    name: schema.source_name(),
                    side: self.side,
                    listing: schema.listing(),
                })?
            }
        };
        Ok(self.with_answers(picker.take(column)))
    }
}

#[cfg(test)]
mod tests {
    use super::Rows::*;
    use super::*;
    use crate::guess::examples::example;

    fn rows_of(header: &str, rows: &str, sides: &[Side], layout: Option<RowLayout>) -> Option<Vec<Rows>> {
        let mut options = ReadOptions::default();
        options.layouts.truth = layout;
        let found = PairColumns::choose(&example(header, rows), sides, &options).ok()?;
        Some(found.map_or_else(Vec::new, |columns| columns.rows))
    }

    #[test]
    fn tables_of_one_side() {
        // `None` is a refusal, and no rows means that the table is not pairs.
        type Example<'a> = (&'a str, &'a str, Option<RowLayout>, Option<&'a [Rows]>);
        let examples: [Example; 11] = [
            ("id_l,id_r", "a,b", None, Some(&[AllMatch])),
            ("id_l,id_r,label", "a,b,1 a,c,0", None, Some(&[PerhapsJudgedIn(2)])),
            ("id_l,id_r,label", "a,b,7 a,c,8", None, Some(&[])),
            ("id_l,id_r,match_key,gamma_city", "a,b,1,0 a,c,0,1", None, Some(&[AllMatch])),
            ("id_l,id_r,male_l,male_r", "a,b,1,0 a,c,0,1", None, Some(&[AllMatch])),
            ("id_l,id_r,cluster_l,cluster_r", "a,b,7,7 a,c,7,8", None, Some(&[AllMatch])),
            ("id_l,id_r,gleich", "a,b,1 a,c,0", None, None),
            ("id_l,id_r,gleich", "a,b,1 a,c,0", Some(RowLayout::Pairs), Some(&[AllMatch])),
            ("id_l,id_r,is_match", "a,b,1 a,c,0", Some(RowLayout::Pairs), None),
            ("", "yes,a,b no,a,c", Some(RowLayout::JudgedPairs), Some(&[JudgedIn(0)])),
            ("", "a,b a,c", Some(RowLayout::JudgedPairs), None),
        ];
        for (header, rows, layout, expected) in examples {
            assert_eq!(
                rows_of(header, rows, &[Side::Truth], layout).as_deref(),
                expected,
                "{header}: {rows}"
            );
        }
    }

    #[test]
    fn tables_of_both_sides() {
        let examples: [(&str, &str, Option<&[Rows]>); 3] = [
            ("id1,id2,match_prediction,is_match", "a,b,1,0 a,c,0,1", Some(&[JudgedIn(3), JudgedIn(2)])),
            ("id1,id2,truth,pred", "a,b,5,6 a,c,7,8", Some(&[])),
            ("id1,id2,same,match", "a,b,1,0 a,c,0,1", None),
        ];
        for (header, rows, expected) in examples {
            assert_eq!(rows_of(header, rows, &Side::BOTH, None).as_deref(), expected, "{header}");
        }
    }
}
