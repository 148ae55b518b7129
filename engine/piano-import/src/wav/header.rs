//! This module reads a WAV file's chunks up to the start of its sound. It never seeks, so the file may be a pipe.

use std::io::{self, Read};
use std::ops::RangeInclusive;

use super::error::WavError;
use super::format::{ByteOrder, Format};

/// No field that matters lies further into a chunk than this.
const FIELD_BYTES: u64 = 40;
/// A program that writes to a pipe cannot go back to fill in the length. It gives 0, or a number that is near the
/// largest that fits in 31 or 32 bits.
const UNKNOWN_LENGTHS: [RangeInclusive<u64>; 3] = [0..=0, 0x7fff_0000..=0x8000_0000, 0xffff_0000..=0xffff_ffff];
const USUAL_CHUNKS: [&[u8]; 4] = [b"fmt ", b"data", b"fact", b"LIST"];

pub struct Header {
    pub format: Format,
    /// The header is this long.
    pub bytes: u64,
    /// If the header gives no length, the sound goes on to the end of the file.
    pub sound_bytes: Option<u64>,
}

/// `head` must hold at least the first twelve bytes of the file. RF64 and BW64 are WAV with lengths of 64 bits, and
/// RIFX is WAV with the high byte of each number first.
pub fn is_wav(head: &[u8]) -> bool {
    matches!(head.get(..4), Some(b"RIFF" | b"RF64" | b"BW64" | b"RIFX")) && head.get(8..12) == Some(b"WAVE")
}

/// Reads a chunk's name and length. A chunk of odd length has a byte of padding after it, which some programs forget.
fn chunk_head(file: &mut impl Read, follows_odd_chunk: bool) -> io::Result<[u8; 8]> {
    let mut head = [0; 8];
    file.read_exact(&mut head)?;
    if follows_odd_chunk && !USUAL_CHUNKS.contains(&&head[..4]) {
        head.rotate_left(1);
        file.read_exact(&mut head[7..])?;
    }
    Ok(head)
}

impl Header {
    pub fn read(file: impl Read) -> Result<Self, WavError> {
        // The limit is only there to count the bytes.
        let mut file = file.take(u64::MAX);
        let mut opening = [0; 12];
        file.read_exact(&mut opening)?;
        let order = if opening.starts_with(b"RIFX") { ByteOrder::Big } else { ByteOrder::Little };
        let mut format = None;
        let mut long_length = None;
        let mut length = 0;
        loop {
            let head = chunk_head(&mut file, length % 2 == 1)?;
            length = order.number(&head[4..]);
            if head.starts_with(b"data") {
                let short_length = Some(length).filter(|it| !UNKNOWN_LENGTHS.iter().any(|range| range.contains(it)));
                let sound_bytes = long_length.filter(|it| (1..i64::MAX as u64).contains(it)).or(short_length);
                let format = format.ok_or(WavError::NoFormat)?;
                return Ok(Self { format, bytes: u64::MAX - file.limit(), sound_bytes });
            }
            let mut fields = vec![0; length.min(FIELD_BYTES) as usize];
            file.read_exact(&mut fields)?;
            io::copy(&mut file.by_ref().take(length.saturating_sub(FIELD_BYTES)), &mut io::sink())?;
            match &head[..4] {
                b"fmt " => format = Some(Format::read(&fields, order)?),
                b"ds64" => long_length = fields.get(8..16).map(|bytes| order.number(bytes)),
                _ => {}
            }
        }
    }
}
