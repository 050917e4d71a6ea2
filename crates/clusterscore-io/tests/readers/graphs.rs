//! Files of edges.

use clusterscore::sweep::Edge;
use clusterscore::{Clustering, Column, Repeats, Result};
use clusterscore_io::{Header, ReadOptions, TableSource, read_edges};

use crate::support::{Folder, assert_refused, npy, npz};

const EDGES: [Edge; 2] =
    [Edge { source: 0, target: 1, score: 5.0 }, Edge { source: 1, target: 0, score: 6.0 }];

fn truth() -> Clustering {
    Clustering::new("truth", &[0, 0])
}

fn read(content: impl AsRef<[u8]>, truth: &Clustering) -> Result<Vec<Edge>> {
    let graph = read_edges(
        &TableSource::Path(Folder::new().write("edges", content)),
        truth,
        &ReadOptions::default(),
        &mut Vec::new(),
    )?;
    Ok(graph.edges.read(0..graph.edges.entries(), truth.len(), &mut Vec::new())?.to_vec())
}

fn list(values: &[u8]) -> Vec<u8> {
    npy("|u1", &format!("{},", values.len()), values)
}

/// A square COO matrix, as SciPy saves it.
fn coo(side: u8, rows: &[u8], columns: &[u8], values: &[u8]) -> Vec<u8> {
    npz(&[
        ("format", npy("|S3", "", b"coo")),
        ("shape", list(&[side, side])),
        ("row", list(rows)),
        ("col", list(columns)),
        ("data", list(values)),
    ])
}

#[test]
fn a_header_is_as_the_options_say() {
    let folder = Folder::new();
    let path = folder.write("edges", "0,1,2\n0,1,5\n1,0,6\n");
    for (header, edges) in [(Header::Yes, 2), (Header::No, 3), (Header::Truth, 3)] {
        let options = ReadOptions { header, ..ReadOptions::default() };
        assert_eq!(
            read_edges(&TableSource::Path(path.clone()), &truth(), &options, &mut Vec::new())
                .unwrap()
                .edges
                .entries(),
            edges
        );
    }
}

#[test]
fn the_same_edges_in_every_format() {
    let files = [
        b"0 1 5\n1 0 6\n".to_vec(),
        b"score,target,source\n5,1,0\n6,0,1\n".to_vec(),
        npy("|u1", "2, 3", &[0, 1, 5, 1, 0, 6]),
        npy("|u1", "2, 2, 1", &[1, 5, 0, 6]),
        npz(&[("idx", npy("|u1", "2, 1", &[1, 0])), ("dist", npy("|u1", "2, 1", &[5, 6]))]),
        npz(&[("idx", npy("|u1", "2, 1", &[1, 0])), ("sim", npy("|u1", "2, 1", &[5, 6]))]),
        coo(2, &[1, 0, 1], &[0, 1, 0], &[2, 5, 4]),
        coo(2, &[0, 0, 1], &[1, 1, 0], &[2, 3, 6]),
        npz(&[
            ("format", npy("|S3", "", b"csr")),
            ("shape", list(&[2, 2])),
            ("indptr", list(&[0, 1, 2])),
            ("indices", list(&[1, 0])),
            ("data", list(&[5, 6])),
        ]),
    ];
    for content in files {
        assert_eq!(read(content, &truth()).unwrap(), EDGES);
    }
}

#[test]
fn ids_in_a_file_join_text_ids_in_memory() {
    let truth = truth().with_ids(["7", "007"].to_list(), Repeats::Refused);
    assert_eq!(read("7,007,5\n007,7,6\n", &truth).unwrap(), EDGES);
    assert_refused(read("7,007,5\n7,8,6\n", &truth), "line 2: the id \"8\" is absent");
}

#[test]
fn broken_edges() {
    assert_refused(read(coo(1, &[0], &[0], &[5]), &truth()), "the shape (1, 1), and the truth has 2 items");
    assert_refused(read("0,1,5\n0,x,6\n", &truth()), "line 2: \"x\" is not a row number");
    assert_refused(read("0,1,5\n0,1,?\n", &truth()), "line 2: the score");
    assert_refused(read(npy("|u1", "1, 2, 1", &[0, 5]), &truth()), "neighbours for 1 item");
}
