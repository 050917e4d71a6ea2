//! A table that is in memory already.

use std::collections::BTreeMap;
use std::sync::Arc;

use clusterscore::building::Origin;
use clusterscore::{Column, LabelList, Result};

use crate::table::rows::{Batch, ListBatch, Lists, PREVIEW, Table, Wanted};
use crate::table::schema::Schema;

/// A table whose rows all come in one batch.
#[derive(Clone)]
pub struct MemoryTable {
    pub schema: Schema,
    /// A column that could not be read matters only if it is wanted, so it keeps its error until then.
    pub columns: Vec<Result<Arc<dyn Column>>>,
    /// The columns that hold lists.
    pub lists: BTreeMap<usize, Lists>,
}

impl MemoryTable {
    pub fn new(schema: Schema, columns: Vec<Result<Arc<dyn Column>>>) -> Self {
        Self { schema, columns, lists: BTreeMap::new() }
    }

    /// A row for each member of each cluster.
    pub fn of_members(ids: Result<Arc<dyn Column>>, labels: LabelList, format: &str, origin: Origin) -> Self {
        let mut schema = Schema::typed(vec!["id".into(), "label".into()], format, origin, labels.len());
        schema.cluster_lists = true;
        Self::new(schema, vec![ids, Ok(Arc::new(labels))])
    }
}

impl Table for MemoryTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        let Ok(values) = &self.columns[column] else { return LabelList::default() };
        (0..values.len().min(PREVIEW)).map(|row| values.label(row)).collect()
    }

    fn holds_lists(&self, column: usize) -> bool {
        self.lists.contains_key(&column)
    }

    fn preview_of_lists(&self, column: usize) -> LabelList {
        self.lists.get(&column).map(Lists::preview).unwrap_or_default()
    }

    fn read_lists(&mut self, column: usize, other: Option<usize>) -> Result<Vec<ListBatch>> {
        let other = other.map(|other| self.columns[other].clone()).transpose()?;
        Ok(Vec::from_iter(self.lists.remove(&column).map(|lists| (lists, other))))
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        let columns = std::mem::take(&mut self.columns);
        if columns.is_empty() {
            return Ok(Vec::new());
        }
        let mut batch = Batch::new();
        for wanted in wanted {
            batch.push(Box::new(columns[wanted.column].clone()?));
        }
        if let Some(odd) = batch.iter().find(|column| column.len() != batch[0].len()) {
            let other = Origin::in_memory("another of its arrays");
            return Err(self.schema.origin.lengths_differ(batch[0].len() as u64, &other, odd.len() as u64));
        }
        Ok(vec![batch])
    }
}
