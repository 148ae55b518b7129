//! The record kinds of Piano Runner: `piano`, a performance; `piano-song`, a score; and `piano-skin`, a look.

mod result;
mod skin;
mod song;

pub(super) use result::standing;
pub use result::{Heading, RESULT, Recording, encode, heading, verify};
pub(super) use skin::card as skin_card;
pub use skin::{SKIN, decode_skin, encode_skin};
pub(super) use song::card as song_card;
pub use song::{Backing, Links, MAX_RECORDING_SECONDS, OFFSETS_MS, SONG, Song};

use super::Body;

/// The text of a song, or of what a performance played.
pub fn text(body: &Body) -> Option<String> {
    Song::decode(body).map(|song| song.text).ok().or_else(|| result::score(body))
}
