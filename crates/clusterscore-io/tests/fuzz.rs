//! Mutated files never panic a reader, and any labels survive being written as CSV.
//!
//! `PROPTEST_CASES=1000000 cargo test --release -p clusterscore-io` searches for longer.

#[path = "readers/files.rs"]
mod files;

use std::io::Write;
use std::sync::Arc;

use arrow_array::types::Float32Type;
use arrow_array::{ArrayRef, Float64Array, Int64Array, ListArray, StringArray};
use clusterscore::diarization::{DiarizationOptions, score};
use clusterscore::sweep::{Scoring, SweepOptions};
use clusterscore::{Clustering, Column, Label, Options, Side, Sides};
use clusterscore_io::{
    ReadOptions, RowLayout, TableSource, read_clusterings, read_edges, read_features, read_predictions,
    read_rttm, read_uem,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::files::{Members, npy, npz_members, parquet, xlsx_members, zip};

const SAMPLES: &[(&str, &[u8])] = &[
    ("txt", b"1 2 5\nOG7: 3 4\n6\n"),
    ("csv", b"cluster,members\n0,\"['a1', 'a2']\"\n1,a3\n"),
    ("csv", b"source_dataset_l,id_l,source_dataset_r,id_r\na,0,b,1\na,1,b,2\n"),
    ("csv", b"source_dataset,id,label\na,0,x\nb,0,x\n"),
    ("jsonl", b"{\"cluster\": 0, \"faces\": [\"a\", \"b\"]}\n{\"cluster\": 1, \"faces\": [\"c\"]}\n"),
    ("txt", b"# made today\n1\n-1\n2.0\n"),
    ("txt", b"label\r\nann lee\r\n\"bob\"\r\nNA\r\n"),
    ("csv", b"A title\n\n,id,label\n0,a,1\n1,\"b\n\"\"c\",1\n2,d,2\n"),
    ("csv", b"sep=;\ntruth;pred;count\n1;1;2,0\n1;2;3\n2;2;1\n"),
    ("tsv", b"source\ttarget\tscore\n0\t1\t0.5\n1\t2\t1e-3\n"),
    ("txt", b"0 1.5 2\n1 2.5 0\n2 0.5 1\n"),
    ("json", b"[1, \"a\\n\", null]"),
    ("json", b"{\"x\": [0, 1], \"y\": [2, 1]}"),
    ("json", b"[{\"id\": 0, \"label\": 1}, {\"id\": 2}, {\"id\": 1, \"label\": true}]"),
    ("jsonl", b"{\"truth\": 1, \"pred\": 2}\n{\"pred\": 1.5, \"truth\": \"a\"}\n\n{}\n"),
    ("npy", b"\x93NUMPY\x01\x00\x3a\x00{'descr': '<i2', 'fortran_order': False, 'shape': (3,), }\n\x01\x00\x01\x00\xff\xff"),
    ("npy", b"\x93NUMPY\x01\x00\x3b\x00{'descr': '|u1', 'fortran_order': True, 'shape': (3,2,1),}\n\x01\x00\x01\x00\x02\x01"),
    ("npy", b"\x93NUMPY\x01\x00\x3a\x00{'descr': '|S2', 'fortran_order': False, 'shape': (3,), }\na\x00bbcc"),
    ("rttm", b";; x\nSPEAKER r 1 0.5 2 <NA> <NA> a <NA> <NA>\nSPEAKER r 1 1 9e2 <NA> <NA> b\n"),
    ("uem", b"r 1 0 5\nr 1 4 8.5\n"),
];

const PIECES: &[&[u8]] = &[
    b"",
    b"\n",
    b"\r",
    b"\r\n",
    b"\"",
    b",",
    b";",
    b"\t",
    b" ",
    b"|",
    b"#",
    b"# ",
    b"-",
    b"0",
    b"1",
    b"9",
    b".",
    b"e",
    b"[",
    b"]",
    b"{",
    b"}",
    b":",
    b"\\",
    b"\0",
    b"\xff",
    b"\xff\xfe",
    b"\xef\xbb\xbf",
    b"\x1a",
    b"\xe2\x88\x92",
    b"id",
    b"label",
    b"NA",
    b"inf",
    b"99999999999999999999",
    b"\n\n\n",
    b"U",
    b"f",
];

/// Puts `piece` in the place of some bytes.
#[derive(Clone, Debug)]
struct Edit {
    at: Index,
    removed: usize,
    piece: &'static [u8],
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let edit = (any::<Index>(), select(&[0, 0, 1, 1, 2, 9, 99][..]), select(PIECES));
    prop::collection::vec(edit.prop_map(|(at, removed, piece)| Edit { at, removed, piece }), 1..7)
}

fn edited(sample: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for edit in edits {
        let at = edit.at.index(bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + edit.removed), edit.piece.iter().copied());
    }
    bytes
}

