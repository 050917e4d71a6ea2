//! Writing millions of rows quickly.

use std::io::{self, Write};

use clusterscore::building::parallel;

/// The rows held in memory at once.
const ROWS_PER_BATCH: usize = 1 << 16;
/// The rows that a thread formats at a time.
const ROWS_PER_TASK: usize = 1 << 11;

/// Writes `rows` rows in order. `push_row` appends the text of one, and is called on all threads.
pub fn write_in_parallel(
    rows: usize,
    out: &mut dyn Write,
    push_row: impl Fn(usize, &mut Vec<u8>) + Sync,
) -> io::Result<()> {
    for batch in parallel::pieces(0..rows, ROWS_PER_BATCH) {
        let texts = parallel::map(parallel::pieces(batch, ROWS_PER_TASK), |task| {
            let mut text = Vec::new();
            for row in task {
                push_row(row, &mut text);
            }
            text
        });
        for text in &texts {
            out.write_all(text)?;
        }
    }
    Ok(())
}
