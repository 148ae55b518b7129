//! A `piano-song` record stores a score as text, with the songs that it was made from and its backing recording.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tessera_core::record::gallery::{Card, Origin};
use tessera_core::record::work::WorkId;
use tessera_core::record::{Body, BodyError, Kind, Policy};

use crate::{BEAT, Hand, Ms, Note, Score, notation};

/// Any text is a valid song, so that a score with a mistake in it can still be saved.
pub const SONG: Kind = Kind {
    card: Some(card),
    work: |body| Song::decode(body).ok().map(|song| WorkId::of(&song.text)),
    ..Kind::new("piano-song", VERSION, Policy::Document, |body| Song::decode(body).map(drop))
};
const VERSION: u32 = 1;
pub const MAX_RECORDING_SECONDS: u32 = 900;
pub const OFFSETS_MS: RangeInclusive<Ms> = -1000 * MAX_RECORDING_SECONDS as Ms..=1000 * MAX_RECORDING_SECONDS as Ms;
const SKETCH_NOTES: usize = 32;

/// This names a recording to play along to. Only the name and offset are synced, and the sound stays on the device that
/// opened the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Backing {
    /// The id is a digest of the file.
    pub id: String,
    /// The score starts at this time in the recording.
    pub offset_ms: Ms,
}

/// The links are all that a song stores besides its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Links {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origins: Vec<Origin>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub recording: Option<Backing>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Song {
    pub text: String,
    pub links: Links,
}

#[derive(Serialize, Deserialize)]
struct SongBody {
    v: u32,
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<Origin>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recording: Option<Backing>,
}

impl Song {
    pub fn new(text: &str) -> Self {
        Self { text: text.into(), links: Links::default() }
    }

    pub fn encode(self) -> Body {
        let Self { text, links: Links { origins, recording } } = self;
        Body::encode(&SongBody { v: VERSION, text, origins, recording })
    }

    pub fn decode(body: &Body) -> Result<Self, BodyError> {
        let SongBody { text, origins, recording, .. } = body.decode(VERSION)?;
        Origin::check(&origins)?;
        if recording.as_ref().is_some_and(|it| it.id.len() > 64 || !OFFSETS_MS.contains(&it.offset_ms)) {
            return Err(BodyError::Invalid(
                "a recording has an id of 64 bytes and an offset of 15 minutes at most".into(),
            ));
        }
        Ok(Self { text, links: Links { origins, recording } })
    }
}

/// Returns the first eight beats of the melody, as a preview.
fn preview(score: &Score) -> Score {
    let mut melody = score.notes.iter().filter(|note| note.hand == Hand::Right).take(SKETCH_NOTES).peekable();
    let first = melody.peek().map_or(0, |note| note.start);
    let moved = |note: &Note| Note { start: note.start - first, length: note.length.min(8 * BEAT), ..*note };
    let notes = melody.map(moved).take_while(|note| note.start < 8 * BEAT).collect();
    let mut sketch = Score { key: score.key, notes, ..Score::default() };
    sketch.normalise();
    sketch
}

/// A song that cannot be played has no card.
fn card(body: &Body) -> Option<Card> {
    let score = notation::read(&Song::decode(body).ok()?.text).ok()?;
    Some(Card {
        difficulty: Some(score.difficulty()),
        duration_ms: Some(score.timeline.ms(score.length, 100)),
        sketch: Song::new(&notation::write(&preview(&score))).encode(),
        title: score.title,
        by: score.credit,
    })
}