/// Zip archives, whose members are edited before they are packed so that the checksums hold.
fn archives() -> Vec<(&'static str, Members)> {
    let list = |values: &[u8]| npy("|u1", &format!("{},", values.len()), values);
    let sparse = [
        ("indptr", list(&[0, 1, 2, 2])),
        ("indices", list(&[1, 2])),
        ("data", list(&[5, 6])),
        ("shape", list(&[3, 3])),
        ("format", npy("|S3", "", b"csr")),
    ];
    vec![
        ("npz", npz_members(&[("truth", list(&[1, 1, 2])), ("pred", npy("|S1", "3,", b"abb"))])),
        ("npz", npz_members(&sparse)),
        ("xlsx", xlsx_members(&[("Data", "A title\nid,truth,pred\n0,a,1\n1,^,2\n2,b,2")])),
        ("xlsx", xlsx_members(&[("Notes", "About"), ("List", "1\n2.5\n2")])),
    ]
}

fn binary_samples() -> Vec<(&'static str, Vec<u8>)> {
    let integers: ArrayRef = Arc::new(Int64Array::from(vec![0, 1, 2]));
    let texts: ArrayRef = Arc::new(StringArray::from(vec!["a", "a", "longer than twelve bytes"]));
    let floats: ArrayRef = Arc::new(Float64Array::from(vec![0.5, 1.5, 2.0]));
    let points = [0.5, 1.0, 4.0].map(|x| Some([Some(x), Some(1.0)]));
    let lists: ArrayRef = Arc::new(ListArray::from_iter_primitive::<Float32Type, _, _>(points));
    let table = b"truth,pred\n1,1\n1,2\n2,2\n";
    let mut samples = vec![
        ("parquet", parquet(vec![("truth", texts), ("pred", integers.clone())])),
        ("parquet", parquet(vec![("source", integers.clone()), ("target", integers), ("score", floats)])),
        ("parquet", parquet(vec![("embedding", lists)])),
        ("csv.gz", gzip(table)),
        ("csv.zst", zstd::encode_all(&table[..], 0).unwrap()),
    ];
    samples.push(("parquet.gz", gzip(&samples[0].1)));
    samples.extend(archives().iter().map(|(extension, members)| (*extension, zip(members))));
    samples
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn check_no_panic(extension: &str, bytes: &[u8]) -> Result<(), TestCaseError> {
    let outcome = std::panic::catch_unwind(|| read_every_way(extension, bytes));
    prop_assert!(outcome.is_ok(), "{extension}: {}", bytes.escape_ascii());
    Ok(())
}

fn read_every_way(extension: &str, bytes: &[u8]) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let (paths, truth_path) =
        ([folder.path().join(format!("file.{extension}"))], folder.path().join("truth"));
    std::fs::write(&paths[0], bytes).unwrap();
    std::fs::write(&truth_path, "a\na\nb\n").unwrap();
    let (read, options, truth) =
        (ReadOptions::default(), Options::default(), Clustering::new("truth", &[0, 0, 1]));
    let counted = ReadOptions { count_column: Some("count".into()), ..ReadOptions::default() };
    let with_layouts = |truth, pred| ReadOptions {
        layouts: Sides { truth: Some(truth), pred: Some(pred) },
        ..ReadOptions::default()
    };
    let clusters = with_layouts(RowLayout::Clusters, RowLayout::Clusters);
    let pairs = with_layouts(RowLayout::Pairs, RowLayout::Pairs);
    let pairs_against_labels = with_layouts(RowLayout::Labels, RowLayout::Pairs);
    let judged = with_layouts(RowLayout::JudgedPairs, RowLayout::Pairs);
    let sweep = |graph: clusterscore::building::Graph<'_>| {
        clusterscore::sweep::sweep(&truth, graph.edges.as_ref(), Scoring::Distance, &SweepOptions::default())
    };
    let evaluate_files = |truth, preds, read, options: &Options| {
        read_predictions(truth, preds, read, options.rules, &mut Vec::new())?.evaluate(options)
    };
    let results = [
        evaluate_files(&truth_path, &paths, &read, &options).map(drop),
        evaluate_files(&paths[0], &paths, &read, &options).map(drop),
        evaluate_files(&paths[0], &paths, &clusters, &options).map(drop),
        evaluate_files(&paths[0], &paths, &pairs, &options).map(drop),
        evaluate_files(&paths[0], &paths, &judged, &options).map(drop),
        evaluate_files(&truth_path, &paths, &pairs_against_labels, &options).map(drop),
        evaluate_files(&paths[0], &[], &read, &options).map(drop),
        evaluate_files(&paths[0], &[], &counted, &options).map(drop),
        read_features(&paths[0], None, &[Clustering::new("run", &[0, 0, 1])], &read, &mut Vec::new())
            .map(drop),
        read_edges(&TableSource::Path(paths[0].clone()), &truth, &read, &mut Vec::new())
            .and_then(sweep)
            .map(drop),
        read_rttm(&paths)
            .and_then(|turns| score(&turns, &turns, None, &DiarizationOptions::default()))
            .map(drop),
        read_uem(&paths).map(drop),
    ];
    results.iter().flatten().count()
}

