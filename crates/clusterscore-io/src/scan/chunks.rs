//! Reading text a few megabytes at a time, and parsing each round on all threads.

use std::io::{self, Read};

use clusterscore::building::words::grouped;
use clusterscore::building::{Origin, job, parallel};
use clusterscore::{Result, ensure, invalid};

use crate::base::error::unreadable;
use crate::base::source::{Source, Stream, peek};
use crate::table::rows::Batch;

const CHUNK: usize = 1 << 18;
/// The longest line or quoted value, in bytes.
const LONGEST_RECORD: usize = 16 << 20;

/// A text file, with its start in view.
pub struct TextFile {
    pub name: String,
    pub extension: String,
    /// Whole lines, unless the first is longer than the limit.
    pub bytes: Vec<u8>,
    /// The bytes on disk; 0 for a pipe.
    size: u64,
    compressed: bool,
    pub stream: Stream,
}

/// Turns the line ends of old Macs into line feeds.
struct LineFeeds(Stream);

impl Read for LineFeeds {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(out)?;
        out[..read].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        Ok(read)
    }
}

impl TextFile {
    pub fn read(source: Source) -> Result<Self> {
        let (name, extension, size) = (source.name.clone(), source.extension.clone(), source.size);
        let (compressed, mut stream, mut most) = (source.plain_path.is_none(), source.text(), 1 << 15);
        loop {
            let mut bytes;
            (bytes, stream) = peek(stream, most as u64).map_err(|error| unreadable(&name, error))?;
            ensure!(
                !bytes
                    .iter()
                    .take(4)
                    .chain(bytes.iter().take(1024).skip(bytes.len().min(1024) / 2))
                    .any(|&byte| byte == 0),
                "{name} is not text: it has zero bytes. Save it as UTF-8 text, `.npy` or Parquet."
            );
            let lines = memchr::memchr_iter(b'\n', &bytes).count();
            if lines == 0 && bytes.trim_ascii_end().contains(&b'\r') {
                stream = Box::new(LineFeeds(stream));
            } else if bytes.len() == most && lines < 24 && most < LONGEST_RECORD {
                most *= 8;
            } else {
                if bytes.len() < most {
                    bytes.push(b'\n');
                } else if let Some(last) = memchr::memrchr(b'\n', &bytes) {
                    bytes.truncate(last + 1);
                }
                return Ok(Self { name, extension, bytes, size, compressed, stream });
            }
        }
    }

    pub fn origin(&self) -> Origin {
        Origin::in_file(self.name.clone(), clusterscore::building::RowUnit::Line)
    }

    /// A guess at the number of lines.
    pub fn rows(&self) -> usize {
        let lines = memchr::memchr_iter(b'\n', &self.bytes).count();
        let size = match self.size {
            _ if self.bytes.len() < 1 << 14 => 0,
            0 => 1 << 26,
            size if self.compressed => size * 4,
            size => size,
        };
        lines.max((size as f64 / self.bytes.len() as f64 * lines as f64) as usize)
    }

    /// Starts reading after the first `skipped` bytes.
    pub fn into_chunks(mut self, skipped: usize) -> Result<ChunkReader> {
        io::copy(&mut self.stream.by_ref().take(skipped as u64), &mut io::sink())
            .map_err(|error| unreadable(&self.name, error))?;
        let lines = memchr::memchr_iter(b'\n', &self.bytes[..skipped]).count() as u64;
        Ok(ChunkReader { stream: self.stream, buffer: Vec::new(), filled: 0, ended: false, lines, rows: 0 })
    }
}

/// What a parser made of one chunk. Its lines and rows count from the chunk's start.
#[derive(Default)]
pub struct ParsedChunk {
    pub batch: Batch,
    /// How far the whole records reach.
    pub bytes: usize,
    pub lines: u64,
    pub rows: u64,
    /// Lines so far that started no row, and each (row, line) where that number grew.
    pub spare_lines: u64,
    pub jumps: Vec<(u64, u64)>,
    /// The line at which parsing stopped, and why.
    pub fault: Option<(u64, String)>,
}

