//! Compressed files, and formats that are not read.

use std::io::Write;

use crate::support::{assert_refused, rows};

#[test]
fn zstd_that_starts_with_a_skippable_frame() {
    let frame = zstd::encode_all(&b"1\n2\n"[..], 0).unwrap();
    let skippable = [0x184d_2a50, 4, frame.len() as u32].map(u32::to_le_bytes).concat();
    assert_eq!(rows("labels.zst", [skippable, frame].concat()).unwrap(), "1 2");
}

#[test]
fn zstd_with_a_long_window() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 0).unwrap();
    encoder.write_all(b"1\n2\n").unwrap();
    let mut frame = encoder.finish().unwrap();
    // The sixth byte holds the logarithm of the window, less 10, in its upper five bits.
    frame[5] = (31 - 10) << 3;
    assert_eq!(rows("labels.zst", frame).unwrap(), "1 2");
}

#[test]
fn foreign_formats_are_named() {
    let examples: [(&str, &[u8], &str); 7] = [
        ("x.h5", b"\x89HDF\r\n\x1a\n", "is HDF5"),
        ("x.h5ad", b"\x89HDF\r\n\x1a\n", "is AnnData"),
        ("x", b"MATLAB 5.0 MAT-file, Platform", "is a MATLAB file"),
        ("x.mat", b"MATLAB 7.3 MAT-file, Platform", "is a MATLAB file"),
        ("x.txt", b"% iris\n\n@RELATION iris\n@DATA\n1,2\n", "ARFF"),
        ("x.txt", b">Cluster 0\n0\t29aa, >a... *\n", "CD-HIT"),
        ("x.rds", b"X\n\0\0\0\x03", "R's own format"),
    ];
    for (name, content, phrase) in examples {
        assert_refused(rows(name, content), phrase);
    }
    assert_eq!(rows("x.mat", "MATLAB\nX\nMATLAB\n").unwrap(), "MATLAB X MATLAB");
}
