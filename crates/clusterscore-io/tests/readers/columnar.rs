//! Parquet files and Arrow arrays.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, Date32Array, Decimal128Array, DictionaryArray, ListArray, StringArray, StringViewArray,
};
use clusterscore::{ErrorKind, Job, Label};
use clusterscore_io::{ReadOptions, arrow};

use crate::support::{Folder, assert_refused, evaluate, integers, rows_at};

/// Twelve parts, each with one row whose truth and prediction are its number.
fn parts() -> Folder {
    let folder = Folder::new();
    for part in 0..12 {
        folder.parquet(
            &format!("part.{part}.parquet"),
            vec![("truth", integers([part])), ("pred", integers([part]))],
        );
    }
    folder.write("_SUCCESS", "");
    folder
}

#[test]
fn parts_are_read_in_the_order_of_their_numbers() {
    let folder = parts();
    assert_eq!(rows_at(folder.path()).unwrap(), "0 1 2 3 4 5 6 7 8 9 10 11");
    let run = Job::new(3).run(|| evaluate(folder.path(), &[], &ReadOptions::default())).unwrap();
    assert_eq!((run.items, run.truth_clusters), (12, 12));
}

#[test]
fn a_bad_part_is_named() {
    let folder = parts();
    let part = folder.parquet("part.7.parquet", vec![("other", integers([1]))]);
    assert_refused(rows_at(folder.path()), "part.7.parquet has a different schema");
    folder.write("part.7.parquet", "PAR1");
    assert_refused(rows_at(folder.path()), "part.7.parquet cannot be read");
    std::fs::remove_file(&part).unwrap();
    let error = assert_refused(rows_at(folder.path()), "part.7.parquet is missing");
    assert_eq!((error.kind(), error.path()), (ErrorKind::NotFound, Some(&*part)));
}

#[test]
fn side_files_show_an_incomplete_table() {
    for (name, phrase) in
        [("_temporary", "still being written"), (".last.parquet.crc", "last.parquet is missing")]
    {
        let folder = parts();
        folder.write(name, "");
        assert_refused(rows_at(folder.path()), phrase);
    }
}

#[test]
fn arrow_columns() {
    let long = "longer than twelve bytes";
    let examples: [(ArrayRef, [Label<'_>; 2]); 5] = [
        (
            Arc::new(StringArray::from(vec![Some("x"), Some("a"), None]).slice(1, 2)),
            [Label::Text(b"a"), Label::Missing],
        ),
        (Arc::new(StringViewArray::from(vec!["a", long])), [Label::Text(b"a"), Label::Text(long.as_bytes())]),
        (
            Arc::new(DictionaryArray::<Int8Type>::from_iter([None, Some("b")])),
            [Label::Missing, Label::Text(b"b")],
        ),
        (Arc::new(Date32Array::from(vec![4, 9])), [Label::Int(4), Label::Int(9)]),
        (
            Arc::new(Decimal128Array::from(vec![70, 75]).with_precision_and_scale(5, 1).unwrap()),
            [Label::Int(7), Label::Text(b"7.5")],
        ),
    ];
    for (array, expected) in examples {
        let column = arrow::column(&array).unwrap();
        assert_eq!([column.label(0), column.label(1)], expected);
    }
    let lists = ListArray::from_iter_primitive::<Int8Type, _, _>([Some([Some(1)])]);
    assert_eq!(assert_refused(arrow::column(&lists), "not one-dimensional").kind(), ErrorKind::WrongType);
}