impl ParsedChunk {
    #[inline(always)]
    pub fn add_row(&mut self, line: u64) {
        if line != self.rows + self.spare_lines {
            self.spare_lines = line - self.rows;
            self.jumps.push((self.rows, line));
        }
        self.rows += 1;
    }
}

pub struct ChunkReader {
    stream: Stream,
    buffer: Vec<u8>,
    filled: usize,
    ended: bool,
    lines: u64,
    rows: u64,
}

impl ChunkReader {
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        while self.filled < wanted && !self.ended {
            if self.buffer.len() == self.filled {
                self.buffer.resize((4 * self.filled).clamp(1 << 15, wanted), 0);
            }
            match self.stream.read(&mut self.buffer[self.filled..]) {
                Ok(0) => {
                    (self.buffer[self.filled], self.ended) = (b'\n', true);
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
    fn ready(&self) -> usize {
        let whole =
            &self.buffer[..memchr::memrchr(b'\n', &self.buffer[..self.filled]).map_or(0, |last| last + 1)];
        let last = whole.iter().rposition(|byte| !byte.is_ascii_whitespace() && *byte != END_OF_FILE_MARK);
        last.and_then(|last| Some(last + memchr::memchr(b'\n', &whole[last..])? + 1)).unwrap_or(0)
    }

    /// Parses the next round in chunks of whole lines, and records in `origin` which line each row is on.
    pub fn next(
        &mut self,
        origin: &mut Origin,
        parse: impl Fn(&[u8]) -> ParsedChunk + Sync,
    ) -> Result<Vec<Batch>> {
        let (mut wanted, mut chunk) = (4 * CHUNK * job::threads().min(16), CHUNK);
        let mut batches = Vec::new();
        while batches.is_empty() {
            self.fill(wanted).map_err(|error| unreadable(&origin.name, error))?;
            let (mut rest, mut chunks) = (&self.buffer[..self.ready()], Vec::new());
            if rest.is_empty() && self.ended {
                break;
            }
            while !rest.is_empty() {
                let end = rest
                    .get(chunk..)
                    .and_then(|tail| memchr::memchr(b'\n', tail))
                    .map_or(rest.len(), |at| chunk + at + 1);
                chunks.extend(rest.split_off(..end));
            }
            let place = |lines: u64| format!("{}, line {}", origin.name, lines + 1);
            let (name, mut consumed) = (place(self.lines), 0);
            for (data, parsed) in chunks.iter().zip(parallel::map(&chunks, |data| parse(data))) {
                if let Some((line, cause)) = parsed.fault {
                    return Err(invalid!("{}, line {}: {cause}", origin.name, self.lines + line + 1));
                }
                for (row, line) in [(0, 0)].into_iter().chain(parsed.jumps) {
                    origin.renumber(self.rows + row, self.lines + line + 1);
                }
                (self.lines, self.rows, consumed) =
                    (self.lines + parsed.lines, self.rows + parsed.rows, consumed + parsed.bytes);
                batches.extend((parsed.rows > 0).then_some(parsed.batch));
                // The cut fell inside a quoted value, so the later chunks were misread.
                if parsed.bytes < data.len() {
                    break;
                }
            }
            if consumed == 0 {
                ensure!(
                    !self.ended || chunks.len() > 1,
                    "{name}: a quote is opened and never closed. Close it, or write it as \"\" inside quotes."
                );
                ensure!(
                    chunk <= LONGEST_RECORD,
                    "{name}: a line, a quoted value or a run of blank lines is longer than {} bytes, which is the limit. \
                     Check the file's format and its quotes.",
                    grouped(LONGEST_RECORD)
                );
                (chunk, wanted) = (chunk * 2, wanted.max(chunk * 2));
            }
            self.buffer.copy_within(consumed..self.filled, 0);
            self.filled -= consumed;
        }
        Ok(batches)
    }
}

/// Ctrl-Z, which some Windows tools append.
const END_OF_FILE_MARK: u8 = 0x1a;
