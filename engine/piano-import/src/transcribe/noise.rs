//! This module tells music from noise and hum, in which a few notes are always heard by chance.

use super::frames::{FRAME_S, Frame, LEVEL_STEP_DB, frame_at};
use super::model::LOWEST_PITCH;
use super::notes::{HeardNote, chords};

/// Hum can pass for one chord as it starts and another as it stops, so music needs more than two.
const FEWEST_CHORDS: usize = 3;
/// At least one chord in this many must be clear.
const MAX_CHORDS_PER_CLEAR_ONE: usize = 8;
const CLEAR_DB: f32 = 10.0;
/// These frames after a note's start are measured.
const MEASURED_FRAMES: std::ops::Range<isize> = 2..10;
/// A note is compared with this many keys on each side, and with this many frames on each side of its start.
const KEYS_AROUND: usize = 6;
const FRAMES_AROUND: usize = 60;

pub fn is_music(notes: &[HeardNote], frames: &[Frame]) -> bool {
    let clear = chords(notes).filter(|chord| chord.iter().any(|note| is_clear(note, frames))).count();
    clear >= FEWEST_CHORDS && clear * MAX_CHORDS_PER_CLEAR_ONE >= chords(notes).count()
}

/// A real note stands out from the keys around it, unlike noise. It also starts or stops, unlike hum.
fn is_clear(note: &HeardNote, frames: &[Frame]) -> bool {
    let start = (note.start_s / FRAME_S) as usize;
    let key = note.pitch - LOWEST_PITCH;
    let prominence = |offset| {
        let levels = &frame_at(frames, start, offset).levels;
        let mut around = levels[key.saturating_sub(KEYS_AROUND)..=key + KEYS_AROUND].to_vec();
        around.sort_unstable();
        (f32::from(levels[key]) - f32::from(around[around.len() / 2])) * LEVEL_STEP_DB
    };
    let nearby = frames.iter().skip(start.saturating_sub(FRAMES_AROUND)).take(2 * FRAMES_AROUND);
    let quietest_db = f32::from(nearby.map(|frame| frame.levels[key]).min().unwrap_or(0)) * LEVEL_STEP_DB;
    MEASURED_FRAMES.map(prominence).sum::<f32>() / MEASURED_FRAMES.len() as f32 >= CLEAR_DB
        && note.level_db - quietest_db >= CLEAR_DB
}
