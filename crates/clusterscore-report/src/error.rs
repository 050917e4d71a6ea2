//! Why a result cannot be presented.

use std::path::PathBuf;

use clusterscore::building::Cause;
use clusterscore::building::words::{listed, printable, quoted};

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(
        "no item id names an image in {}: the ids are {}. Give the folder that the ids are paths within; \
         JPEG, PNG, WebP and BMP are read.",
        printable(&folder.to_string_lossy()),
        listed(ids.iter().map(quoted), 3)
    )]
    NoImages { folder: PathBuf, ids: Vec<String> },
}

impl Cause for ReportError {}
