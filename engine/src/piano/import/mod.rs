//! MIDI and MusicXML files. `docs/piano-files.md` says what is read from each.

mod error;

pub use error::{ImportError, Warning};

use super::piece::Piece;
use super::score::Score;

pub const MAX_FILE_BYTES: usize = 64 << 20;

/// Whether a file that starts with these 1,024 bytes is MIDI, XML or a zip.
pub fn is_supported(_head: &[u8]) -> bool {
    false
}

/// Every pitched note of a file. `legacy` decodes bytes by a WHATWG encoding's label.
pub fn read(_bytes: &[u8], _legacy: impl Fn(&str, &[u8]) -> Option<String>) -> Result<Piece, ImportError> {
    Err(ImportError::Unsupported)
}

/// A MIDI file of format 1, with a track for each hand.
pub fn write_midi(_score: &Score) -> Vec<u8> {
    Vec::new()
}
