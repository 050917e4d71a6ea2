//! An `.npz` file, whose arrays are read when asked for.

use std::fs::File;

use clusterscore::Result;
use clusterscore::building::words::printable;
use tempfile::TempPath;
use zip::ZipArchive;

use crate::base::error::{SourceError, unreadable};
use crate::base::source::{Seekable, Source};
use crate::formats::npy::array::{Array, array_origin};
use crate::formats::npy::error::NpyError;
use crate::formats::npy::header::read_header;
use crate::formats::npy::values::Numbers;
use crate::guess::arrays::{Contents, Member};
use crate::table::memory::MemoryTable;
use crate::table::schema::Schema;

pub struct Archive {
    pub name: String,
    pub contents: Contents,
    zip: ZipArchive<File>,
    size: u64,
    _copy: Option<TempPath>,
}

/// The shape of an array, from its header alone.
fn shape_of(zip: &mut ZipArchive<File>, file_name: &str) -> Option<Vec<u64>> {
    let header = read_header(&mut zip.by_name(file_name).ok()?, file_name).ok()?;
    Some(header.shape().into())
}

impl Archive {
    pub fn open(source: Source) -> Result<Self> {
        let name = source.name.clone();
        let size = source.size;
        let Seekable { path, copy } = source.seekable()?;
        let file = File::open(path).map_err(|error| unreadable(&name, error))?;
        let mut zip = ZipArchive::new(file).map_err(|error| unreadable(&name, error))?;
        let file_names: Vec<String> = zip.file_names().flatten().map(String::from).collect();
        let mut members = Vec::new();
        for file_name in &file_names {
            if file_name.ends_with(".pkl") {
                return Err(SourceError::Pickled { name }.into());
            }
            if let Some(key) = file_name.strip_suffix(".npy") {
                members.push(Member {
                    key: key.into(),
                    shape: shape_of(&mut zip, file_name).unwrap_or_default(),
                });
            }
        }
        if members.is_empty() {
            return Err(NpyError::NoArrays { name }.into());
        }
        Ok(Self { name, contents: Contents { members }, zip, size, _copy: copy })
    }

    pub fn read(&mut self, key: &str) -> Result<Array> {
        let name = format!("{}:{}", self.name, printable(key));
        let mut member = self.zip.by_name(&format!("{key}.npy")).map_err(|error| unreadable(&name, error))?;
        Array::read(&mut member, &name, self.size.saturating_mul(4))
    }

    pub fn numbers(&mut self, key: &str) -> Result<Numbers<'static>> {
        self.read(key)?.into_numbers()
    }

    /// A table with a column for each list.
    pub fn into_table(mut self) -> Result<MemoryTable> {
        let keys: Vec<String> = self.contents.lists().into_iter().map(String::from).collect();
        if keys.is_empty() {
            return Err(NpyError::NoLists { name: self.name, listing: self.contents.listing() }.into());
        }
        let columns: Vec<_> = keys.iter().map(|key| self.read(key)?.into_column()).collect();
        let rows = columns.iter().flatten().map(|column| column.len()).max().unwrap_or(0);
        Ok(MemoryTable::new(Schema::typed(keys, "NumPy arrays", array_origin(self.name), rows), columns))
    }
}
