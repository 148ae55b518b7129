//! This module reads MIDI and MusicXML files. `docs/players/piano-files.md` says what is read from each.

mod draft;
mod error;
mod limits;
mod midi;
mod musicxml;
mod names;

pub use crate::warning::Warning;
pub use error::ImportError;
pub use limits::MAX_FILE_BYTES;
pub use midi::write as write_midi;

use tessera_core::text;

use crate::Piece;

const HEAD_BYTES: usize = 1024;

enum Format {
    /// This holds the offset of the MIDI header.
    Midi(usize),
    Zip,
    Xml,
}

fn format(bytes: &[u8]) -> Option<Format> {
    let head = bytes.get(..HEAD_BYTES).unwrap_or(bytes);
    let opening = text::decode(head, text::Encoding::Utf8).text;
    if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
        Some(Format::Zip)
    } else if ["<?xml", "<!", "<score-"].iter().any(|start| opening.trim_start().starts_with(start)) {
        // Accepting any `<` would also claim a text score whose title is in angle brackets.
        Some(Format::Xml)
    } else {
        // RIFF and MacBinary put a header of their own first.
        head.windows(7).position(|window| window == b"MThd\0\0\0").map(Format::Midi)
    }
}

/// Tells whether a file that starts with these 1,024 bytes is MIDI, XML or a zip.
pub fn is_supported(head: &[u8]) -> bool {
    format(head).is_some()
}

/// Reads every pitched note of a file.
///
/// ```
/// use tessera_piano::notation;
/// use tessera_piano_import::readers;
///
/// let file = readers::write_midi(&notation::read("1=C\n3 3 4 5")?);
/// assert_eq!(readers::read(&file)?.tracks[0].tones.len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(bytes: &[u8]) -> Result<Piece, ImportError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::TooLarge);
    }
    let draft = match format(bytes).ok_or(ImportError::Unsupported)? {
        Format::Midi(start) => midi::read(bytes, start),
        Format::Zip => musicxml::read_zip(bytes),
        Format::Xml => musicxml::read(bytes),
    };
    draft?.finish()
}
