//! `diarization`, with dscore's flags.

use crate::support::{Folder, assert_close, assert_has};

/// The system misses the last two of ten seconds.
fn with_rttms() -> Folder {
    let folder = Folder::new();
    folder.write("ref.rttm", "SPEAKER call 1 0 10 <NA> <NA> ann <NA> <NA>\n");
    folder.write("sys.rttm", "SPEAKER call 1 0 8 <NA> <NA> s1 <NA> <NA>\n");
    folder
}

#[test]
fn options_change_what_is_scored() {
    let folder = with_rttms();
    folder.write("ref.list", "ref.rttm\n");
    folder.write("sys.list", "sys.rttm\n");
    folder.write("end.uem", "call 1 6 10\n");
    for (arguments, der) in [
        ("-r ref.rttm -s sys.rttm", 20.0),
        ("-R ref.list -S sys.list --ignore_overlaps --jer_min_ref_dur 1 --step 0.1", 20.0),
        ("-r ref.rttm -s sys.rttm -u end.uem", 50.0),
        // One of the eight seconds from 1 to 9 is missed.
        ("-r ref.rttm -s sys.rttm --collar 1", 12.5),
    ] {
        assert_close(&folder.json(&format!("diarization {arguments}"))["overall"]["der"], der);
    }
}

#[test]
fn table_formats_have_tabulates_names() {
    let folder = with_rttms();
    for (flags, part) in [
        ("", "-\ncall             20.00  20.00  "),
        ("--table_fmt plain", "NMI\ncall  "),
        ("--table_fmt tsv --n_digits 1", "\ncall\t20.0\t20.0\t"),
        ("--table_fmt pipe", "| call | 20.00 | 20.00 |"),
        ("--table_fmt latex_booktabs", "call & 20.00 & 20.00 &"),
        ("--table_fmt html", ">20.00</td>"),
    ] {
        assert_has(&folder.run(&format!("diarization -r ref.rttm -s sys.rttm {flags}")).stdout, part);
    }
}

#[test]
fn the_overall_row_is_the_last_line_even_with_notes() {
    let folder = with_rttms();
    folder.write("other.rttm", "SPEAKER other 1 0 10 <NA> <NA> bob <NA> <NA>\n");
    let printed = folder.run("diarization -r ref.rttm other.rttm -s sys.rttm --mapping");
    // Twelve of twenty seconds are missed.
    let last: Vec<&str> = printed.stdout.lines().last().unwrap().split_whitespace().take(4).collect();
    assert_eq!(last, ["***", "OVERALL", "***", "60.00"]);
    assert_has(&printed.stderr, "Note: 1 recording with no system output");
}
