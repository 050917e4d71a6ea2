//! Why a workbook cannot be read.

use clusterscore::building::Cause;

#[derive(Debug, thiserror::Error)]
pub enum WorkbookError {
    #[error(
        "{name} cannot be read as a workbook. It may be damaged, have a password or be another kind of document. \
         Save the table as CSV."
    )]
    NotAWorkbook { name: String },
    #[error("no items to score: {name} has no visible sheet with anything in it.")]
    Empty { name: String },
    #[error(
        "{name} has several sheets that could hold the table: {sheets}. Name one after the file, as in `{name}:{first}`."
    )]
    SeveralSheets { name: String, sheets: String, first: String },
    #[error("{name}: there is no such sheet. The sheets are {sheets}.")]
    NoSuchSheet { name: String, sheets: String },
}

impl Cause for WorkbookError {}
