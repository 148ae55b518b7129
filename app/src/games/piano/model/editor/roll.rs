//! The piano roll: where things lie in it, and what a pointer does there.
//!
//! A tap adds a note or removes one. A drag moves a note, stretches it, or moves the view.

use tessera_piano::{BEAT, Hand, Note, Pitch, Score, Tick};

use super::{Event, ScoreEditor, Tool};

/// A position or a size in CSS pixels.
type Point = (f64, f64);

/// The width of the piano keys at the left.
pub const KEYS_WIDTH: f64 = 34.0;
/// The height of the bar numbers at the top.
pub const RULER_HEIGHT: f64 = 26.0;
const BEAT_WIDTH: f64 = 52.0;
/// A pointer that has moved no further than this has tapped.
const TAP_DISTANCE: f64 = 6.0;
/// Dragging this much of a note's end stretches the note.
const STRETCH_HANDLE_WIDTH: f64 = 12.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    pub left_tick: f64,
    pub top_pitch: f64,
    pub row_height: f64,
}

fn ticks_in(width: f64) -> f64 {
    width / BEAT_WIDTH * f64::from(BEAT)
}

impl Viewport {
    pub fn x(&self, at: Tick) -> f64 {
        KEYS_WIDTH + (f64::from(at) - self.left_tick) * BEAT_WIDTH / f64::from(BEAT)
    }

    /// The upper edge of the row of a MIDI note number.
    pub fn y(&self, number: i32) -> f64 {
        RULER_HEIGHT + (self.top_pitch - f64::from(number)) * self.row_height
    }

    pub fn pitch_at(&self, y: f64) -> Pitch {
        Pitch::nearest(((self.top_pitch - (y - RULER_HEIGHT) / self.row_height).ceil() as i32).clamp(0, 127))
    }

    fn tick_at(&self, x: f64) -> Tick {
        (self.left_tick + ticks_in(x - KEYS_WIDTH)) as Tick
    }

    fn scrolled(self, (x, y): Point) -> Self {
        let left_tick = (self.left_tick - ticks_in(x)).max(0.0);
        Self { left_tick, top_pitch: (self.top_pitch + y / self.row_height).clamp(24.0, 127.0), ..self }
    }
}

#[derive(Clone, Copy)]
pub struct DraggedNote {
    pub original: Note,
    pub current: Note,
    is_stretched: bool,
}

struct Drag {
    pointer: i32,
    start: Point,
    start_viewport: Viewport,
    note: Option<DraggedNote>,
    has_moved: bool,
}

pub struct Roll {
    pub viewport: Viewport,
    drag: Option<Drag>,
    centred_hand: Option<Hand>,
}

impl Roll {
    pub fn new(is_for_fingers: bool) -> Self {
        let viewport =
            Viewport { left_tick: 0.0, top_pitch: 72.0, row_height: if is_for_fingers { 20.0 } else { 14.0 } };
        Self { viewport, drag: None, centred_hand: None }
    }

    pub fn dragged_note(&self) -> Option<DraggedNote> {
        self.drag.as_ref()?.note
    }

    pub fn is_dragged_by(&self, pointer: i32) -> bool {
        self.drag.as_ref().is_some_and(|drag| drag.pointer == pointer)
    }

    pub fn scroll(&mut self, by: Point) {
        self.viewport = self.viewport.scrolled(by);
    }

