//! Labels in text and JSON.

use std::io::Write;

use clusterscore::wording::{LibraryWording, Remedy, Setting};
use clusterscore::{ErrorKind, Job, Side};
use clusterscore_io::{Header, ReadOptions, read_clusterings};

use crate::support::{Folder, assert_refused, evaluate, rows};

#[test]
fn lists_in_any_layout() {
    let texts = [
        "3\n3\n7",
        "3\r\n3\r\n7\r\n",
        "3\r3\r7\r",
        "\u{feff}3\n3\n7\n\n \n",
        "# run\nlabel\n 3 \n3.0\n7e+00\n",
        "[3, 3.0, 7]",
        r#"{"y_pred": [3, 3, 7]}"#,
        "{\"label\": 3}\n\n{\"label\": 3}\n{\"label\": 7}",
    ];
    for text in texts {
        assert_eq!(rows("labels", text).unwrap(), "3 3 7", "{text:?}");
    }
}

#[test]
fn tables_in_any_layout() {
    let texts = [
        "id,label\na,1\nb,1\nc,2\n",
        "label;id\n1;a\n1;b\n2;c\n",
        "a\t1\nb\t1\nc\t2\n",
        "a  1\nb  1\nc  2\n",
        "The first run\n\n,id,label\n0,a,1\n,,\n1,\"b\",1\n2,c,2\n",
        r#"{"a": 1, "b": 1, "c": 2}"#,
        r#"{"1": ["a", "b"], "2": ["c"]}"#,
        r#"[{"id": "a", "label": 1}, {"label": 1, "id": "b"}, {"id": "c", "label": 2}]"#,
    ];
    for text in texts {
        assert_eq!(rows("table", text).unwrap(), "a=1 b=1 c=2", "{text:?}");
    }
    assert_eq!(rows("lists", r#"[["a", "b"], ["c"]]"#).unwrap(), "a=0 b=0 c=1");
}

#[test]
fn tables_as_other_programs_write_them() {
    let texts = [
        ("CAMI", "@Version:0.9\n@@SEQUENCEID\tBINID\t_LENGTH\na\t1\t90\nb\t1\t80\nc\t2\t70\n"),
        ("R", "\"x\"\n\"a\" 1\n\"b\" 1\n\"c\" 2\n"),
        ("comments that fit", "####\n## first\na 1\nb 1\n####\n## second\nc 2\n"),
        ("pasted spaces", "id\u{a0},label\na\u{a0},1\n\u{200b}b,1\u{a0}\nc,2\n"),
        ("Excel's hint", "sep=|\na|1\nb|1\nc|2\n"),
    ];
    for (case, text) in texts {
        assert_eq!(rows("table", text).unwrap(), "a=1 b=1 c=2", "{case}");
    }
}

#[test]
fn words_have_comments_among_them_only_below_a_first_comment() {
    assert_eq!(rows("a", "# part 1\nann\n# part 2\nbob\n").unwrap(), "ann bob");
    assert_eq!(rows("a", "ann\n#\nbob\n").unwrap(), "ann # bob");
}

#[test]
fn a_no_break_space_is_a_space() {
    assert_eq!(rows("a", "label\nFirm\u{a0}0\n\"Firm 0\u{a0}\"\nFirm 0\n").unwrap(), "Firm 0 Firm 0 Firm 0");
}

#[test]
fn quotes_are_doubled_or_follow_a_backslash() {
    let examples = [
        (r#""say \"hi\", Al""#, r#"say "hi", Al"#),
        (r#""disk 12\"""#, r#"disk 12""#),
        (r#""C:\""#, r"C:\"),
        (r#""a\""b""#, r#"a\"b"#),
        (r#""'@ann""#, "@ann"),
        (r#""'ann""#, "'ann"),
        ("'@ann", "'@ann"),
    ];
    for (field, value) in examples {
        let text = format!("id,label\n{field},1\n\"z\",1\n");
        assert_eq!(rows("a.csv", text).unwrap(), format!("{value}=1 z=1"));
    }
}

#[test]
fn stray_lines_are_refused() {
    assert_refused(rows("a", "id\tnote\tlabel\na\t\"Al\t1\nb\tx\t1\nc\t12\"\t2\n"), "line 2: a quote here");
    assert_eq!(rows("a", "id,note,label\na,\"x,\ny,z\",1\nb,x,1\n").unwrap(), "a=1 b=1");
    assert_refused(
        rows("a", "id,label\na,1\n\u{feff}id,label\nb,1\n"),
        "line 3: this line repeats the header",
    );
    let long = format!("label\n{}label\n2\n", "1\n".repeat(200_000));
    assert_refused(rows("a", long), "line 200002: this line repeats the header");
    assert_refused(rows("a", "sep=^\nid^label\na^1\n"), "says that \"^\" parts the fields");
}

#[test]
fn a_zero_above_labels_that_count_from_one_needs_a_choice() {
    let folder = Folder::new();
    let truth = folder.write("truth.csv", "0\n1\n1\n2\n");
    let preds = [folder.write("pred.csv", "0\n0\n1\n1\n")];
    let error =
        assert_refused(evaluate(&truth, &preds, &ReadOptions::default()), "pandas writes that header");
    assert_eq!(error.advice()[0].remedies(), [Setting::Header.to("yes"), Setting::Header.to("no")]);
    for (header, items) in [(Header::Yes, 3), (Header::No, 4)] {
        let options = ReadOptions { header, ..ReadOptions::default() };
        assert_eq!(evaluate(&truth, &preds, &options).unwrap().items, items);
    }
}

#[test]
fn encodings_and_compression() {
    let text = "é\n张\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    let gzip = gzip.finish().unwrap();
    assert_refused(rows("cut", &gzip[..gzip.len() - 6]), "truncated");
    for content in [utf16, gzip, zstd::encode_all(text.as_bytes(), 1).unwrap()] {
        assert_eq!(rows("labels", content).unwrap(), "é 张");
    }
}

#[test]
fn broken_files_name_their_place_and_remedy() {
    let examples: [(&str, &str, &[Remedy]); 10] = [
        ("", "is empty", &[]),
        ("\0\0\0\0", "not text", &[]),
        ("id,label\n0,1\n1\n2,1\n", "line 3: ragged row", &[Setting::Delimiter.to("none")]),
        ("id,label\n0,1\n1,1\n2,\"1\n", "line 4: a quote is opened", &[]),
        (
            "Ann Lee\nBob Ray\nCy Fox\n",
            "one label or",
            &[Setting::Delimiter.to("none"), Setting::Delimiter.to("space")],
        ),
        (
            "a,b,c\n1,1,1\n",
            r#""a", "b", "c""#,
            &[Setting::PredColumn.into(), Setting::IdColumn.into(), Setting::PredIdColumn.into()],
        ),
        ("[1, 2, ", "not valid JSON", &[]),
        ("[1, [2]]", "entry 2: labels not one-dimensional", &[]),
        ("[[0], [1, 1]]", "entry 2: the item \"1\" is listed twice", &[]),
        ("{\"label\": 1}\n{\"label\": 1}\n{\"label\"\n", "line 3: this is not a JSON object", &[]),
    ];
    for (text, phrase, remedies) in examples {
        let error = assert_refused(rows("file", text), phrase);
        assert_eq!(error.kind(), ErrorKind::Invalid);
        let found: Vec<Remedy> =
            error.advice().iter().flat_map(|advice| advice.remedies().to_vec()).collect();
        assert_eq!(found, remedies, "{error}");
    }
}

#[test]
fn a_csv_that_starts_with_zero_may_have_a_header() {
    let mut inputs = Vec::new();
    read_clusterings(
        &Folder::new().write("a.csv", "0\n1\n"),
        Side::Pred,
        &ReadOptions::default(),
        &mut inputs,
    )
    .unwrap();
    assert!(inputs[0].worded(&LibraryWording).contains("`header = yes`"));
}

#[test]
fn files_are_joined_by_id_unless_told_not_to() {
    let folder = Folder::new();
    let truth = folder.write("truth.csv", "id,label\na,1\nb,1\nc,2\nd,2\n");
    let preds = [folder.write("pred.csv", "id,label\nc,5\na,6\nd,5\nb,6\n")];
    assert_eq!(evaluate(&truth, &preds, &ReadOptions::default()).unwrap().scores["pairwise_f"], 1.0);
    let by_position = ReadOptions { by_position: true, ..ReadOptions::default() };
    assert_eq!(evaluate(&truth, &preds, &by_position).unwrap().scores["pairwise_f"], 0.0);
}

#[test]
fn a_row_stands_for_its_count() {
    let table = Folder::new();
    let options = ReadOptions { count_column: Some("n".into()), ..ReadOptions::default() };
    assert_eq!(
        evaluate(&table.write("a.csv", "truth,pred,n\n1,1,5\n2,1,7\n"), &[], &options).unwrap().items,
        12
    );
}

#[test]
fn long_files_stay_in_step_across_chunks() {
    const ROWS: u64 = 150_000;
    let folder = Folder::new();
    let truth: String = (0..ROWS).map(|row| format!("{}\n", row % 7)).collect();
    // The same partition in longer records, so that the files' chunks end on different rows and inside quotes.
    let pred: String = (0..ROWS).map(|row| format!("\"the class\nnumber {}\",same\n", row % 7)).collect();
    let preds = [folder.write("pred.csv", format!("label,note\n{pred}"))];
    let options = ReadOptions { by_position: true, ..ReadOptions::default() };
    for threads in [1, 3] {
        let run =
            Job::new(threads).run(|| evaluate(&folder.write("truth", &truth), &preds, &options)).unwrap();
        assert_eq!((run.items, run.pred_clusters, run.scores["pairwise_f"]), (ROWS, 7, 1.0));
    }
    // The last record comes after the header and two lines for each other row.
    let error =
        assert_refused(evaluate(&folder.write("short", &truth[2..]), &preds, &options), "line 300000 ");
    assert_eq!(error.kind(), ErrorKind::LengthMismatch);
}
