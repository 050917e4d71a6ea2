//! Opening a path: decompression, and telling formats apart by their first bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use clusterscore::building::words::printable;
use clusterscore::{Error, Result, invalid};

/// Bytes that are read ahead to recognise a format.
const HEAD: u64 = 1 << 10;

pub type Stream = Box<dyn Read + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Npy,
    Npz,
    Parquet,
}

/// An open, decompressed input.
pub struct Source {
    pub name: String,
    pub format: Format,
    /// In lower case, and without that of any compression.
    pub extension: String,
    /// The file or folder, if it holds the bytes just as they are read.
    pub plain_path: Option<PathBuf>,
    /// The bytes on disk; 0 for a pipe.
    pub size: u64,
    pub stream: Stream,
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { printable(&path.to_string_lossy()) }
}

pub fn unreadable(name: &str, error: impl std::fmt::Display) -> Error {
    let cause = printable(&error.to_string());
    invalid!("{name} cannot be read: {cause}. It may be truncated or damaged; write or copy it again.")
}

pub fn pickled(name: &str) -> Error {
    invalid!(
        "{name} holds pickled Python objects, which are never loaded because they can run code. If you trust it, load \
         it in Python and pass it to `clusterscore.evaluate`, or save it with `numpy.save(path, numpy.array(list(values)))`."
    )
}

/// The first `most` bytes, and a stream that still starts with them.
pub fn peek(mut stream: Stream, most: u64) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::with_capacity(most as usize);
    stream.by_ref().take(most).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

impl Source {
    /// Opens a file, a folder of Parquet parts, or `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let mut source = Self::open_raw(path)?;
        if source.format == Format::Parquet {
            return Ok(source);
        }
        let name = source.name.clone();
        let broken = |error| unreadable(&name, error);
        let (mut head, mut stream) = peek(source.stream, HEAD).map_err(broken)?;
        if let [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] = head[..] {
            stream = match head[0] {
                0x1f => Box::new(flate2::read::MultiGzDecoder::new(stream)),
                _ => Box::new(zstd::Decoder::new(stream).map_err(broken)?),
            };
            (head, stream) = peek(stream, HEAD).map_err(broken)?;
            source.plain_path = None;
        }
        let unsupported =
            |what: &str, remedy: &str| Err(invalid!("{name} is {what}, which cannot be read. {remedy}"));
        source.format = match &head[..] {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Format::Npy,
            [b'P', b'A', b'R', b'1', 0x15 | 0, ..] => Format::Parquet,
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Format::Npz,
            [0x80, 2..=5, ..] => return Err(pickled(&name)),
            _ if matches!(source.extension.as_str(), "pkl" | "pickle") => return Err(pickled(&name)),
            [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] | [0xfd, b'7', b'z', ..] => {
                return unsupported("bzip2 or xz", "Use gzip or zstd.");
            }
            [0x89, b'H', b'D', b'F', ..] => return unsupported("HDF5", "Save the array with `numpy.save`."),
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => {
                return unsupported("Arrow IPC (Feather)", "Save it as Parquet.");
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => return unsupported("a spreadsheet", "Save it as CSV."),
            _ if source.extension == "parquet" && source.size > 0 => Format::Parquet,
            _ if source.extension == "npy" => Format::Npy,
            _ => Format::Text,
        };
        Ok(Self { stream, ..source })
    }

    /// Opens a path without looking at its bytes.
    pub fn open_raw(path: &Path) -> Result<Self> {
        let name = name_of(path);
        let lower = name.to_lowercase();
        let bare =
            [".gz", ".zst", ".zstd"].iter().find_map(|ending| lower.strip_suffix(ending)).unwrap_or(&lower);
        let extension = Path::new(bare).extension().unwrap_or_default().to_string_lossy().into_owned();
        let mut source = Self {
            name,
            format: Format::Text,
            extension,
            plain_path: None,
            size: 0,
            stream: Box::new(io::stdin()),
        };
        if path.is_dir() {
            (source.format, source.plain_path) = (Format::Parquet, Some(path.into()));
        } else if path != Path::new("-") {
            let file = File::open(path)
                .map_err(|error| invalid!("cannot open {}: {error}. Check the path.", source.name))?;
            if let Some(metadata) = file.metadata().ok().filter(std::fs::Metadata::is_file) {
                (source.size, source.plain_path) = (metadata.len(), Some(path.into()));
            }
            source.stream = Box::new(file);
        }
        Ok(source)
    }

    /// The stream as UTF-8. Bytes that are not valid pass through, so two of them never become one.
    pub fn text(self) -> Stream {
        Box::new(
            encoding_rs_io::DecodeReaderBytesBuilder::new()
                .utf8_passthru(true)
                .strip_bom(true)
                .build(self.stream),
        )
    }

    /// A path for formats that need to seek, with the temporary copy that a pipe or an archive needs.
    pub fn seekable(mut self) -> Result<(PathBuf, Option<tempfile::TempPath>)> {
        if let Some(path) = self.plain_path {
            return Ok((path, None));
        }
        let mut copy = tempfile::NamedTempFile::new()
            .map_err(|error| invalid!("cannot make a temporary file: {error}."))?;
        io::copy(&mut self.stream, &mut copy).map_err(|error| unreadable(&self.name, error))?;
        Ok((copy.path().into(), Some(copy.into_temp_path())))
    }
}
