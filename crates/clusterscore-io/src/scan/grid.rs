//! The usual chunk of a table, which has no quotes, comments or gaps, and so can be read a column at a time.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::base::options::Delimiter;

/// Where the fields of some whole lines start.
pub struct Grid {
    /// Each field's start, and then the end of the data.
    starts: Vec<u32>,
    columns: usize,
}

impl Grid {
    /// `None` unless each line of `data`, which ends with a line feed, is `columns` plain fields.
    /// `fields` is an estimate of their total, for sizing.
    pub fn find(data: &[u8], delimiter: Delimiter, columns: usize, fields: usize) -> Option<Self> {
        if delimiter == Delimiter::Space {
            return None;
        }
        let mut starts = Vec::with_capacity(fields + 64);
        starts.push(0);
        let lines =
            dispatch!(Level::new(), simd => find_starts(simd, data, delimiter.bytes()[0], &mut starts))?;
        // A line of a table that starts blank may be an empty row.
        let is_row = |line: &[u32]| {
            let first = data[line[0] as usize];
            (data[line[columns] as usize - 1] == b'\n') & (first > b' ') & (line[1] > line[0] + 1)
        };
        let is_regular = starts.len() == lines * columns + 1
            && (columns == 1 || starts.windows(columns + 1).step_by(columns).all(is_row));
        is_regular.then_some(Self { starts, columns })
    }

    pub fn rows(&self) -> usize {
        self.starts.len() / self.columns - usize::from(self.columns == 1)
    }

    /// The start and the end of each field of a column.
    #[inline(always)]
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = (usize, usize)> {
        let fields = self.starts[column..].windows(2).step_by(self.columns);
        fields.map(|ends| (ends[0] as usize, ends[1] as usize - 1))
    }
}

/// Returns the number of lines, or `None` at a quote or a comment mark.
#[inline(always)]
fn find_starts<S: Simd>(simd: S, data: &[u8], delimiter: u8, starts: &mut Vec<u32>) -> Option<usize> {
    let (blocks, rest) = data.as_chunks::<64>();
    let mut lines = 0;
    let mut last = [b'x'; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let block = u8x64::from_slice(simd, block);
        if (block.simd_eq(b'"') | block.simd_eq(b'#')).any_true() {
            return None;
        }
        let line_ends = block.simd_eq(b'\n').to_bitmask();
        let mut bits = line_ends | block.simd_eq(delimiter).to_bitmask();
        let filled = starts.len() + bits.count_ones() as usize;
        let base = 64 * index as u32 + 1;
        lines += line_ends.count_ones() as usize;
        // Write 12 starts at a time and cut off the surplus: that is cheaper than a mispredicted branch.
        while starts.len() < filled {
            starts.extend_from_slice(&std::array::from_fn::<u32, 12, _>(
                #[inline(always)]
                |_| {
                    let start = base + bits.trailing_zeros();
                    bits &= bits.wrapping_sub(1);
                    start
                },
            ));
        }
        starts.truncate(filled);
    }
    Some(lines)
}
