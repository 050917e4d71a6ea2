//! Writing files, and reading them back.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, Int64Array, RecordBatch};
use clusterscore::{Column, Options, Result, Run, Side};
use clusterscore_io::{ReadOptions, read_clusterings, read_predictions};
use parquet::arrow::ArrowWriter;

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
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn parquet(&self, name: &str, columns: Vec<(&str, ArrayRef)>) -> PathBuf {
        let path = self.path().join(name);
        let batch = RecordBatch::try_from_iter(columns).unwrap();
        let mut writer = ArrowWriter::try_new(File::create(&path).unwrap(), batch.schema(), None).unwrap();
        writer.write(&batch).unwrap();
        writer.close().unwrap();
        path
    }
}

pub fn integers(values: impl IntoIterator<Item = i64>) -> ArrayRef {
    Arc::new(Int64Array::from_iter_values(values))
}

/// An `.npy` file, such as one of `dtype` "<i2" and `shape` "3,".
pub fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    npy_in_order("False", dtype, shape, data)
}

pub fn npy_in_order(fortran: &str, dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (key, array) in arrays {
        zip.start_file(format!("{key}.npy"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(array).unwrap();
    }
    zip.finish().unwrap().into_inner()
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
