//! Finds notes: the critic judges each start that the model hints at, and then how long the key is held.

use super::critic::{Critic, HELD_S};
use super::frames::{FRAME_S, Frame, LEVEL_STEP_DB, near};
use super::model::{KEYS, LOWEST};

/// Out of 255.
const FAINTEST_START: u8 = 60;
const LIKELY_START: f32 = 0.5;
const LIKELY_HELD: f32 = 0.4;
/// No key is struck twice within this many frames.
const SHORTEST: usize = 6;
/// The frames between two questions about a held key.
const PROBE_STEP: usize = 2;
/// A key is released when it seems so this many times running.
const DOUBTS: usize = 3;
/// What is further below a recording's loudest note is its background.
const RANGE_DB: f32 = 50.0;
/// The frames after a start in which a note reaches its level.
const ATTACK: isize = 6;
/// Notes that start within this time are a chord.
pub const TOGETHER_S: f32 = 0.045;

#[derive(Clone, Copy, Debug)]
pub struct Heard {
    pub start_s: f32,
    pub end_s: f32,
    /// Its MIDI number.
    pub pitch: usize,
    /// Only differences have a meaning.
    pub level_db: f32,
    /// That it is a note at all.
    pub chance: f32,
}

impl Heard {
    pub fn length_s(&self) -> f32 {
        self.end_s - self.start_s
    }
}

struct Stroke {
    frame: usize,
    start_s: f32,
    chance: f32,
}

/// In the order of their starts.
pub fn find(frames: &[Frame]) -> Vec<Heard> {
    let (critic, mut notes) = (Critic::default(), Vec::new());
    for key in 0..KEYS {
        let strokes = strokes(&critic, frames, key);
        for (index, &Stroke { frame, start_s, chance }) in strokes.iter().enumerate() {
            let limit_s = strokes.get(index + 1).map_or(frames.len() as f32 * FRAME_S, |next| next.start_s);
            let end_s = release_s(&critic, frames, key, start_s, limit_s).max(start_s + FRAME_S);
            let level = (0..=ATTACK).map(|offset| near(frames, frame, offset).levels[key]).max().unwrap_or(0);
            notes.push(Heard {
                start_s,
                end_s,
                pitch: LOWEST + key,
                level_db: f32::from(level) * LEVEL_STEP_DB,
                chance,
            });
        }
    }
    let loudest = loudest_db(&notes);
    notes.retain(|note| note.level_db > loudest - RANGE_DB);
    notes.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    notes
}

pub fn loudest_db(notes: &[Heard]) -> f32 {
    notes.iter().map(|note| note.level_db).fold(0.0, f32::max)
}

/// Splits notes that are in order into those that start together.
pub fn chords(mut notes: &[Heard]) -> impl Iterator<Item = &[Heard]> {
    std::iter::from_fn(move || {
        let last_s = notes.first()?.start_s + TOGETHER_S;
        notes.split_off(..notes.partition_point(|note| note.start_s <= last_s))
    })
}

/// Of notes that are in order, those that start within a span.
pub fn between(notes: &[Heard], from_s: f32, to_s: f32) -> &[Heard] {
    let [first, last] = [from_s, to_s].map(|at_s| notes.partition_point(|note| note.start_s < at_s));
    &notes[first..last]
}

fn strokes(critic: &Critic, frames: &[Frame], key: usize) -> Vec<Stroke> {
    let is_hint = |&frame: &usize| {
        let at = |offset| near(frames, frame, offset).starting[key];
        at(0) >= FAINTEST_START && at(0) > at(-1) && [-2, 1, 2].into_iter().all(|offset| at(0) >= at(offset))
    };
    let mut strokes: Vec<Stroke> = Vec::new();
    for frame in (0..frames.len()).filter(is_hint) {
        let verdict = critic.judge(frames, frame, key);
        let delay = verdict.delay.clamp(-(SHORTEST as f32), SHORTEST as f32);
        let stroke = Stroke { frame, start_s: (frame as f32 + delay).max(0.0) * FRAME_S, chance: verdict.starts };
        match strokes.last_mut() {
            _ if stroke.chance < LIKELY_START => {}
            Some(last) if stroke.start_s - last.start_s < SHORTEST as f32 * FRAME_S => {
                if stroke.chance > last.chance {
                    *last = stroke;
                }
            }
            _ => strokes.push(stroke),
        }
    }
    strokes
}

fn release_s(critic: &Critic, frames: &[Frame], key: usize, start_s: f32, limit_s: f32) -> f32 {
    let mut held = (start_s / FRAME_S) as usize + PROBE_STEP;
    for frame in (held + PROBE_STEP..(limit_s / FRAME_S) as usize).step_by(PROBE_STEP) {
        if critic.judge(frames, frame, key).is_held >= LIKELY_HELD {
            held = frame;
        } else if frame - held >= DOUBTS * PROBE_STEP {
            break;
        }
    }
    ((held + PROBE_STEP / 2) as f32 * FRAME_S + HELD_S).min(limit_s)
}
