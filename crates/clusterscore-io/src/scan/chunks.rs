//! Reading text a few megabytes at a time, and parsing it in chunks of whole lines on all threads.

use std::io::{self, Read};

use clusterscore::building::{Origin, job, parallel};
use clusterscore::{Error, Result};

use crate::base::error::unreadable;
use crate::base::source::Stream;
use crate::scan::error::TextError;
use crate::scan::file::{LONGEST_RECORD, TextFile, count_lines};
use crate::table::rows::Batch;

const CHUNK_BYTES: usize = 1 << 18;
/// Ctrl-Z, which some Windows tools append.
const END_OF_FILE_MARK: u8 = 0x1a;

/// What a parser made of one chunk. Its lines and rows count from 0 at the chunk's start.
#[derive(Default)]
pub struct ParsedChunk<B = Batch> {
    pub batch: B,
    /// How far the whole records reach.
    pub bytes: usize,
    pub lines: u64,
    pub rows: u64,
    /// The lines so far that started no row, such as comments.
    pub skipped_lines: u64,
    pub jumps: Vec<Jump>,
    pub fault: Option<Fault>,
}

/// A row that is not on the line after the row before it.
pub struct Jump {
    row: u64,
    line: u64,
}

/// Where parsing stopped, and why.
pub struct Fault {
    pub line: u64,
    pub error: Error,
}

impl<B> ParsedChunk<B> {
    #[inline(always)]
    pub fn add_row(&mut self, line: u64) {
        if line != self.rows + self.skipped_lines {
            self.skipped_lines = line - self.rows;
            self.jumps.push(Jump { row: self.rows, line });
        }
        self.rows += 1;
    }

    /// The same chunk, refused at the line after those that it has counted.
    #[cold]
    pub fn failed(self, error: impl Into<Error>) -> Self {
        Self { fault: Some(Fault { line: self.lines, error: error.into() }), ..self }
    }
}

pub struct ChunkReader {
    stream: Stream,
    buffer: Vec<u8>,
    /// The bytes at the start of `buffer` that are read and not yet parsed.
    filled: usize,
    ended: bool,
    /// The lines and the rows before `buffer`.
    lines: u64,
    rows: u64,
}

/// Cuts whole lines into chunks of a little over `size` bytes.
fn cut(mut text: &[u8], size: usize) -> Vec<&[u8]> {
    let mut chunks = Vec::new();
    while !text.is_empty() {
        let line_end = text.get(size..).and_then(|tail| memchr::memchr(b'\n', tail));
        let (chunk, rest) = text.split_at(line_end.map_or(text.len(), |at| size + at + 1));
        chunks.push(chunk);
        text = rest;
    }
    chunks
}

/// Names a line that is counted from 0.
fn place(origin: &Origin, line: u64) -> String {
    format!("{}, line {}", origin.name, line + 1)
}

impl ChunkReader {
    /// Starts reading after the first `skipped` bytes of the file's head.
    pub fn new(mut file: TextFile, skipped: usize) -> Result<Self> {
        io::copy(&mut file.stream.by_ref().take(skipped as u64), &mut io::sink())
            .map_err(|error| unreadable(&file.name, error))?;
        let lines = count_lines(&file.head[..skipped]) as u64;
        Ok(Self { stream: file.stream, buffer: Vec::new(), filled: 0, ended: false, lines, rows: 0 })
    }

    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        while self.filled < wanted && !self.ended {
            if self.buffer.len() == self.filled {
                self.buffer.resize((4 * self.filled).clamp(1 << 15, wanted), 0);
            }
            match self.stream.read(&mut self.buffer[self.filled..]) {
                Ok(0) => {
                    // The last line may lack an end.
                    self.buffer[self.filled] = b'\n';
                    self.ended = true;
                    self.filled += 1;
                }
                Ok(read) => self.filled += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// The end of the last whole line that is not blank. Blank lines count only once something follows them.
    fn ready(&self) -> Option<usize> {
        let last_line_end = memchr::memrchr(b'\n', &self.buffer[..self.filled])?;
        let lines = &self.buffer[..=last_line_end];
        let last_visible =
            lines.iter().rposition(|&byte| !byte.is_ascii_whitespace() && byte != END_OF_FILE_MARK)?;
        Some(last_visible + memchr::memchr(b'\n', &lines[last_visible..])? + 1)
    }

    /// Parses the next round, and records in `origin` which line each row is on. There are no batches at the end.
    pub fn next<B: Send>(
        &mut self,
        origin: &mut Origin,
        parse: impl Fn(&[u8]) -> ParsedChunk<B> + Sync,
    ) -> Result<Vec<B>> {
        let mut chunk_bytes = CHUNK_BYTES;
        let mut round_bytes = 4 * CHUNK_BYTES * job::threads().min(16);
        let mut batches = Vec::new();
        while batches.is_empty() {
            self.fill(round_bytes).map_err(|error| unreadable(&origin.name, error))?;
            let chunks = cut(&self.buffer[..self.ready().unwrap_or(0)], chunk_bytes);
            if chunks.is_empty() && self.ended {
                break;
            }
            let mut consumed = 0;
            for (data, parsed) in chunks.iter().zip(parallel::map(&chunks, |data| parse(data))) {
                if let Some(fault) = parsed.fault {
                    return Err(fault.error.at(place(origin, self.lines + fault.line)));
                }
                origin.renumber(self.rows, self.lines + 1);
                for jump in parsed.jumps {
                    origin.renumber(self.rows + jump.row, self.lines + jump.line + 1);
                }
                self.lines += parsed.lines;
                self.rows += parsed.rows;
                consumed += parsed.bytes;
                if parsed.rows > 0 {
                    batches.push(parsed.batch);
                }
                // The cut fell inside a quoted value, so the later chunks were misread.
                if parsed.bytes < data.len() {
                    break;
                }
            }
            // Not even one record fitted, so try again with larger chunks.
            if consumed == 0 {
                let refuse = |cause: TextError| Err(Error::from(cause).at(place(origin, self.lines)));
                if self.ended && chunks.len() <= 1 {
                    return refuse(TextError::UnclosedQuote);
                }
                if chunk_bytes > LONGEST_RECORD {
                    return refuse(TextError::RecordTooLong { limit: LONGEST_RECORD });
                }
                chunk_bytes *= 2;
                round_bytes = round_bytes.max(chunk_bytes);
            }
            self.buffer.copy_within(consumed..self.filled, 0);
            self.filled -= consumed;
        }
        Ok(batches)
    }
}
