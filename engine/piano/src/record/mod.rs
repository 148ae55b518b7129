//! Piano Runner has three kinds of record: `piano` is a performance, `piano-song` is a score and `piano-skin` is a
//! skin.

mod result;
mod skin;
mod song;
pub mod song_id;

pub use result::{Heading, RESULT, Recording, encode, heading, score, verify};
pub use skin::{SKIN, decode_skin, encode_skin};
pub use song::{Backing, Links, MAX_RECORDING_SECONDS, OFFSETS_MS, SONG, Song};

use tessera_core::record::Body;

/// Returns the text of a song, or of the score that a performance played.
pub fn text(body: &Body) -> Option<String> {
    Song::decode(body).map(|song| song.text).ok().or_else(|| result::score(body))
}
