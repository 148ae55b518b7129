//! The song editor: the score that its text comes to, the cursor, the tools, and the edits that are made with them.
//!
//! The text itself belongs to the [document](super::document), which outlives the screen and has the undo history.

pub mod caret;
pub mod files;
pub mod roll;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;
use std::rc::Rc;

use tessera_piano::key_range::KeyRange;
use tessera_piano::notation::{self, Places, ScoreError};
use tessera_piano::{BEAT, Hand, Hazard, MAX_TICKS, Ms, Note, Pitch, Score, Tick};

use super::playback::KeyboardLayout;
use super::song::FULL_TEMPO;
use crate::kit::model::Model;

pub const BLANK_TEXT: &str = "1=C 4/4 tempo=100\n\n";
pub const NOTE_LENGTHS: [Tick; 8] = [4 * BEAT, 3 * BEAT, 2 * BEAT, BEAT * 3 / 2, BEAT, BEAT / 2, BEAT / 3, BEAT / 4];
/// The octaves at which the right hand's row can start.
pub const OCTAVES: RangeInclusive<i32> = 2..=6;
/// A text that is longer than this is parsed only once the typing has stopped.
const QUICK_PARSE_BYTES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Notes(Hand),
    Hazard(Hazard),
    Boss,
}

/// A text that has no mistakes, with its score.
#[derive(Default)]
pub struct ParsedText {
    pub score: Score,
    note_offsets: Places,
    text: Rc<str>,
}

impl PartialEq for ParsedText {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.text, &other.text)
    }
}

#[derive(Debug, PartialEq)]
pub enum Event {
    /// The document has another text. Its `opening_count` differs too if it is another song.
    TextChanged {
        text: Rc<str>,
        opening_count: u32,
    },
    /// Answers [`Effect::AwaitTypingPause`].
    TypingPaused {
        text_version: u32,
    },
    /// The caret of the text field has moved, to a position in UTF-16 units.
    CaretMoved(u32),
    ChooseTool(Tool),
    ChooseLength(Tick),
    ShiftOctave(i32),
    GoToBar(u32),
    /// Moves the cursor by this many notes of the chosen length.
    Step(i64),
    /// A note was played. Notes that overlap make a chord. A MIDI key names no hand.
    NotePlayed(Pitch, Option<Hand>),
    AllKeysReleased,
    /// Removes the last chord before the cursor, of the hand that was last written.
    DeleteBack,
    /// Puts the chosen obstacle or a boss at the cursor, or takes it away.
    ToggleAtCursor,
    TapRuler(Tick),
    TapKey(Pitch),
    TapGrid(Tick, Pitch),
    RemoveNote(Note),
    ReplaceNote {
        old: Note,
        new: Note,
    },
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    /// Makes this the document's text, as one step of its history.
    SetText(Rc<str>),
    AwaitTypingPause {
        text_version: u32,
    },
    /// An edit was not made, because it would have written over a text with a mistake in it.
    RefuseEdit(ScoreError),
    Sound(Pitch),
}

pub struct ScoreEditor {
    /// The last text that had no mistakes.
    pub parsed: Rc<ParsedText>,
    pub error: Option<ScoreError>,
    pub cursor: Tick,
    pub tool: Tool,
    pub note_length: Tick,
    pub octave: i32,
    text: Rc<str>,
    text_version: u32,
    opening_count: u32,
    /// The hand of the last note that was entered, or of the tool that was chosen since.
    last_hand: Hand,
    is_entering_chord: bool,
}

impl Model for ScoreEditor {
    type Event = Event;
    type Effect = Effect;