    /// Scrolls so that the playhead is seen, and with it the nearby notes of the hand that is being written.
    pub fn follow(&mut self, score: &Score, playhead: Tick, hand: Hand, (width, height): Point) {
        let viewport = &mut self.viewport;
        if !(KEYS_WIDTH..width - 8.0).contains(&viewport.x(playhead)) {
            viewport.left_tick = (f64::from(playhead) - ticks_in(width / 4.0)).max(0.0);
        }
        let first_nearby = score.notes.partition_point(|note| note.start < playhead).saturating_sub(4);
        let nearby = score.notes[first_nearby..].iter().take(24).filter(|note| note.hand == hand);
        let numbers: Vec<i32> = nearby.map(|note| note.pitch.number()).collect();
        let is_seen = |&number: &i32| (RULER_HEIGHT..height - viewport.row_height).contains(&viewport.y(number));
        let is_other_hand = self.centred_hand.replace(hand) != Some(hand);
        if is_other_hand || !numbers.is_empty() && !numbers.iter().any(is_seen) {
            let range = numbers.iter().min().zip(numbers.iter().max());
            let middle = range.map_or(65 - 12 * hand as i32, |(low, high)| (low + high) / 2);
            viewport.top_pitch = f64::from(middle) + ((height - RULER_HEIGHT) / viewport.row_height / 2.0).floor();
        }
    }

    pub fn press(&mut self, editor: &ScoreEditor, pointer: i32, (x, y): Point) {
        let viewport = self.viewport;
        let (at, pitch) = (viewport.tick_at(x), viewport.pitch_at(y));
        let can_grab = x > KEYS_WIDTH && y > RULER_HEIGHT && matches!(editor.tool, Tool::Notes(_));
        let is_grabbed = |note: &&Note| can_grab && note.pitch == pitch && (note.start..note.end()).contains(&at);
        let note = editor.score().notes.iter().find(is_grabbed).map(|&note| {
            let (left, right) = (viewport.x(note.start), viewport.x(note.end()));
            let is_stretched = right - x < STRETCH_HANDLE_WIDTH.min((right - left) / 2.5);
            DraggedNote { original: note, current: note, is_stretched }
        });
        self.drag = Some(Drag { pointer, start: (x, y), start_viewport: viewport, note, has_moved: false });
    }

    /// Returns the pitch to sound, if a note has been dragged on to another row.
    pub fn drag_to(&mut self, editor: &ScoreEditor, (x, y): Point) -> Option<Pitch> {
        let drag = self.drag.as_mut()?;
        let shift = (x - drag.start.0, y - drag.start.1);
        drag.has_moved |= shift.0.hypot(shift.1) > TAP_DISTANCE;
        if !drag.has_moved {
            return None;
        }
        let Some(DraggedNote { original, current, is_stretched }) = &mut drag.note else {
            self.viewport = drag.start_viewport.scrolled(shift);
            return None;
        };
        let grid = f64::from(editor.grid());
        let shifted = |at: Tick| (f64::from(at) + (ticks_in(shift.0) / grid).round() * grid) as Tick;
        if *is_stretched {
            current.length = shifted(original.length).max(editor.grid());
            return None;
        }
        let (pitch, pitch_before) = (drag.start_viewport.pitch_at(y), current.pitch);
        // A note that stays on its row keeps its spelling.
        let respelled = || editor.score().note(0, original.length, pitch, original.hand);
        *current = if pitch == original.pitch { *original } else { respelled() };
        current.start = shifted(original.start);
        (pitch != pitch_before).then_some(pitch)
    }

    pub fn cancel_drag(&mut self) {
        self.drag = None;
    }

    /// Ends the gesture, and returns what it means to the editor.
    pub fn release(&mut self, pointer: i32) -> Option<Event> {
        let drag = self.drag.take().filter(|drag| drag.pointer == pointer)?;
        let (x, y) = drag.start;
        let (at, pitch) = (drag.start_viewport.tick_at(x), drag.start_viewport.pitch_at(y));
        Some(match drag.note {
            Some(note) if drag.has_moved => Event::ReplaceNote { old: note.original, new: note.current },
            Some(note) => Event::RemoveNote(note.original),
            None if drag.has_moved => return None,
            None if x < KEYS_WIDTH => Event::TapKey(pitch),
            None if y < RULER_HEIGHT => Event::TapRuler(at),
            None => Event::TapGrid(at, pitch),
        })
    }
}
