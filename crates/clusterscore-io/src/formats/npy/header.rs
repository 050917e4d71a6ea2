//! The header of an `.npy` file. It is checked before it is parsed, since the parser trusts its input.

use std::io::Read;

use clusterscore::Result;
use clusterscore::building::words::quoted;
use npyz::NpyHeader;

use crate::base::error::unreadable;
use crate::formats::npy::error::NpyError;

const LONGEST_HEADER: u32 = 1 << 16;
const MOST_VALUES: f64 = 1e15;

pub fn read_header(stream: &mut dyn Read, name: &str) -> Result<NpyHeader> {
    // The signature, the version, and the header's length: two bytes in version 1, and four after that.
    let mut start = [0; 12];
    stream.read_exact(&mut start).map_err(|_| NpyError::TruncatedHeader { name: name.into() })?;
    let length = u32::from_le_bytes([start[8], start[9], start[10], start[11]]);
    let is_version_1 = start[6] == 1;
    if !start.starts_with(b"\x93NUMPY") || (!is_version_1 && length > LONGEST_HEADER) {
        return Err(NpyError::NotNpy { name: name.into() }.into());
    }
    let unread = if is_version_1 { (length & 0xffff).saturating_sub(2) } else { length };
    let mut header = start.to_vec();
    stream.take(unread.into()).read_to_end(&mut header).map_err(|error| unreadable(name, error))?;

    // The parser backtracks and recurses on brackets, and a plain array's header has two.
    if header[10..].iter().filter(|byte| b"([{".contains(byte)).count() > 4 {
        return Err(NpyError::Structured { name: name.into() }.into());
    }
    let values = promised_values(&header);
    if values >= MOST_VALUES {
        return Err(NpyError::ImpossibleSize { name: name.into(), values }.into());
    }
    NpyHeader::from_reader(&header[..])
        .map_err(|error| unreadable(name, format!("its header is malformed ({})", quoted(error))))
}

/// The product of the shape, as a float so that it cannot overflow.
fn promised_values(header: &[u8]) -> f64 {
    let shape = header.rsplit(|&byte| byte == b'(').next().unwrap_or_default();
    let digit_runs = shape.split(|byte| !byte.is_ascii_digit());
    let sides = digit_runs.filter_map(|digits| String::from_utf8_lossy(digits).parse::<f64>().ok());
    sides.map(|side| side.max(1.0)).product()
}