    fn update(&mut self, event: Event) -> Vec<Effect> {
        let mut effects = Vec::new();
        match event {
            Event::TextChanged { text, opening_count } => effects.extend(self.take_text(text, opening_count)),
            Event::TypingPaused { text_version } if text_version == self.text_version => self.parse(),
            Event::TypingPaused { .. } => {}
            Event::CaretMoved(units) => {
                let caret = caret::byte_offset(&self.text, units);
                let before_caret = self.parsed.note_offsets.iter().rev().filter(|(offset, _)| *offset <= caret);
                if let Some(&(_, tick)) = before_caret.max_by_key(|(offset, _)| *offset) {
                    self.move_cursor(tick);
                }
            }
            Event::ChooseTool(tool) => {
                self.tool = tool;
                self.last_hand = self.hand();
            }
            Event::ChooseLength(length) => self.note_length = length,
            Event::ShiftOctave(by) => self.octave = (self.octave + by).clamp(*OCTAVES.start(), *OCTAVES.end()),
            Event::GoToBar(bar) => self.move_cursor(self.score().timeline.bar_start(bar)),
            Event::Step(count) => self.step(count),
            Event::NotePlayed(pitch, hand) => {
                effects.extend(self.add_note(self.cursor, pitch, hand.unwrap_or(self.hand())));
                self.is_entering_chord = self.error.is_none();
            }
            Event::AllKeysReleased => {
                if std::mem::take(&mut self.is_entering_chord) {
                    self.step(1);
                }
            }
            Event::DeleteBack => effects.extend(self.delete_back()),
            Event::ToggleAtCursor => effects.extend(self.toggle_obstacle(self.cursor)),
            Event::TapRuler(at) => self.move_cursor(self.snapped(at)),
            Event::TapKey(pitch) => effects.push(Effect::Sound(pitch)),
            Event::TapGrid(at, pitch) => {
                let at = self.snapped(at);
                if let Tool::Notes(hand) = self.tool {
                    effects.push(Effect::Sound(pitch));
                    effects.extend(self.add_note(at, pitch, hand));
                    self.move_cursor(at + self.note_length);
                } else {
                    effects.extend(self.toggle_obstacle(at));
                    self.move_cursor(at);
                }
            }
            Event::RemoveNote(note) => effects.extend(self.edit(|score| score.remove(&note))),
            Event::ReplaceNote { old, new } => effects.extend(self.edit(|score| {
                score.remove(&old);
                score.add(new);
            })),
        }
        effects
    }
}

impl Default for ScoreEditor {
    fn default() -> Self {
        Self {
            parsed: Rc::default(),
            error: None,
            cursor: 0,
            tool: Tool::Notes(Hand::Right),
            note_length: BEAT,
            octave: 4,
            text: Rc::default(),
            text_version: 0,
            opening_count: 0,
            last_hand: Hand::Right,
            is_entering_chord: false,
        }
    }
}

impl ScoreEditor {
    pub fn score(&self) -> &Score {
        &self.parsed.score
    }

    /// Whether the editor already knows this state of the document.
    pub fn has_text(&self, text: &Rc<str>, opening_count: u32) -> bool {
        Rc::ptr_eq(&self.text, text) && self.opening_count == opening_count
    }

    pub fn is_entering_chord(&self) -> bool {
        self.is_entering_chord
    }

    /// The hand that new notes go to, unless their keys say otherwise.
    pub fn hand(&self) -> Hand {
        if let Tool::Notes(hand) = self.tool { hand } else { Hand::Right }
    }

    /// Notes and the cursor snap to the multiples of this.
    pub fn grid(&self) -> Tick {
        if self.note_length < BEAT { self.note_length } else { BEAT / 2 }
    }

    pub fn keyboard(&self) -> KeyboardLayout {
        let key_ranges = Hand::BOTH.map(|hand| KeyRange::from_c(hand, self.octave - hand as i32));
        KeyboardLayout { key_ranges: key_ranges.to_vec(), key: self.score().key }
    }

    pub fn cursor_bar(&self) -> u32 {
        self.score().timeline.bar_at(self.cursor)
    }

    /// Playing starts at the cursor's bar, or at the beginning if the cursor is past the end.
    pub fn start_bar(&self) -> u32 {
        if self.cursor_bar() < self.score().bars() { self.cursor_bar() } else { 0 }
    }

