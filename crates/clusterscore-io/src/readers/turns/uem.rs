//! UEM files of the regions to score.

use std::path::PathBuf;

use clusterscore::Result;
use clusterscore::building::spelling;
use clusterscore::diarization::Regions;

use crate::readers::turns::error::{TurnsError, UEM_FORM};
use crate::readers::turns::lines::{fields, read_lines, seconds};

struct Region {
    recording: String,
    onset: f64,
    offset: f64,
}

fn add_line(regions: &mut Vec<Region>, line: &str) -> Result<()> {
    let ([recording, _, onset, offset, surplus], found) = fields(line);
    if found < 4 {
        return Err(TurnsError::TooFewFields { found, form: UEM_FORM }.into());
    }
    // A space in the id puts the channel where the onset belongs, and leaves a time over.
    if spelling::number(surplus.as_bytes()).is_some() {
        return Err(TurnsError::ShiftedFields { form: UEM_FORM }.into());
    }
    let onset = seconds(onset, "onset")?;
    let offset = seconds(offset, "offset")?;
    // The times are checked here, where an error can still name its line.
    Regions::default().add(recording, onset, offset)?;
    regions.push(Region { recording: recording.into(), onset, offset });
    Ok(())
}

/// Reads the regions of UEM files.
pub fn read_uem(paths: &[PathBuf]) -> Result<Regions> {
    let mut regions = Regions::default();
    for path in paths {
        for region in read_lines(path, add_line)?.into_iter().flatten() {
            regions.add(&region.recording, region.onset, region.offset)?;
        }
    }
    Ok(regions)
}
