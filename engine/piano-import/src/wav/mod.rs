//! This module reads WAV files in the form that the transcriber needs: one channel, at its own sample rate.

mod error;
mod format;
mod header;
mod resample;

use std::io::{self, Read};

pub use error::{LengthWarning, WavError};
pub use header::is_wav;

use crate::Piece;
use crate::transcribe::{MAX_SECONDS, NoMusic, Transcriber};
use header::Header;
use resample::{CHUNK_SAMPLES, RateConverter};

/// Names the format of a recording that is not WAV, from the start of its file.
pub fn other_format(head: &[u8]) -> Option<&'static str> {
    Some(match head {
        // The byte-order mark of UTF-16 looks like the start of an MP3 frame, and is left out here.
        [b'I', b'D', b'3', 2..=4, ..] | [0xff, 0xe2 | 0xe3 | 0xf2 | 0xf3 | 0xfa | 0xfb, ..] => "MP3",
        [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, ..] => "AAC",
        [b'f', b'L', b'a', b'C', ..] => "FLAC",
        [b'O', b'g', b'g', b'S', 0, ..] => "Ogg",
        [0, _, _, _, b'f', b't', b'y', b'p', ..] => "M4A or MP4",
        [0x1a, 0x45, 0xdf, 0xa3, ..] => "WebM or Matroska",
        [b'F', b'O', b'R', b'M', _, _, _, _, b'A', b'I', b'F', ..] => "AIFF",
        [b'c', b'a', b'f', b'f', 0, ..] => "CAF",
        [b'r', b'i', b'f', b'f', 0x2e, 0x91, ..] => "Wave64",
        [0x30, 0x26, 0xb2, 0x75, ..] => "WMA",
        _ => return None,
    })
}

/// Finds the notes in a WAV file. `file_bytes` is the file's size, which a pipe does not have.
pub fn transcribe(file: impl Read, file_bytes: Option<u64>) -> Result<(Piece, Option<LengthWarning>), WavError> {
    let mut transcriber = Transcriber::new();
    let warning = decode(file, file_bytes, |samples| transcriber.push(samples))?;
    Ok((transcriber.finish()?, warning))
}

/// Tells whether a second or more of sound follows the stated end, as it does if a recorder stopped without closing
/// its file.
fn has_sound_after(rest: impl Read, header: &Header) -> io::Result<bool> {
    let mut bytes = Vec::new();
    let second = header.format.bytes_per_second().min(1 << 20);
    rest.take(second).read_to_end(&mut bytes)?;
    let is_name = |name: &[u8]| name.starts_with(b"ID3") || name.iter().all(|&it| it.is_ascii_graphic() || it == b' ');
    // Another chunk starts with its name, after a byte of padding at most.
    Ok(bytes.len() as u64 == second && !bytes.windows(4).take(2).any(is_name) && bytes.iter().any(|&byte| byte != 0))
}

/// Hands the sound to `emit` piece by piece, so that a long file is never in memory at once.
pub fn decode(
    mut file: impl Read,
    file_bytes: Option<u64>,
    mut emit: impl FnMut(&[f32]),
) -> Result<Option<LengthWarning>, WavError> {
    let header = Header::read(&mut file)?;
    let format = &header.format;
    let max_bytes = u64::from(MAX_SECONDS) * format.bytes_per_second();
    let stated_bytes = header.sound_bytes.unwrap_or(u64::MAX);
    if file_bytes.is_some_and(|all| all.saturating_sub(header.bytes).min(stated_bytes) > max_bytes) {
        return Err(NoMusic::TooLong.into());
    }
    let mut converter = RateConverter::new(format.rate)?;
    let mut sound = file.take(stated_bytes);
    let mut found_bytes = 0;
    let mut chunk = Vec::new();
    loop {
        chunk.clear();
        found_bytes +=
            sound.by_ref().take((CHUNK_SAMPLES * format.frame_bytes()) as u64).read_to_end(&mut chunk)? as u64;
        if chunk.is_empty() {
            break;
        } else if found_bytes > max_bytes {
            return Err(NoMusic::TooLong.into());
        }
        converter.push(chunk.chunks_exact(format.frame_bytes()).map(|frame| format.mix(frame)).collect(), &mut emit)?;
    }
    converter.finish(&mut emit)?;
    let seconds = |bytes: u64| bytes as f64 / format.bytes_per_second() as f64;
    Ok(match header.sound_bytes {
        Some(stated) if found_bytes < stated => {
            Some(LengthWarning::CutShort { found: seconds(found_bytes), stated: seconds(stated) })
        }
        Some(stated) if has_sound_after(sound.into_inner(), &header)? => {
            Some(LengthWarning::Surplus { stated: seconds(stated) })
        }
        _ => None,
    })
}
