//! Small copies of the images that item ids name.

use std::path::{self, Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use clusterscore::analysis::{Faults, Part};
use clusterscore::building::parallel;
use clusterscore::building::words::{counted, listed, printable, quoted};
use clusterscore::{Note, Result};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::document::{FaultWords, Gallery, GalleryRow, Thumbnail, shortened};
use crate::error::ReportError;

/// For each run and each kind of fault.
const MOST_GALLERIES: usize = 10;
/// The longer side of a thumbnail, in pixels.
const SIDE: u32 = 112;
const JPEG_QUALITY: u8 = 80;
/// A small file can claim to be a huge image, so those that decode to this much are skipped.
const TOO_MANY_BYTES: u64 = 1 << 29;

/// The file that `id` names. Ids come from a data file, so one that points outside `folder` is not followed.
fn path_within(folder: &Path, id: &str) -> Option<PathBuf> {
    if Path::new(id).components().any(|part| part == Component::ParentDir) {
        return None;
    }
    let root = path::absolute(folder).ok()?;
    let path = root.join(id);
    // An id that is an absolute path may spell the folder with its links resolved.
    let is_inside = path.starts_with(&root) || path.starts_with(folder.canonicalize().ok()?);
    if is_inside && path.is_file() { Some(path) } else { None }
}

/// A small, upright JPEG of the image at `path`, or `None` if it cannot be read.
fn small_jpeg(path: &Path) -> Option<Vec<u8>> {
    let reader = ImageReader::open(path).ok()?.with_guessed_format().ok()?;
    let mut decoder = reader.into_decoder().ok()?;
    if decoder.total_bytes() >= TOO_MANY_BYTES {
        return None;
    }
    let orientation = decoder.orientation().ok()?;
    let mut small = DynamicImage::from_decoder(decoder).ok()?.thumbnail(SIDE, SIDE);
    small.apply_orientation(orientation);
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&small.to_rgb8()).ok()?;
    Some(jpeg)
}

/// Makes galleries from a folder of images, and remembers which ids had none.
pub struct ImageFolder<'a> {
    folder: &'a Path,
    found_any: bool,
    unreadable: Vec<String>,
}

impl<'a> ImageFolder<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, found_any: false, unreadable: Vec::new() }
    }

    fn thumbnails(&mut self, part: &Part) -> Vec<Thumbnail> {
        let ids: Vec<String> = part.examples.iter().map(ToString::to_string).collect();
        let jpegs = parallel::map(&ids, |id| small_jpeg(&path_within(self.folder, id)?));
        let mut thumbnails = Vec::new();
        for (id, jpeg) in ids.into_iter().zip(jpegs) {
            match jpeg {
                Some(jpeg) => thumbnails.push(Thumbnail { id, jpeg_base64: BASE64.encode(jpeg) }),
                None => self.unreadable.push(id),
            }
        }
        self.found_any |= !thumbnails.is_empty();
        thumbnails
    }

    /// A gallery for each of the worst faults.
    pub fn galleries(&mut self, faults: &Faults) -> Vec<Gallery> {
        let words = FaultWords::of(faults.kind);
        let mut galleries = Vec::new();
        for fault in faults.worst.iter().take(MOST_GALLERIES) {
            let mut rows = Vec::new();
            for part in &fault.parts {
                let caption =
                    format!("{} {}: {}", words.part, shortened(&part.label, 30), counted(part.items, "item"));
                rows.push(GalleryRow { caption, thumbnails: self.thumbnails(part) });
            }
            let caption = format!("In {} {}", words.group, shortened(&fault.label, 60));
            galleries.push(Gallery { caption, rows });
        }
        galleries
    }

    /// A note on the ids that had no readable image. If none had one, it is the wrong folder, and an error.
    pub fn finish(self) -> Result<Option<Note>> {
        if self.unreadable.is_empty() {
            return Ok(None);
        }
        if !self.found_any {
            return Err(ReportError::NoImages { folder: self.folder.into(), ids: self.unreadable }.into());
        }
        Ok(Some(Note::Text(format!(
            "No readable image in {} for {}: {}.",
            printable(&self.folder.to_string_lossy()),
            counted(self.unreadable.len(), "item"),
            listed(self.unreadable.iter().map(quoted), 3)
        ))))
    }
}
