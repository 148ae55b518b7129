//! The record kinds of Piano Runner: `piano`, a performance; `piano-song`, a score; and `piano-skin`, a look.

mod result;
mod skin;
mod song;

pub use result::{Heading, RESULT, Recording, encode, heading, verify};
pub use skin::{SKIN, decode_skin, encode_skin};
pub use song::{Backing, Links, MAX_RECORDING_SECONDS, OFFSETS_MS, SONG, Song};

use tessera_core::record::Body;

/// The text of a song, or of what a performance played.
pub fn text(body: &Body) -> Option<String> {
    Song::decode(body).map(|song| song.text).ok().or_else(|| result::score(body))
}
