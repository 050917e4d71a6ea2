//! Files of points.

use std::path::Path;
use std::sync::Arc;

use arrow_array::ListArray;
use arrow_array::types::Float32Type;
use clusterscore::internal::{Distance, InternalOptions, Points, Space};
use clusterscore::wording::Setting;
use clusterscore::{Clustering, Result};
use clusterscore_io::{ReadOptions, read_features};

use crate::support::{Folder, assert_refused, npy, npy_in_order, npz};

const VALUES: [u8; 8] = [0, 5, 1, 5, 10, 5, 11, 5];

fn read(path: &Path, dim: Option<usize>) -> Result<Points<'static>> {
    read_features(path, dim, 4, &ReadOptions::default(), &mut Vec::new())
}

#[test]
fn the_same_points_in_every_format() {
    let folder = Folder::new();
    let lists = VALUES.chunks(2).map(|row| Some(row.iter().map(|&value| Some(f32::from(value)))));
    let paths = [
        folder.write("a.txt", "0 5\n1 5\n10 5\n11 5\n"),
        folder.write("a.csv", "id,x,y,label\n2,10,5,7\n0,0,5,8\n1,1,5,9\n3,11,5,7\n"),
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
    let labels =
        labels.with_ids(clusterscore::Column::to_list(&[0, 1, 2, 3]), clusterscore::Repeats::Refused);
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
