//! The bytes of files in each binary format. The fuzz test uses them too.

use std::fmt::Write as _;
use std::io::{Cursor, Write};

use arrow_array::{ArrayRef, RecordBatch};
use parquet::arrow::ArrowWriter;

/// An `.npy` file, such as one of `dtype` "<i2" and `shape` "3,".
pub fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    npy_in_order("False", dtype, shape, data)
}

pub fn npy_in_order(fortran: &str, dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [&b"\x93NUMPY\x01\x00"[..], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

/// The files in a zip archive, each with its name.
pub type Members = Vec<(String, Vec<u8>)>;

pub fn zip(members: &Members) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn npz_members(arrays: &[(&str, Vec<u8>)]) -> Members {
    arrays.iter().map(|(key, array)| (format!("{key}.npy"), array.clone())).collect()
}

pub fn parquet(columns: Vec<(&str, ArrayRef)>) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

/// The members of a workbook. Each sheet is a name, and its cells as CSV. A `^` is merged with the cell above.
pub fn xlsx_members(sheets: &[(&str, &str)]) -> Members {
    const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let relation = |id: usize, kind: &str, target: &str| {
        format!(r#"<Relationship Id="r{id}" Type="{RELATIONS}/{kind}" Target="{target}"/>"#)
    };
    let root = relation(0, "officeDocument", "xl/workbook.xml");
    let mut members = vec![("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>"))];
    let mut listing = String::new();
    let mut relations = String::new();
    for (id, (name, cells)) in (1..).zip(sheets) {
        let target = format!("worksheets/sheet{id}.xml");
        write!(listing, r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#).unwrap();
        relations += &relation(id, "worksheet", &target);
        members.push((format!("xl/{target}"), worksheet(cells)));
    }
    let workbook = format!(r#"<workbook xmlns:r="{RELATIONS}"><sheets>{listing}</sheets></workbook>"#);
    members.push(("xl/workbook.xml".into(), workbook));
    members
        .push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{relations}</Relationships>")));
    members.into_iter().map(|(name, xml)| (name, xml.into_bytes())).collect()
}

fn worksheet(cells: &str) -> String {
    let mut data = String::new();
    let mut merged = String::new();
    for (row, line) in (1..).zip(cells.lines()) {
        write!(data, r#"<row r="{row}">"#).unwrap();
        for (column, cell) in ('A'..).zip(line.split(',')) {
            let at = format!("{column}{row}");
            match cell {
                "" => Ok(()),
                "^" => write!(merged, r#"<mergeCell ref="{column}{}:{at}"/>"#, row - 1),
                _ if cell.starts_with('#') => write!(data, r#"<c r="{at}" t="e"><v>{cell}</v></c>"#),
                _ if cell.parse::<f64>().is_ok() => write!(data, r#"<c r="{at}"><v>{cell}</v></c>"#),
                _ => write!(data, r#"<c r="{at}" t="inlineStr"><is><t>{cell}</t></is></c>"#),
            }
            .unwrap();
        }
        data += "</row>";
    }
    format!("<worksheet><sheetData>{data}</sheetData><mergeCells>{merged}</mergeCells></worksheet>")
}
