//! Labels in NumPy files.

use crate::support::{assert_refused, npy, npz, rows};

#[test]
fn arrays_of_any_type() {
    let examples = [
        (npy("|i1", "2,", &[3, 0xff]), "3 -1"),
        (npy(">u2", "2, 1", &[1, 0, 0, 2]), "256 2"),
        (npy("<f4", "1,", &2.5f32.to_le_bytes()), "2.5"),
        (npy("|S2", "2,", b"a\0bc"), "a bc"),
        (npy("<U1", "1,", &[0xe9, 0, 0, 0]), "é"),
        (npz(&[("label", npy("|u1", "2,", &[5, 5])), ("id", npy("|S1", "2,", b"ab"))]), "a=5 b=5"),
    ];
    for (content, expected) in examples {
        assert_eq!(rows("array", content).unwrap(), expected);
    }
}

#[test]
fn broken_arrays() {
    let examples = [
        (npy("|u1", "3,", &[1, 2]), "truncated"),
        (npy("|u1", "99999999999,", &[1]), "truncated"),
        (npy("|u1", "1,", &[1, 2]), "goes on after"),
        (npy("|O", "1,", &[]), "pickled"),
        (npy("|u1", "2, 2", &[0; 4]), "the shape is (2, 2)"),
        (npz(&[("id", npy("|S1", "2,", b"ab")), ("label", npy("|u1", "1,", &[5]))]), "lengths differ"),
    ];
    for (content, phrase) in examples {
        assert_refused(rows("array", content), phrase);
    }
}
