//! A file of pairs.

use clusterscore::building::compound::compound_ids;
use clusterscore::building::words::counted;
use clusterscore::building::{IdIndex, Origin};
use clusterscore::{LabelList, PairList, Result};

use crate::base::input::Input;
use crate::guess::answers::answers;
use crate::guess::pairs::{PairColumns, Rows};
use crate::readers::labels::error::LabelsError;
use crate::table::rows::{Role, Table, Wanted, append_ids};
use crate::table::schema::Schema;

/// A table of pairs, with its columns chosen.
pub struct PairFile {
    pub table: Box<dyn Table>,
    pub columns: PairColumns,
}

/// All that a file of pairs holds. Its ids wait for the other files, which tell how to name their tables.
pub struct ReadPairs {
    pub schema: Schema,
    pub columns: PairColumns,
    /// The parts of each pair's first id.
    pub sources: Vec<LabelList>,
    pub targets: Vec<LabelList>,
    /// For each of `columns.rows` that has a column.
    answers: Vec<Vec<Option<bool>>>,
    /// The tables that the user named, or that were found.
    pub tables: Option<[String; 2]>,
}

impl PairFile {
    pub fn read(self) -> Result<ReadPairs> {
        Ok(self.read_with(None)?.0)
    }

    /// Reads a column of scores too.
    pub fn read_with_scores(self, column: usize) -> Result<(ReadPairs, LabelList)> {
        self.read_with(Some(Wanted { column, role: Role::Number }))
    }

    fn read_with(mut self, scores: Option<Wanted>) -> Result<(ReadPairs, LabelList)> {
        let PairColumns { ends, rows, .. } = &self.columns;
        let ids = ends.source.iter().chain(&ends.target).map(|&column| Wanted { column, role: Role::Id });
        let answer_columns = rows.iter().filter_map(|rows| rows.column());
        let wanted: Vec<Wanted> = ids
            .chain(answer_columns.map(|column| Wanted { column, role: Role::Label }))
            .chain(scores)
            .collect();
        let mut lists = vec![LabelList::default(); wanted.len()];
        while let batches = self.table.next(&wanted)?
            && !batches.is_empty()
        {
            for batch in &batches {
                append_ids(&mut lists, batch, self.table.schema());
            }
        }
        let schema = self.table.schema().clone();
        // A header alone says that nothing matches.
        if lists[0].is_empty() && !schema.has_header() && !schema.typed {
            return Err(LabelsError::Empty { name: schema.source_name() }.into());
        }
        let scores = scores.and_then(|_| lists.pop()).unwrap_or_default();
        let cells = lists.split_off(ends.source.len() + ends.target.len());
        let targets = lists.split_off(ends.source.len());
        let answers = cells.iter().map(|cells| read_answers(cells, &schema.origin)).collect::<Result<_>>()?;
        let mut read =
            ReadPairs { schema, columns: self.columns, sources: lists, targets, answers, tables: None };
        read.settle_rows();
        Ok((read, scores))
    }
}

fn read_answers(cells: &LabelList, origin: &Origin) -> Result<Vec<Option<bool>>> {
    answers(cells).map_err(|row| {
        LabelsError::NoAnswer { place: origin.place(row), cell: cells.label(row).to_string() }.into()
    })
}

impl ReadPairs {
    /// Pairs that are all called the same are a list of matches.
    fn settle_rows(&mut self) {
        if let [Rows::PerhapsJudgedIn(column)] = &self.columns.rows[..]
            && let [answers] = &self.answers[..]
            && answers.iter().all(|&answer| answer == Some(true))
        {
            self.columns.rows = vec![Rows::MatchingIn(*column)];
        }
    }

    pub fn is_judged(&self) -> bool {
        self.columns.rows.iter().all(|rows| matches!(rows, Rows::JudgedIn(_) | Rows::PerhapsJudgedIn(_)))
    }

    /// Whether its ids start with the name of a table.
    pub fn names_tables(&self) -> bool {
        self.sources.len() > 1
    }

    /// Leaves out the tables if the rest of each id is enough to tell the items apart. False if it is not.
    pub fn drop_tables(&mut self) -> bool {
        let both_ends = |part: usize| {
            let mut values = self.sources[part].clone();
            values.append(&self.targets[part]);
            values
        };
        let tables = both_ends(0);
        let ids = both_ends(1);
        let first_rows = IdIndex::new(&ids).rows_of(&ids);
        if !tables.iter().zip(first_rows).all(|(table, first)| table == tables.label(first as usize)) {
            return false;
        }
        self.sources.remove(0);
        self.targets.remove(0);
        self.columns.ends = self.columns.ends.without_sources();
        true
    }

    /// How it was read, for the user to check.
    pub fn description(&self) -> Input {
        let schema = &self.schema;
        let PairColumns { ends, rows, .. } = &self.columns;
        let answers = schema.columns_named(&rows.iter().filter_map(|rows| rows.column()).collect::<Vec<_>>());
        let kind = match rows[0] {
            Rows::AllMatch => "that all match".into(),
            Rows::MatchingIn(_) => format!("that match where {answers} says so"),
            Rows::JudgedIn(_) | Rows::PerhapsJudgedIn(_) => format!("judged in {answers}"),
        };
        let description = format!(
            "{}: {}, {} {kind}, from {} to {}{}",
            schema.origin.name,
            schema.format,
            counted(self.sources[0].len(), "pair"),
            schema.columns_named(&ends.source),
            schema.columns_named(&ends.target),
            if self.tables.is_some() { " of another table" } else { "" },
        );
        Input::new(description, Vec::new())
    }

    /// A list for each side that it holds.
    pub fn into_lists(self) -> Vec<PairList> {
        let names_tables = self.names_tables();
        let Self { schema, columns, sources, targets, answers, tables } = self;
        let mut list = PairList {
            sources: compound_ids(sources),
            targets: compound_ids(targets),
            answers: None,
            names_tables,
            origin: schema.origin.clone(),
        };
        if let Some([first, second]) = &tables {
            list = list.of_tables(first, second);
        }

        let lists = std::iter::repeat_n(list, columns.rows.len());
        let mut answers = answers.into_iter();
        let mut sides = Vec::new();
        for (mut list, &rows) in lists.zip(&columns.rows) {
            if let Some(column) = rows.column().filter(|_| columns.rows.len() > 1) {
                list.origin = schema.origin_of(column);
            }
            list.answers = rows.column().and_then(|_| answers.next());
            if matches!(rows, Rows::MatchingIn(_)) {
                list = list.only_matches();
            }
            sides.push(list);
        }
        sides
    }
}
