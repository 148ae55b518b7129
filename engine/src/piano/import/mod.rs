//! MIDI and MusicXML files. `docs/piano-files.md` says what is read from each.

mod draft;
mod error;
mod midi;
mod musicxml;

pub use error::{ImportError, Warning};
pub use midi::write as write_midi;

use super::piece::Piece;

/// Also the limit of the score that a zip unpacks to.
pub const MAX_FILE_BYTES: usize = 64 << 20;
const HEAD_BYTES: usize = 1024;

/// Decodes bytes by a WHATWG encoding's label.
type Legacy<'a> = &'a dyn Fn(&str, &[u8]) -> Option<String>;

enum Format {
    /// With the place of its header.
    Midi(usize),
    Zip,
    Xml,
}

fn format(bytes: &[u8]) -> Option<Format> {
    let head = bytes.get(..HEAD_BYTES).unwrap_or(bytes);
    // Without its zeros and its byte-order mark, UTF-16 starts as UTF-8 does.
    let is_blank = |byte: &&u8| byte.is_ascii_whitespace() || b"\0\xef\xbb\xbf\xfe\xff".contains(byte);
    let mut letters = head.iter().skip_while(is_blank).filter(|&&byte| byte != 0);
    let opening: Vec<u8> = letters.by_ref().take(7).copied().collect();
    if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
        Some(Format::Zip)
    } else if [&b"<?xml"[..], b"<!", b"<score-"].iter().any(|start| opening.starts_with(start)) {
        // Any `<` would also claim a text score whose title is in angle brackets.
        Some(Format::Xml)
    } else {
        // RIFF and MacBinary put a header of their own first.
        head.windows(7).position(|window| window == b"MThd\0\0\0").map(Format::Midi)
    }
}

/// Whether a file that starts with these 1,024 bytes is MIDI, XML or a zip.
pub fn is_supported(head: &[u8]) -> bool {
    format(head).is_some()
}

/// Every pitched note of a file. `legacy` decodes bytes by a WHATWG encoding's label.
///
/// ```
/// use tessera_engine::piano::{import, notation};
///
/// let file = import::write_midi(&notation::read("1=C\n3 3 4 5")?);
/// assert_eq!(import::read(&file, |_, _| None)?.tracks[0].tones.len(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(bytes: &[u8], legacy: impl Fn(&str, &[u8]) -> Option<String>) -> Result<Piece, ImportError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::TooLarge);
    }
    let draft = match format(bytes).ok_or(ImportError::Unsupported)? {
        Format::Midi(start) => midi::read(bytes, start, &legacy),
        Format::Zip => musicxml::read(&musicxml::unpack(bytes)?, &legacy),
        Format::Xml => musicxml::read(bytes, &legacy),
    };
    draft?.finish()
}
