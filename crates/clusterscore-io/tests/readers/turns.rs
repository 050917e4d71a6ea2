//! RTTM, UEM and lists of paths, and what all readers say of an absent file.

use std::path::PathBuf;

use clusterscore::diarization::{DiarizationOptions, score};
use clusterscore::{Clustering, ErrorKind, Job};
use clusterscore_io::{
    ReadOptions, TableSource, read_edges, read_features, read_path_list, read_rttm, read_uem,
};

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
fn lines_that_would_be_misread_are_refused() {
    let folder = Folder::new();
    let examples = [
        ("SPEAKER team call 1 0 6 <NA> <NA> ann <NA> <NA>\n", "a space in the recording id"),
        ("SPEAKER call 2 3 1 0 6 <NA> <NA> ann <NA> <NA>\n", "a space in the recording id"),
        ("{\"segments\": [{\"start\": 0, \"end\": 7, \"speaker\": \"a b\"}]}\n", "JSON, not RTTM"),
        ("0.0 6.0 ann said that it was all quite fine\n", "not an RTTM line"),
    ];
    for (text, phrase) in examples {
        assert_refused(read_rttm(&[folder.write("a", text)]), phrase);
    }
    assert_refused(read_uem(&[folder.write("a", "call 2 1 5 20\n")]), "a space in the recording id");
}

#[test]
fn a_number_after_a_speaker_is_a_confidence_only_among_fractions() {
    let folder = Folder::new();
    let turns = |first: &str, second: &str| {
        let text = format!("SPEAKER call 1 0 5 <NA> <NA> {first}\nSPEAKER call 1 5 5 <NA> <NA> {second}\n");
        read_rttm(&[folder.write("a", text)]).unwrap()
    };
    let der = |system| {
        score(&turns("ann", "ann"), &system, None, &DiarizationOptions::default()).unwrap().overall.der
    };
    assert_eq!(der(turns("Speaker 1 <NA>", "Speaker 2 <NA>")), Some(50.0));
    assert_eq!(der(turns("s 1 <NA>", "s 0.5 <NA>")), Some(0.0));
}

#[test]
fn files_share_a_recording_only_as_its_parts_or_tracks() {
    let folder = Folder::new();
    let first = folder.write("first", "SPEAKER call 1 0 10 <NA> <NA> ann\n");
    let with = |text| read_rttm(&[first.clone(), first.clone(), folder.write("second", text)]);
    assert!(with("SPEAKER call 1 10 5 <NA> <NA> ann\n").is_ok());
    assert!(with("SPEAKER call 1 0 5 <NA> <NA> bob\n").is_ok());
    assert_refused(with("SPEAKER call 1 0 5 <NA> <NA> ann\n"), "second: the recording \"call\"");
}

#[test]
fn a_region_may_name_the_audio_file() {
    let folder = Folder::new();
    let turns = read_rttm(&[folder.write("a", "SPEAKER call.1 1 0 10 <NA> <NA> ann\n")]).unwrap();
    for uem in ["call.1 1 0 8\n", "call.1.wav 1 0 8\n"] {
        let regions = read_uem(&[folder.write("uem", uem)]).unwrap();
        let result = score(&turns, &turns, Some(&regions), &DiarizationOptions::default()).unwrap();
        assert_eq!(result.overall.scored, 8.0);
    }
}

#[test]
fn a_long_list_of_paths_keeps_its_order() {
    let names: Vec<String> = (0..200_000).map(|number| format!("{number}.rttm")).collect();
    let folder = Folder::new();
    let list = folder.write("list", names.join("\n"));
    let paths = Job::new(4).run(|| read_path_list(&list)).unwrap();
    assert!(paths.into_iter().eq(names.iter().map(PathBuf::from)));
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
        read_features(path, None, &[], &options, &mut Vec::new()).map(drop),
        read_edges(
            &TableSource::Path(path.into()),
            &Clustering::new("truth", &[0]),
            &options,
            &mut Vec::new(),
        )
        .map(drop),
        read_rttm(&paths).map(drop),
        read_uem(&paths).map(drop),
        read_path_list(path).map(drop),
    ];
    for result in results {
        let error = assert_refused(result, "cannot open");
        assert_eq!((error.kind(), error.path()), (ErrorKind::NotFound, Some(path)));
    }
}
