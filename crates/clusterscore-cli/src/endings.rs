//! A file's ending must not promise another format than the one that is written to it.

use std::path::Path;

use clusterscore::Result;
use clusterscore_report::Format;
use clusterscore_report::views::LabelFormat;

use crate::error::CommandError;

/// Endings of files that are not plain text, or not text that any result is written as.
const FOREIGN: &[&str] = &[
    "pdf", "png", "jpg", "jpeg", "svg", "doc", "docx", "pptx", "xls", "xlsx", "ods", "xml", "npy", "npz",
    "bin", "parquet", "pq", "arrow", "feather", "h5", "hdf5", "h5ad", "mat", "pkl", "pickle", "pt", "rds",
    "db", "sqlite", "gz", "bz2", "xz", "zst", "zip",
];

fn is_foreign(path: &Path) -> bool {
    path.extension().is_some_and(|ending| FOREIGN.iter().any(|foreign| ending.eq_ignore_ascii_case(foreign)))
}

fn refusal<T>(path: &Path, endings: &'static str) -> Result<T> {
    Err(CommandError::WrongEnding { path: path.into(), endings }.into())
}

/// Checks the file of a command's results.
pub fn check_results(path: &Path) -> Result<()> {
    if is_foreign(path) {
        return refusal(path, "`.html`, `.json`, `.csv`, `.md`, `.tex` or `.txt`");
    }
    Ok(())
}

/// Checks a file that is always CSV.
pub fn check_csv(path: &Path) -> Result<()> {
    let names_other_format = Format::of_path(path).is_some_and(|format| format != Format::Csv)
        || LabelFormat::of_path(path).is_some_and(|format| format != LabelFormat::Csv);
    if is_foreign(path) || names_other_format {
        return refusal(path, "`.csv`");
    }
    Ok(())
}

/// The format for a file of labels.
pub fn label_format(path: &Path) -> Result<LabelFormat> {
    match LabelFormat::of_path(path) {
        Some(format) => Ok(format),
        None if is_foreign(path) || Format::of_path(path).is_some() => {
            refusal(path, "`.csv`, `.tsv`, `.txt`, `.jsonl`, `.json`, `.parquet` or `.npy`")
        }
        None => Ok(LabelFormat::default()),
    }
}
