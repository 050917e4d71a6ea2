//! Files of points.

use std::path::Path;
use std::sync::Arc;

use arrow_array::types::Float32Type;
use arrow_array::{ListArray, TimestampMillisecondArray};
use clusterscore::internal::{Distance, InternalOptions, Points, Space};
use clusterscore::wording::Setting;
use clusterscore::{Clustering, Column, Repeats, Result};
use clusterscore_io::{ReadOptions, read_features};

use crate::support::{Folder, assert_refused, integers, npy, npy_in_order, npz};

const VALUES: [u8; 8] = [0, 5, 1, 5, 10, 5, 11, 5];

fn read(path: &Path, dim: Option<usize>) -> Result<Points<'static>> {
    read_features(
        path,
        dim,
        &[Clustering::new("run", &[0, 0, 1, 1])],
        &ReadOptions::default(),
        &mut Vec::new(),
    )
}

/// A CSR matrix of four rows and two columns, as SciPy saves it.
fn sparse(starts: &[u8], columns: &[u64], values: &[u8]) -> Vec<u8> {
    let list = |values: &[u8]| npy("|u1", &format!("{},", values.len()), values);
    let column_bytes: Vec<u8> = columns.iter().flat_map(|column| column.to_le_bytes()).collect();
    npz(&[
        ("format", npy("|S3", "", b"csr")),
        ("shape", list(&[4, 2])),
        ("indptr", list(starts)),
        ("indices", npy("<i8", &format!("{},", columns.len()), &column_bytes)),
        ("data", list(values)),
    ])
}

#[test]
fn column_numbers_never_merge() {
    let matrix = sparse(&[0, 1, 1, 1, 1], &[1 << 32], &[1]);
    assert_refused(read(&Folder::new().write("a.npz", matrix), None), "column number 4294967296");
}

#[test]
fn a_bare_matrix_keeps_its_columns_unless_one_was_read_as_the_labels() {
    let folder = Folder::new();
    let path = folder.write("a.txt", "0 5 0\n1 5 0\n10 5 1\n11 5 1\n");
    assert_eq!(read(&path, None).unwrap().dim(), 3);
    let options = ReadOptions { pred_columns: vec!["3".into()], ..ReadOptions::default() };
    let labels = [Clustering::new("run", &[0, 0, 1, 1])];
    assert_eq!(read_features(&path, None, &labels, &options, &mut Vec::new()).unwrap().dim(), 2);
}

#[test]
fn a_first_column_that_the_labels_share_holds_ids() {
    let folder = Folder::new();
    let path = folder.write("a.csv", "customer,x,y\n70,0,5\n90,1,5\n80,10,5\n");
    let labels = [Clustering::new("run", &[0, 1, 0]).with_ids([70, 80, 90].to_list(), Repeats::Refused)];
    let points = read_features(&path, None, &labels, &ReadOptions::default(), &mut Vec::new()).unwrap();
    assert_eq!((points.dim(), points.items.id(1).to_string()), (2, "90".into()));
}

#[test]
fn the_same_points_in_every_format() {
    let folder = Folder::new();
    let lists = VALUES.chunks(2).map(|row| Some(row.iter().map(|&value| Some(f32::from(value)))));
    let paths = [
        folder.write("a.txt", "0 5\n1 5\n10 5\n11 5\n"),
        folder.write("a.csv", "id,x,y,label\n2,10,5,7\n0,0,5,8\n1,1,5,9\n3,11,5,7\n"),
        folder.write("labelled.csv", "x,kmeans,y\n0,0,5\n1,0,5\n10,1,5\n11,1,5\n"),
        folder.write(
            "unsorted.npz",
            sparse(&[0, 1, 3, 6, 8], &[1, 1, 0, 0, 1, 0, 1, 0], &[5, 5, 1, 4, 5, 6, 5, 11]),
        ),
        folder.parquet(
            "timed.parquet",
            vec![
                ("seen", Arc::new(TimestampMillisecondArray::from(vec![900, 100, 500, 300]))),
                ("x", integers([0, 1, 10, 11])),
                ("y", integers([5; 4])),
            ],
        ),
        folder.write("a.bin", VALUES.map(|value| f32::from(value).to_le_bytes()).concat()),
        folder.write("a.npy", npy_in_order("True", "|u1", "4, 2", &[0, 1, 10, 11, 5, 5, 5, 5])),
        folder.write(
            "a.npz",
            npz(&[("other", npy("|u1", "4, 2", &[0; 8])), ("X", npy("|u1", "4, 2", &VALUES))]),
        ),
        folder.parquet(
            "a.parquet",
            vec![("vector", Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(lists)))],
        ),
    ];
    let labels = Clustering::new("run", &[0, 0, 1, 1]);
    let labels = labels.with_ids([0, 1, 2, 3].to_list(), Repeats::Refused);
    for path in paths {
        let points = read(&path, None).unwrap();
        let rating = Space::new(&points, Distance::Euclidean)
            .unwrap()
            .rate(&labels, &InternalOptions::default())
            .unwrap();
        // The squares between clusters sum to 100, and those within them to 1 on 2 degrees of freedom.
        assert_eq!((points.dim(), rating.scores["calinski_harabasz"]), (2, 200.0), "{path:?}");
    }
}

#[test]
fn refusals_point_to_an_option() {
    let folder = Folder::new();
    let error = assert_refused(read(&folder.write("a.bin", [0; 32]), Some(3)), "has 32 bytes");
    assert_eq!(error.advice()[0].remedies(), [Setting::Dim.to(2)]);
    let error = assert_refused(
        read(&folder.write("a.csv", "x,y\n1,2\n3,?\n"), None),
        "line 3: \"?\" in column \"y\"",
    );
    assert_eq!(error.advice()[0].remedies(), [Setting::IdColumn.into()]);
}

#[test]
fn no_part_of_an_id_is_a_coordinate() {
    let folder = Folder::new();
    let path = folder.write("a.csv", "site,visit,x\n1,7,0.5\n2,7,1.5\n");
    let options = ReadOptions { id_columns: vec!["site".into(), "visit".into()], ..ReadOptions::default() };
    let points = read_features(&path, None, &[], &options, &mut Vec::new()).unwrap();
    assert_eq!((points.dim(), points.items.id(1).to_string()), (1, "2|7".into()));
}
