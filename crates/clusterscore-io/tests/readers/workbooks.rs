//! Excel workbooks.

use crate::support::{assert_refused, rows, xlsx};

fn sheet(cells: &str) -> clusterscore::Result<String> {
    rows("book.xlsx", xlsx(&[("Sheet1", cells)]))
}

#[test]
fn sheets() {
    let examples = [
        ("a header", "id,label\n7,x\n8,y", "7=x 8=y"),
        ("no header", "a,1\nb,2", "a=1 b=2"),
        ("a list", "3\n3\n1.5", "3 3 1.5"),
        ("a title", "Results\n\nid,label\na,1\nb,2", "a=1 b=2"),
        ("a title to the left", "Results\n,id,label\n,a,1\n,b,2", "a=1 b=2"),
        ("a title in the second column", ",Results\nid,label\na,1\nb,2", "a=1 b=2"),
        ("pandas' index", ",cluster\n0,5\n1,6", "5 6"),
        ("a blank row in a table", "id,label\na,1\n\nb,2", "a=1 b=2"),
        ("a label merged downwards", "id,label\na,x\nb,^\nc,y", "a=x b=x c=y"),
    ];
    for (case, cells, expected) in examples {
        assert_eq!(sheet(cells).unwrap(), expected, "{case}");
    }
}

#[test]
fn errors_and_blanks_in_a_list_are_missing_labels() {
    let with_gap = rows("list.txt", "1\nNA\n2\n").unwrap();
    assert_eq!(sheet("1\n#DIV/0!\n2").unwrap(), with_gap);
    assert_eq!(sheet("1\n\n2").unwrap(), with_gap);
}

#[test]
fn only_one_sheet_may_be_a_table() {
    let table = "id,label\na,1\nb,2";
    let with_notes = xlsx(&[("Notes", "About\nThese were labelled in May"), ("Blank", ""), ("Data", table)]);
    assert_eq!(rows("no extension", with_notes).unwrap(), "a=1 b=2");
    let error = assert_refused(rows("book.xlsx", xlsx(&[("Old", "1\n2"), ("New", table)])), "several sheets");
    assert!(error.to_string().contains("Old") && error.to_string().contains("New"));
}

#[test]
fn workbooks_without_a_table() {
    assert_refused(sheet(""), "no visible sheet");
    assert_refused(sheet("id,label"), "is empty");
    assert_refused(rows("book.xlsx", &xlsx(&[("Sheet1", "1")])[..200]), "cannot be read as a workbook");
}
