//! Writing files, and reading them back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array};
use clusterscore::{Column, Options, Result, Run, Side};
use clusterscore_io::{ReadOptions, read_clusterings, read_predictions};

use crate::files;
pub use crate::files::{npy, npy_in_order};

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn parquet(&self, name: &str, columns: Vec<(&str, ArrayRef)>) -> PathBuf {
        self.write(name, files::parquet(columns))
    }
}

pub fn integers(values: impl IntoIterator<Item = i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values))
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    files::zip(&files::npz_members(arrays))
}

pub fn xlsx(sheets: &[(&str, &str)]) -> Vec<u8> {
    files::zip(&files::xlsx_members(sheets))
}

/// A file's rows, as "x y", or as "a=x b=y" if it has ids.
pub fn rows_at(path: &Path) -> Result<String> {
    let clustering = read_clusterings(path, Side::Pred, &ReadOptions::default(), &mut Vec::new())?.remove(0);
    let row = |row| match clustering.ids() {
        Some(ids) => format!("{}={}", ids.label(row), clustering.labels.label(row)),
        None => clustering.labels.label(row).to_string(),
    };
    Ok((0..clustering.len()).map(row).collect::<Vec<_>>().join(" "))
}

pub fn rows(name: &str, content: impl AsRef<[u8]>) -> Result<String> {
    rows_at(&Folder::new().write(name, content))
}

pub fn evaluate(truth: &Path, preds: &[PathBuf], read: &ReadOptions) -> Result<Run> {
    let options = Options::default();
    Ok(read_predictions(truth, preds, read, options.rules, &mut Vec::new())?.evaluate(&options)?.remove(0))
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, phrase: &str) -> clusterscore::Error {
    let Err(error) = result else { panic!("not refused: {phrase}") };
    assert!(error.to_string().contains(phrase), "{error}");
    error
}