    pub fn start_ms(&self) -> Ms {
        let timeline = &self.score().timeline;
        timeline.ms(timeline.bar_start(self.start_bar()), FULL_TEMPO)
    }

    /// The preview stops at the last note, because past it there would be nothing to see but the hero's cheer.
    pub fn preview_ms(&self) -> Ms {
        let last_start = self.score().notes.last().map_or(0, |last| last.start);
        self.score().timeline.ms(self.cursor.min(last_start), FULL_TEMPO)
    }

    fn snapped(&self, at: Tick) -> Tick {
        at / self.grid() * self.grid()
    }

    fn move_cursor(&mut self, to: impl Into<i64>) {
        self.cursor = to.into().clamp(0, (MAX_TICKS / 2).into()) as Tick;
    }

    fn step(&mut self, count: i64) {
        self.move_cursor(i64::from(self.cursor) + count * i64::from(self.note_length));
    }

    fn take_text(&mut self, text: Rc<str>, opening_count: u32) -> Option<Effect> {
        self.text = text;
        let is_first_text = self.text_version == 0;
        self.text_version += 1;
        if std::mem::replace(&mut self.opening_count, opening_count) != opening_count {
            // Nothing of one song may stay on screen with another, even if the new text has a mistake.
            self.cursor = 0;
            self.parsed = Rc::default();
        } else if self.text.len() > QUICK_PARSE_BYTES && !is_first_text {
            return Some(Effect::AwaitTypingPause { text_version: self.text_version });
        }
        self.parse();
        None
    }

    fn parse(&mut self) {
        self.error = None;
        if self.parsed.text == self.text {
            return;
        }
        match notation::read_draft(&self.text) {
            Ok((score, note_offsets)) => {
                self.parsed = Rc::new(ParsedText { score, note_offsets, text: self.text.clone() });
            }
            Err(error) => self.error = Some(error),
        }
    }

    /// Changes the score, and writes its text anew.
    fn edit(&mut self, change: impl FnOnce(&mut Score)) -> Option<Effect> {
        self.parse();
        if let Some(error) = &self.error {
            return Some(Effect::RefuseEdit(error.clone()));
        }
        let mut score = self.score().clone();
        change(&mut score);
        if score == *self.score() {
            return None;
        }
        self.text = notation::write(&score).into();
        self.parse();
        Some(Effect::SetText(self.text.clone()))
    }

    fn add_note(&mut self, at: Tick, pitch: Pitch, hand: Hand) -> Option<Effect> {
        let length = self.note_length;
        self.last_hand = hand;
        self.edit(|score| score.add(score.note(at, length, pitch, hand)))
    }

    fn delete_back(&mut self) -> Option<Effect> {
        let (mut cursor, hand) = (self.cursor, self.last_hand);
        let effect = self.edit(|score| {
            let own_notes = || score.notes.iter().copied().filter(|note| note.hand == hand);
            let Some(last) = own_notes().rfind(|note| note.start < cursor) else { return };
            cursor = last.start;
            for note in own_notes().filter(|note| note.start == last.start).collect::<Vec<_>>() {
                score.remove(&note);
            }
        });
        self.cursor = cursor;
        effect
    }

    fn toggle_obstacle(&mut self, at: Tick) -> Option<Effect> {
        let tool = self.tool;
        self.edit(|score| match tool {
            Tool::Notes(_) => {}
            Tool::Hazard(hazard) => score.toggle_hazard(at, hazard),
            Tool::Boss => {
                let bar = score.timeline.bar_at(at);
                score.mark_boss(bar..bar + 1, !score.bosses.iter().any(|boss| boss.contains(&at)));
            }
        })
    }
}

/// Whether the player has written anything of their own.
pub fn is_written(text: &str) -> bool {
    ![BLANK_TEXT.trim(), ""].contains(&text.trim())
}
