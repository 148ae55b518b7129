//! This module reads standard MIDI files. `chunks` finds the tracks, `events` decodes them, `timing` reads their tempos
//! and meters, and `notes` plays them on `channels`.

mod channels;
mod chunks;
mod events;
mod notes;
mod timing;
mod write;

pub use write::write;

use std::collections::BTreeMap;

use tessera_core::text::{Encoding, decode};

use super::ImportError;
use super::draft::Draft;
use super::names::{clean_name, hand_named, is_placeholder};

/// Decodes a name by guessing, because MIDI does not say how its text is encoded.
fn decode_name(bytes: &[u8]) -> String {
    let text = decode(bytes, Encoding::Undeclared).text;
    clean_name(text.split('\0').next().unwrap_or_default())
}

/// `start` is the offset of the header.
pub fn read(bytes: &[u8], start: usize) -> Result<Draft, ImportError> {
    let mut draft = Draft::default();
    let file = chunks::read(bytes, start, &mut draft)?;
    let scale = timing::read(&file, &mut draft);
    let tracks = notes::play(&file, scale, &mut draft)?;

    // Where the first track is one instrument among others, its name is seldom the song's.
    let is_instrument =
        file.format == 1 && file.tracks.len() > 1 && tracks.keys().any(|track_channel| track_channel.0 == 0);
    let sequence = file.tracks.first().map(|track| track.name).filter(|_| !is_instrument);
    let mut karaoke = file.tracks.iter().flat_map(|track| &track.karaoke).copied();
    let copyright = file.tracks.iter().map(|track| track.copyright).find(|text| !text.is_empty());
    draft.title = karaoke.next().or(sequence).map(decode_name).filter(|it| !is_placeholder(it)).unwrap_or_default();
    draft.credit = decode_name(karaoke.next().or(copyright).unwrap_or_default());

    let mut names = BTreeMap::new();
    for ((index, _), mut track) in tracks {
        let Some(info) = file.tracks.get(usize::from(index)) else { continue };
        let is_title = index == 0 && !is_instrument;
        let name = if is_title || info.name.is_empty() { info.instrument } else { info.name };
        track.name = names.entry(index).or_insert_with(|| decode_name(name)).clone();
        track.hand = hand_named(&track.name);
        draft.tracks.push(track);
    }
    Ok(draft)
}
