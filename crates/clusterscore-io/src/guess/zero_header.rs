//! The header `0` that pandas writes above an unnamed column of numbers, which looks like a label.

use clusterscore::building::words::listed;
use clusterscore::{Label, Result};

use crate::scan::error::TextError;
use crate::table::rows::Table;

/// Whether no other of the first labels is 0, as where labels count from 1.
fn has_one_zero(table: &dyn Table) -> bool {
    table.preview(0).iter().filter(|&label| label == Label::Int(0)).count() == 1
}

/// Refuses files that could all have that header, if the labels of one suggest it. Where only some could, their
/// lengths show whether they do.
pub fn refuse_zero_headers(tables: &[Box<dyn Table>]) -> Result<()> {
    let all_could = tables.len() > 1 && tables.iter().all(|table| table.schema().may_have_zero_header);
    if all_could && tables.iter().any(|table| has_one_zero(table.as_ref())) {
        let names = listed(tables.iter().map(|table| table.schema().source_name()), 3);
        return Err(TextError::ZeroMayBeHeader { names }.into());
    }
    Ok(())
}
