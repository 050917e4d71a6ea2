//! Opening a path: decompression, and telling formats apart by their first bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use clusterscore::Result;
use clusterscore::building::words::printable;
use tempfile::{NamedTempFile, TempPath};

use crate::base::error::{SourceError, unreadable};
use crate::base::foreign::foreign_format;

/// Bytes that are read ahead to recognise a format.
const SIGNATURE_BYTES: u64 = 1 << 10;

const WORKBOOK_ENDINGS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

pub type Stream = Box<dyn Read + Send>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Npy,
    Npz,
    Parquet,
    Workbook,
}

/// An open, decompressed input.
pub struct Source {
    pub name: String,
    pub format: Format,
    /// In lower case: "csv" for `Labels.CSV.gz`.
    pub extension: String,
    /// The file or folder, if it holds the bytes just as they are read.
    pub plain_path: Option<PathBuf>,
    /// The sheet that a path such as `book.xlsx:Runs` names.
    pub sheet: Option<String>,
    /// The bytes on disk; 0 for a pipe.
    pub size: u64,
    pub stream: Stream,
}

/// A file that allows seeking.
pub struct Seekable {
    pub path: PathBuf,
    /// The copy of a pipe or of a compressed file. It is deleted when this is dropped.
    pub copy: Option<TempPath>,
}

/// What messages call a path.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { printable(&path.to_string_lossy()) }
}

/// The first `most` bytes, and a stream that still starts with them.
pub fn peek(mut stream: Stream, most: u64) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::with_capacity(most as usize);
    stream.by_ref().take(most).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

fn extension_of(name: &str) -> String {
    let name = name.to_lowercase();
    let uncompressed = [".gz", ".zst", ".zstd"].iter().find_map(|ending| name.strip_suffix(ending));
    let extension = Path::new(uncompressed.unwrap_or(&name)).extension();
    extension.unwrap_or_default().to_string_lossy().into_owned()
}

/// Splits `book.xlsx:Runs` into a workbook and its sheet. No sheet has a colon in its name.
fn split_sheet(path: &Path) -> (&Path, Option<&str>) {
    match path.to_str().and_then(|text| text.rsplit_once(':')) {
        Some((book, sheet)) if WORKBOOK_ENDINGS.contains(&extension_of(book).as_str()) && !path.exists() => {
            (Path::new(book), Some(sheet))
        }
        _ => (path, None),
    }
}

/// Whether a zip archive is a workbook, by the name of its first member.
fn is_office_zip(signature: &[u8]) -> bool {
    const NAME_OFFSET: usize = 30;
    let name = signature.get(NAME_OFFSET..).unwrap_or_default();
    let usual_names = ["[Content_Types].xml", "_rels/", "docProps/", "xl/", "mimetype"];
    usual_names.iter().any(|usual| name.starts_with(usual.as_bytes()))
}

fn zstd_decoder(stream: Stream) -> io::Result<Stream> {
    /// The window of `zstd --long=31`, which a decoder must be told to allow.
    const LARGEST_WINDOW_LOG: u32 = if usize::BITS == 64 { 31 } else { 30 };
    let mut decoder = zstd::Decoder::new(stream)?;
    decoder.window_log_max(LARGEST_WINDOW_LOG)?;
    Ok(Box::new(decoder))
}

impl Source {
    /// Opens a file, a folder of Parquet parts, or `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let mut source = Self::open_raw(path)?;
        if source.format == Format::Parquet {
            return Ok(source);
        }
        let signature = source.decompress().map_err(|error| unreadable(&source.name, error))?;
        source.format = source.format_of(&signature)?;
        Ok(source)
    }

    /// Opens a path without looking at its bytes.
    pub fn open_raw(path: &Path) -> Result<Self> {
        let name = name_of(path);
        let (path, sheet) = split_sheet(path);
        let mut source = Self {
            extension: extension_of(&name_of(path)),
            name,
            sheet: sheet.map(String::from),
            format: Format::Text,
            plain_path: None,
            size: 0,
            stream: Box::new(io::stdin()),
        };
        if path.is_dir() {
            source.format = Format::Parquet;
            source.plain_path = Some(path.into());
        } else if path != Path::new("-") {
            let file = File::open(path).map_err(|error| SourceError::CannotOpen {
                name: source.name.clone(),
                path: path.into(),
                error,
            })?;
            if let Ok(metadata) = file.metadata()
                && metadata.is_file()
            {
                source.size = metadata.len();
                source.plain_path = Some(path.into());
            }
            source.stream = Box::new(file);
        }
        Ok(source)
    }

    /// Puts a decoder on the stream if it is gzip or zstd. Returns the first bytes of the content.
    fn decompress(&mut self) -> io::Result<Vec<u8>> {
        let stream = std::mem::replace(&mut self.stream, Box::new(io::empty()));
        let (signature, stream) = peek(stream, SIGNATURE_BYTES)?;
        let decoder: Stream = match signature[..] {
            [0x1f, 0x8b, ..] => Box::new(flate2::read::MultiGzDecoder::new(stream)),
            // `pzstd` starts with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => zstd_decoder(stream)?,
            _ => {
                self.stream = stream;
                return Ok(signature);
            }
        };
        let (signature, stream) = peek(decoder, SIGNATURE_BYTES)?;
        self.stream = stream;
        self.plain_path = None;
        Ok(signature)
    }

    /// The first bytes decide. The extension is a fallback, so that a damaged file gets its own format's error.
    fn format_of(&self, signature: &[u8]) -> Result<Format, SourceError> {
        let name = || self.name.clone();
        if let Some(format) = foreign_format(signature, &self.extension) {
            return Err(SourceError::Unsupported { name: name(), format });
        }
        let is_named_workbook = WORKBOOK_ENDINGS.contains(&self.extension.as_str());
        match signature {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Ok(Format::Npy),
            [b'P', b'A', b'R', b'1', 0x15 | 0, ..] => Ok(Format::Parquet),
            [b'P', b'K', 3, 4, ..] if is_named_workbook || is_office_zip(signature) => Ok(Format::Workbook),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => Ok(Format::Workbook),
            [b'P', b'K', 3 | 5, 4 | 6, ..] => Ok(Format::Npz),
            [0x80, 2..=5, ..] => Err(SourceError::Pickled { name: name() }),
            _ if matches!(self.extension.as_str(), "pkl" | "pickle") => {
                Err(SourceError::Pickled { name: name() })
            }
            _ if self.extension == "parquet" && self.size > 0 => Ok(Format::Parquet),
            _ if self.extension == "npy" => Ok(Format::Npy),
            _ => Ok(Format::Text),
        }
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

    /// A path for formats that need to seek. A pipe or a compressed file is first copied to a temporary file.
    pub fn seekable(mut self) -> Result<Seekable> {
        if let Some(path) = self.plain_path {
            return Ok(Seekable { path, copy: None });
        }
        let mut copy = NamedTempFile::new().map_err(|error| SourceError::NoTemporaryFile { error })?;
        io::copy(&mut self.stream, &mut copy).map_err(|error| unreadable(&self.name, error))?;
        Ok(Seekable { path: copy.path().into(), copy: Some(copy.into_temp_path()) })
    }
}
