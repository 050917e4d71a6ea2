//! A text file whose first lines are read ahead, so that its layout can be guessed.

use std::io::{self, Read};

use clusterscore::Result;
use clusterscore::building::{Origin, RowUnit};

use crate::base::error::unreadable;
use crate::base::source::{Source, Stream, peek};
use crate::scan::error::TextError;

/// The longest line or quoted value, in bytes.
pub const LONGEST_RECORD: usize = 16 << 20;
/// The bytes to read ahead, unless they hold fewer than `FEWEST_LINES`.
const HEAD_BYTES: usize = 1 << 15;
const FEWEST_LINES: usize = 24;

pub struct TextFile {
    pub name: String,
    pub extension: String,
    /// The start of the text. It is whole lines, unless the first is longer than the limit.
    pub head: Vec<u8>,
    /// All the text as UTF-8, `head` included.
    pub stream: Stream,
    /// The bytes on disk; 0 for a pipe.
    size: u64,
    compressed: bool,
}

/// Turns the carriage returns that end lines on old Macs into line feeds.
struct LineFeeds(Stream);

impl Read for LineFeeds {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let read = self.0.read(out)?;
        for byte in &mut out[..read] {
            if *byte == b'\r' {
                *byte = b'\n';
            }
        }
        Ok(read)
    }
}

/// Whether there are zero bytes at the very start, or in the second half of the first kilobyte.
fn is_binary(head: &[u8]) -> bool {
    let start = &head[..head.len().min(1024)];
    start[..start.len().min(4)].contains(&0) || start[start.len() / 2..].contains(&0)
}

pub fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

impl TextFile {
    pub fn read(source: Source) -> Result<Self> {
        let name = source.name.clone();
        let extension = source.extension.clone();
        let size = source.size;
        let compressed = source.plain_path.is_none();
        let mut stream = source.text();
        let mut wanted = HEAD_BYTES;
        let mut head;
        loop {
            (head, stream) = peek(stream, wanted as u64).map_err(|error| unreadable(&name, error))?;
            if is_binary(&head) {
                return Err(TextError::ZeroBytes { name }.into());
            }
            let lines = count_lines(&head);
            if lines == 0 && head.trim_ascii_end().contains(&b'\r') {
                stream = Box::new(LineFeeds(stream));
            } else if head.len() == wanted && lines < FEWEST_LINES && wanted < LONGEST_RECORD {
                wanted *= 8;
            } else {
                break;
            }
        }
        if head.len() < wanted {
            // This is the whole file, and its last line may lack an end.
            head.push(b'\n');
        } else if let Some(last) = memchr::memrchr(b'\n', &head) {
            head.truncate(last + 1);
        }
        Ok(Self { name, extension, head, stream, size, compressed })
    }

    pub fn origin(&self) -> Origin {
        Origin::in_file(self.name.clone(), RowUnit::Line)
    }

    /// An estimate of the number of lines, for sizing only.
    pub fn rows(&self) -> usize {
        const PIPE_BYTES: u64 = 1 << 26;
        const COMPRESSION_RATIO: u64 = 4;
        let lines = count_lines(&self.head);
        if self.head.len() < HEAD_BYTES / 2 {
            return lines;
        }
        let text_bytes = match self.size {
            0 => PIPE_BYTES,
            size if self.compressed => size * COMPRESSION_RATIO,
            size => size,
        };
        lines.max((text_bytes as f64 / self.head.len() as f64 * lines as f64) as usize)
    }
}
