//! Tells music from noise and hum, in which a few notes are always heard by chance.

use super::frames::{FRAME_S, Frame, LEVEL_STEP_DB, near};
use super::model::LOWEST;
use super::notes::{Heard, chords};

/// Hum passes for a chord as it sets in, and perhaps as it stops.
const FEWEST_CHORDS: usize = 3;
/// At least one chord in this many must be clear.
const ONE_IN: usize = 8;
const CLEAR_DB: f32 = 10.0;
/// The frames of a note that are measured.
const BODY: std::ops::Range<isize> = 2..10;
/// The keys on each side of a note, and the frames on each side of its start, that it is measured against.
const KEYS_AROUND: usize = 6;
const FRAMES_AROUND: usize = 60;

pub fn is_music(notes: &[Heard], frames: &[Frame]) -> bool {
    let clear = chords(notes).filter(|chord| chord.iter().any(|note| is_clear(note, frames))).count();
    clear >= FEWEST_CHORDS && clear * ONE_IN >= chords(notes).count()
}

/// A note stands out from the keys around it, which noise does not, and comes or goes, which hum does not.
fn is_clear(note: &Heard, frames: &[Frame]) -> bool {
    let (start, key) = ((note.start_s / FRAME_S) as usize, note.pitch - LOWEST);
    let prominence = |offset| {
        let levels = &near(frames, start, offset).levels;
        let mut around = levels[key.saturating_sub(KEYS_AROUND)..=key + KEYS_AROUND].to_vec();
        around.sort_unstable();
        (f32::from(levels[key]) - f32::from(around[around.len() / 2])) * LEVEL_STEP_DB
    };
    let nearby = frames.iter().skip(start.saturating_sub(FRAMES_AROUND)).take(2 * FRAMES_AROUND);
    let lull_db = f32::from(nearby.map(|frame| frame.levels[key]).min().unwrap_or(0)) * LEVEL_STEP_DB;
    BODY.map(prominence).sum::<f32>() / BODY.len() as f32 >= CLEAR_DB && note.level_db - lull_db >= CLEAR_DB
}
