//! Where results go, and what is never overwritten.

use std::{fs, io};

use clusterscore::ErrorKind;

use crate::support::{Folder, assert_has};

#[test]
fn the_extension_chooses_the_format_unless_a_flag_does() {
    let folder = Folder::new();
    for (name, flags, start) in [
        ("out.json", "", "{"),
        ("out.CSV", "", "name,"),
        ("out.md", "", "| Run |"),
        ("out.tex", "", "\\begin"),
        ("out.htm", "", "<!doctype"),
        ("out.log", "", "Read "),
        ("out.json", "-f csv", "name,"),
    ] {
        assert_eq!(folder.run(&format!("eval truth.txt merged.txt -o {name} {flags}")).stdout, "");
        assert!(folder.read(name).starts_with(start), "{name} {flags}");
    }
}

#[test]
fn a_failure_keeps_the_old_file_and_leaves_no_draft() {
    let folder = Folder::new();
    folder.write("out.txt", "precious");
    folder.assert_refused("eval truth.txt absent.txt -o out.txt", "absent.txt");
    assert_eq!(folder.read("out.txt"), "precious");
    assert_eq!(folder.file_count(), 4);
}

#[test]
fn inputs_and_other_outputs_are_never_overwritten() {
    let folder = Folder::new();
    for flags in ["-o ./merged.txt", "--per-item truth.txt", "-o same.csv --per-item same.csv"] {
        folder.assert_refused(&format!("explain truth.txt merged.txt {flags}"), "would be overwritten");
    }
    assert_eq!(folder.read("merged.txt"), "7\n7\n7\n8\n");
    assert_eq!(folder.file_count(), 3);
}

#[test]
fn a_bad_output_is_refused_before_any_input_is_read() {
    let folder = Folder::new();
    fs::create_dir(folder.path("results")).unwrap();
    folder.assert_refused("eval truth.txt absent.txt -o results", "it is a folder");
    folder.assert_refused("eval truth.txt absent.txt -o nowhere/out.txt", "cannot write nowhere/out.txt");
}

#[test]
fn saving_into_a_missing_folder_is_not_found() {
    let folder = Folder::new();
    let path = folder.path("nowhere/page.html");
    let error = clusterscore_cli::save(&path, b"page").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    assert_eq!(error.path(), Some(path.as_path()));

    clusterscore_cli::save(&folder.path("page.html"), b"page").unwrap();
    assert_eq!(folder.read("page.html"), "page");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    folder.write("out.csv", "old");
    fs::set_permissions(folder.path("out.csv"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("out.csv", folder.path("link.csv")).unwrap();
    folder.run("eval truth.txt merged.txt -o link.csv");
    assert_has(&folder.read("out.csv"), "merged.txt,4,");
    assert!(folder.path("link.csv").is_symlink());
    assert_eq!(fs::metadata(folder.path("out.csv")).unwrap().permissions().mode() & 0o777, 0o640);

    symlink("truth.txt", folder.path("alias.txt")).unwrap();
    folder.assert_refused("eval truth.txt merged.txt -o alias.txt", "would be overwritten");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let folder = Folder::new();
    let output = folder.command("explain truth.txt merged.txt").stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(0));
    assert_eq!(output.stderr, b"");
}
