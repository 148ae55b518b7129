//! This module finds the notes. The classifier judges each start that the model hints at, and then how long the key is
//! held.

use super::classifier::{Classifier, HELD_S};
use super::frames::{FRAME_S, Frame, LEVEL_STEP_DB, frame_at};
use super::model::{KEYS, LOWEST_PITCH};

/// The classifier is asked only about starts that the model rates at least this high, out of 255.
const FAINTEST_START: u8 = 60;
const LIKELY_START: f32 = 0.5;
const LIKELY_HELD: f32 = 0.4;
/// No key is struck twice within this many frames.
const SHORTEST_REPEAT_FRAMES: usize = 6;
/// The classifier is asked whether a key is still held at steps of this many frames.
const PROBE_STEP: usize = 2;
/// A key counts as released when the classifier says so this many times in a row.
const PROBES_TO_RELEASE: usize = 3;
/// A note that is further than this below the recording's loudest note is background sound.
const RANGE_DB: f32 = 50.0;
/// A note reaches its level within this many frames of its start.
const ATTACK_FRAMES: isize = 6;
/// Notes that start within this time are a chord.
pub const TOGETHER_S: f32 = 0.045;

#[derive(Clone, Copy, Debug)]
pub struct HeardNote {
    pub start_s: f32,
    pub end_s: f32,
    /// The pitch is a MIDI number.
    pub pitch: usize,
    /// Only differences between levels have a meaning.
    pub level_db: f32,
    /// This is the probability that the note is real.
    pub probability: f32,
}

impl HeardNote {
    pub fn length_s(&self) -> f32 {
        self.end_s - self.start_s
    }
}

struct Stroke {
    frame: usize,
    start_s: f32,
    probability: f32,
}

/// Returns the notes in the order of their starts.
pub fn find(frames: &[Frame]) -> Vec<HeardNote> {
    let classifier = Classifier::default();
    let mut notes = Vec::new();
    for key in 0..KEYS {
        let strokes = strokes(&classifier, frames, key);
        for (index, &Stroke { frame, start_s, probability }) in strokes.iter().enumerate() {
            let limit_s = strokes.get(index + 1).map_or(frames.len() as f32 * FRAME_S, |next| next.start_s);
            let end_s = release_s(&classifier, frames, key, start_s, limit_s).max(start_s + FRAME_S);
            let level =
                (0..=ATTACK_FRAMES).map(|offset| frame_at(frames, frame, offset).levels[key]).max().unwrap_or(0);
            notes.push(HeardNote {
                start_s,
                end_s,
                pitch: LOWEST_PITCH + key,
                level_db: f32::from(level) * LEVEL_STEP_DB,
                probability,
            });
        }
    }
    let loudest = loudest_db(&notes);
    notes.retain(|note| note.level_db > loudest - RANGE_DB);
    notes.sort_by(|a, b| a.start_s.total_cmp(&b.start_s));
    notes
}

pub fn loudest_db(notes: &[HeardNote]) -> f32 {
    notes.iter().map(|note| note.level_db).fold(0.0, f32::max)
}

/// Splits sorted notes into groups that start together.
pub fn chords(mut notes: &[HeardNote]) -> impl Iterator<Item = &[HeardNote]> {
    std::iter::from_fn(move || {
        let last_s = notes.first()?.start_s + TOGETHER_S;
        notes.split_off(..notes.partition_point(|note| note.start_s <= last_s))
    })
}

/// Returns those of some sorted notes that start within a span of time.
pub fn between(notes: &[HeardNote], from_s: f32, to_s: f32) -> &[HeardNote] {
    let [first, last] = [from_s, to_s].map(|at_s| notes.partition_point(|note| note.start_s < at_s));
    &notes[first..last]
}

fn strokes(classifier: &Classifier, frames: &[Frame], key: usize) -> Vec<Stroke> {
    let is_hint = |&frame: &usize| {
        let at = |offset| frame_at(frames, frame, offset).starting[key];
        at(0) >= FAINTEST_START && at(0) > at(-1) && [-2, 1, 2].into_iter().all(|offset| at(0) >= at(offset))
    };
    let mut strokes: Vec<Stroke> = Vec::new();
    for frame in (0..frames.len()).filter(is_hint) {
        let verdict = classifier.judge(frames, frame, key);
        let delay = verdict.delay.clamp(-(SHORTEST_REPEAT_FRAMES as f32), SHORTEST_REPEAT_FRAMES as f32);
        let stroke = Stroke { frame, start_s: (frame as f32 + delay).max(0.0) * FRAME_S, probability: verdict.starts };
        match strokes.last_mut() {
            _ if stroke.probability < LIKELY_START => {}
            Some(last) if stroke.start_s - last.start_s < SHORTEST_REPEAT_FRAMES as f32 * FRAME_S => {
                if stroke.probability > last.probability {
                    *last = stroke;
                }
            }
            _ => strokes.push(stroke),
        }
    }
    strokes
}

fn release_s(classifier: &Classifier, frames: &[Frame], key: usize, start_s: f32, limit_s: f32) -> f32 {
    let mut held = (start_s / FRAME_S) as usize + PROBE_STEP;
    for frame in (held + PROBE_STEP..(limit_s / FRAME_S) as usize).step_by(PROBE_STEP) {
        if classifier.judge(frames, frame, key).is_held >= LIKELY_HELD {
            held = frame;
        } else if frame - held >= PROBES_TO_RELEASE * PROBE_STEP {
            break;
        }
    }
    ((held + PROBE_STEP / 2) as f32 * FRAME_S + HELD_S).min(limit_s)
}