#[test]
fn every_sample_is_sound_before_it_is_mutated() {
    for (extension, bytes) in SAMPLES {
        let path = tempfile::Builder::new().suffix(&format!(".{extension}")).tempfile().unwrap();
        std::fs::write(&path, bytes).unwrap();
        let labels = read_clusterings(path.path(), Side::Pred, &ReadOptions::default(), &mut Vec::new());
        assert!(labels.is_ok() || read_every_way(extension, bytes) > 0, "{}", bytes.escape_ascii());
    }
    for (extension, bytes) in binary_samples() {
        assert!(read_every_way(extension, &bytes) > 0, "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_blank_line_among_ragged_rows_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bytes = b"\xef\xbb\xbf 1.5\r2\n\n1 2.5 0\n2 0.5 1\n";
    std::fs::write(&file, bytes).unwrap();
    assert!(read_features(file.path(), None, &[], &ReadOptions::default(), &mut Vec::new()).is_err());
    read_every_way("txt", bytes);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(3000),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn mutated_files_are_read_or_refused(
        (extension, sample) in select(SAMPLES),
        edits in edits(),
    ) {
        check_no_panic(extension, &edited(sample, &edits))?;
    }

    /// Bytes are overwritten, since any shift would only lose the offsets that these formats hold.
    #[test]
    fn damaged_binary_files_are_read_or_refused(
        (extension, mut bytes) in select(binary_samples()),
        changes in prop::collection::vec(any::<(Index, u8)>(), 1..4),
        cut in prop::option::weighted(0.1, any::<Index>()),
    ) {
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        if let Some(cut) = cut {
            bytes.truncate(cut.index(bytes.len()));
        }
        check_no_panic(extension, &bytes)?;
    }

    #[test]
    fn archives_with_a_mutated_member_are_read_or_refused(
        (extension, mut members) in select(archives()),
        member in any::<Index>(),
        edits in edits(),
    ) {
        let (_, content) = member.get_mut(&mut members);
        *content = edited(content, &edits);
        check_no_panic(extension, &zip(&members))?;
    }

    #[test]
    fn any_quoted_labels_come_back(labels in prop::collection::vec("[a\",;|\t \n#é]{0,5}", 1..12), delimiter in select(&[',', ';', '\t', '|'][..])) {
        let labels: Vec<String> = labels.iter().map(|label| format!("x{label}")).collect();
        let rows = labels.iter().enumerate().map(|(id, label)| format!("{id}{delimiter}\"{}\"\n", label.replace('"', "\"\"")));
        let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
        std::fs::write(&file, format!("id{delimiter}label\n{}", rows.collect::<String>())).unwrap();
        let found = read_clusterings(file.path(), Side::Pred, &ReadOptions::default(), &mut Vec::new()).unwrap().remove(0).labels;
        let expected: Vec<Label<'_>> = labels.iter().map(|label| Label::Text(label.as_bytes())).collect();
        prop_assert_eq!((0..found.len()).map(|row| found.label(row)).collect::<Vec<_>>(), expected);
    }
}
