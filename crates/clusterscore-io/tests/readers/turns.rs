//! RTTM, UEM and lists of paths, and what all readers say of an absent file.

use std::path::PathBuf;

use clusterscore::diarization::{DiarizationOptions, score};
use clusterscore::{Clustering, ErrorKind};
use clusterscore_io::{ReadOptions, read_edges, read_features, read_path_list, read_rttm, read_uem};

use crate::support::{Folder, assert_refused, rows_at};

#[test]
fn turns_are_scored_within_regions() {
    let folder = Folder::new();
    let reference =
        read_rttm(&[folder.write("ref", ";; a comment\nSPEAKER call 1 0 10 <NA> <NA> Ann Lee <NA> <NA>\n")])
            .unwrap();
    folder.write("system.rttm", "SPEAKER call 1 0 6 <NA> <NA> 1\n");
    let system = read_rttm(&[folder.path().into()]).unwrap();
    let regions = read_uem(&[folder.write("uem", "call 1 0 8\n")]).unwrap();
    let result = score(&reference, &system, Some(&regions), &DiarizationOptions::default()).unwrap();
    assert_eq!((result.overall.scored, result.overall.miss), (8.0, 2.0));
    assert_eq!(result.recordings[0].mapping, [("Ann Lee".into(), "1".into())]);
}

#[test]
fn broken_lines_are_named() {
    let folder = Folder::new();
    assert_refused(read_rttm(&[folder.write("a", "\nSPEAKER call 1 0\n")]), "line 2: too few fields");
    assert_refused(
        read_rttm(&[folder.write("a", "SPEAKER call 1 x 1 <NA> <NA> a\n")]),
        "line 1: the onset \"x\"",
    );
    assert_refused(read_uem(&[folder.write("a", "call 1 0 1\ncall 1 5 2\n")]), "line 2: ");
    assert_refused(read_rttm(&[folder.path().into()]), "no `.rttm` file");
}

#[test]
fn a_list_of_paths() {
    let paths = read_path_list(&Folder::new().write("list", "# calls\na b.rttm\n\nc.rttm")).unwrap();
    assert_eq!(paths, ["a b.rttm", "c.rttm"].map(PathBuf::from));
}

#[test]
fn every_reader_reports_an_absent_file() {
    let folder = Folder::new();
    let paths = [folder.path().join("absent")];
    let path = paths[0].as_path();
    let options = ReadOptions::default();
    let results = [
        rows_at(path).map(drop),
        read_features(path, None, 1, &options, &mut Vec::new()).map(drop),
        read_edges(path, &Clustering::new("truth", &[0]), &options, &mut Vec::new()).map(drop),
        read_rttm(&paths).map(drop),
        read_uem(&paths).map(drop),
        read_path_list(path).map(drop),
    ];
    for result in results {
        let error = assert_refused(result, "cannot open");
        assert_eq!((error.kind(), error.path()), (ErrorKind::NotFound, Some(path)));
    }
}
