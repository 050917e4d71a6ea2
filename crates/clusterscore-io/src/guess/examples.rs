//! Small tables for the tests of the rules.

use std::sync::Arc;

use clusterscore::building::Origin;
use clusterscore::{Column, LabelList, Result};

use crate::scan::cells;
use crate::table::memory::MemoryTable;
use crate::table::rows::Role;
use crate::table::schema::Schema;

/// The table of a `header` such as "id,label", or "" for none, and of `rows` such as "a,1 b,2".
pub fn example(header: &str, rows: &str) -> MemoryTable {
    let rows: Vec<Vec<&str>> = rows.split(' ').map(|row| row.split(',').collect()).collect();
    let names = if header.is_empty() { Vec::new() } else { header.split(',').map(String::from).collect() };
    let column = |index: usize| -> Result<Arc<dyn Column>> {
        let values = rows.iter().map(|row| cells::label(row[index].as_bytes(), false, Role::Label));
        Ok(Arc::new(values.collect::<LabelList>()))
    };
    let columns = rows[0].len();
    let schema = Schema::typed(names, "an example", Origin::in_memory("example"), rows.len());
    MemoryTable::new(Schema { columns, typed: false, ..schema }, (0..columns).map(column).collect())
}
