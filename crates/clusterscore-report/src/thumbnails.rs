//! Small copies of the images that item ids name.

use std::path::{Component, Path, PathBuf};

use base64::Engine;
use clusterscore::analysis::Faults;
use clusterscore::building::parallel;
use clusterscore::building::words::counted;

use crate::document::{Gallery, shortened};

const MOST_GALLERIES: usize = 10;
const SIDE: u32 = 112;

/// Ids come from a data file, so one that points outside the folder is not followed.
fn path_within(folder: &Path, id: &str) -> Option<PathBuf> {
    let stays = !Path::new(id).components().any(|part| part == Component::ParentDir);
    let inside = |root: &Path| Some(root.join(id)).filter(|path| stays && path.starts_with(root));
    inside(&std::path::absolute(folder).ok()?)
        .or_else(|| inside(&folder.canonicalize().ok()?))
        .filter(|path| path.is_file())
}

fn thumbnail(folder: &Path, id: &str) -> Option<String> {
    use image::ImageDecoder;
    let reader = image::ImageReader::open(path_within(folder, id)?).ok()?.with_guessed_format().ok()?;
    let mut decoder = reader.into_decoder().ok().filter(|decoder| decoder.total_bytes() < 1 << 29)?;
    let orientation = decoder.orientation().ok()?;
    let mut small = image::DynamicImage::from_decoder(decoder).ok()?.thumbnail(SIDE, SIDE);
    small.apply_orientation(orientation);
    let mut jpeg = Vec::new();
    image::codecs::jpeg::JpegEncoder::new_with_quality(&mut jpeg, 80).encode_image(&small.to_rgb8()).ok()?;
    Some(base64::engine::general_purpose::STANDARD.encode(jpeg))
}

/// A gallery for each of the worst faults. Ids with no readable image are added to `unreadable`.
pub fn galleries(
    faults: &Faults,
    folder: &Path,
    nouns: [&str; 2],
    unreadable: &mut Vec<String>,
) -> Vec<Gallery> {
    let mut galleries = Vec::new();
    for fault in faults.worst.iter().take(MOST_GALLERIES) {
        let mut parts = Vec::new();
        for part in &fault.parts {
            let (mut images, found) =
                (Vec::new(), parallel::map(&part.examples, |id| thumbnail(folder, &id.to_string())));
            for (id, jpeg) in part.examples.iter().zip(found) {
                match jpeg {
                    Some(jpeg) => images.push((id.to_string(), jpeg)),
                    None => unreadable.push(id.to_string()),
                }
            }
            parts.push((
                format!("{} {}: {}", nouns[1], shortened(&part.label, 30), counted(part.items, "item")),
                images,
            ));
        }
        galleries
            .push(Gallery { caption: format!("In {} {}", nouns[0], shortened(&fault.label, 60)), parts });
    }
    galleries
}
