//! Parquet files and Arrow arrays.

use std::sync::Arc;

use arrow_array::types::Int8Type;
use arrow_array::{
    ArrayRef, Date32Array, Decimal128Array, DictionaryArray, FixedSizeBinaryArray, ListArray, StringArray,
    StringViewArray, StructArray,
};
use clusterscore::{Clustering, ErrorKind, Job, Label};
use clusterscore_io::{ReadOptions, arrow, read_features};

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
fn parts_with_hexadecimal_numbers() {
    let folder = Folder::new();
    for part in 0..18 {
        folder.parquet(&format!("{part:08x}.parquet"), vec![("label", integers([part]))]);
    }
    assert_eq!(rows_at(folder.path()).unwrap(), "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17");
    std::fs::remove_file(folder.path().join("0000000a.parquet")).unwrap();
    assert_refused(rows_at(folder.path()), "0000000a.parquet is missing");
}

/// A part in each of the `partitions`, whose one column holds the part's number.
fn partitioned(column: &str, partitions: &[&str]) -> Folder {
    let folder = Folder::new();
    for (number, partition) in (10..).zip(partitions) {
        folder.parquet(&format!("{partition}/part-0.parquet"), vec![(column, integers([number]))]);
    }
    folder
}

#[test]
fn partitions_are_columns() {
    let examples: [(&[&str], &str); 4] = [
        (&["cluster=5", "cluster=-1"], "10=5 11=-1"),
        (&["cluster=007", "cluster=7"], "11=7 10=007"),
        (&["cluster=%C3%A9", "cluster=a%2Fb+"], "10=é 11=a/b+"),
        (&["_run=1/cluster=a", "_run=1/cluster=b"], "10=a 11=b"),
    ];
    for (partitions, expected) in examples {
        assert_eq!(rows_at(partitioned("id", partitions).path()).unwrap(), expected);
    }
    let with_gap = rows_at(&Folder::new().write("gap.csv", "id,label\n10,1\n11,\n")).unwrap();
    for missing in ["cluster=__HIVE_DEFAULT_PARTITION__", "cluster=NULL"] {
        assert_eq!(rows_at(partitioned("id", &["cluster=1", missing]).path()).unwrap(), with_gap);
    }
    assert_refused(rows_at(partitioned("id", &["cluster=1", "run=1"]).path()), "partitioned by other keys");
}

#[test]
fn partitioned_rows_are_never_paired_by_position() {
    let read = ReadOptions::default();
    let others = Folder::new();
    let list = others.write("truth.txt", "1\n2\n");
    let without_ids = partitioned("pred", &["day=1", "day=2"]);
    let by_position = ReadOptions { by_position: true, ..ReadOptions::default() };
    assert_refused(evaluate(&list, &[without_ids.path().into()], &by_position), "lost their order");
    let points = partitioned("x", &["day=1", "day=2"]);
    assert_refused(read_features(points.path(), None, &[], &read, &mut Vec::new()), "lost their order");
    let with_ids = partitioned("id", &["cluster=1", "cluster=2"]);
    assert!(evaluate(&list, &[with_ids.path().into()], &read).is_err());

    let both_sides = partitioned("truth", &["pred=1", "pred=2"]);
    let run = evaluate(both_sides.path(), &[], &read).unwrap();
    assert_eq!((run.items, run.truth_clusters), (2, 2));
}

#[test]
fn partitioned_points_with_ids_need_labels_with_ids() {
    let folder = Folder::new();
    for day in [1, 2] {
        let columns = vec![("id", integers([10 * day])), ("x", integers([day]))];
        folder.parquet(&format!("day={day}/part-0.parquet"), columns);
    }
    let list = [Clustering::new("labels", &[0, 1])];
    let points = read_features(folder.path(), None, &list, &ReadOptions::default(), &mut Vec::new());
    assert_refused(points, "lost their order");
}

#[test]
fn tables_with_a_log_are_refused() {
    let examples = [
        ("_delta_log/00000000000000000000.json", "Delta Lake"),
        ("metadata/v2.metadata.json", "Iceberg"),
        (".hoodie/hoodie.properties", "Hudi"),
    ];
    for (log, phrase) in examples {
        let folder = partitioned("label", &["data/day=1"]);
        folder.write(log, "");
        for inner in ["", "data", "data/day=1"] {
            assert_refused(rows_at(&folder.path().join(inner)), phrase);
        }
    }
}

#[test]
fn an_index_that_restarts_is_not_ids() {
    let columns = vec![("label", integers([5, 6, 7, 8])), ("__index_level_0__", integers([0, 1, 0, 1]))];
    assert_eq!(rows_at(&Folder::new().parquet("frame.parquet", columns)).unwrap(), "5 6 7 8");
}

#[test]
fn uuids_are_their_text() {
    let uuid = 0x123e4567_e89b_12d3_a456_426614174000_u128.to_be_bytes();
    let ids = Arc::new(FixedSizeBinaryArray::try_from_iter([uuid].into_iter()).unwrap());
    let found = rows_at(&Folder::new().parquet("t.parquet", vec![("id", ids), ("label", integers([1]))]));
    assert_eq!(found.unwrap(), "123e4567-e89b-12d3-a456-426614174000=1");
}

#[test]
fn spark_vectors_are_named() {
    let members = ["type", "size", "indices", "values"].map(|name| (name, integers([1])));
    let vectors = Arc::new(StructArray::try_from(members.to_vec()).unwrap());
    let folder = Folder::new();
    let path = folder.parquet("t.parquet", vec![("features", vectors)]);
    assert_refused(
        read_features(&path, None, &[], &ReadOptions::default(), &mut Vec::new()),
        "vector_to_array",
    );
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
