//! The editor's state: the score that its text comes to, the cursor and the tools, and the edits made with them.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::sleep;
use tessera_engine::piano::notation::{self, Places, ScoreError};
use tessera_engine::piano::{BEAT, Hand, Hazard, MAX_TICKS, Pitch, Score, Tick};

use super::draft::{self, TEXT};
use crate::piano::words;
use crate::ui::toast;

/// A longer text is read once the typing has stopped.
const QUICK_BYTES: usize = 20_000;
const PAUSE_MS: u32 = 350;
pub const LENGTHS: [Tick; 8] = [4 * BEAT, 3 * BEAT, 2 * BEAT, BEAT * 3 / 2, BEAT, BEAT / 2, BEAT / 3, BEAT / 4];

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Notes(Hand),
    Hazard(Hazard),
    Boss,
}

/// The last text that could be read.
#[derive(Default)]
pub struct Reading {
    pub score: Score,
    pub places: Places,
    text: Rc<str>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Desk {
    pub reading: Signal<Reading>,
    pub error: Signal<Option<ScoreError>>,
    pub cursor: Signal<Tick>,
    pub tool: Signal<Tool>,
    pub length: Signal<Tick>,
}

pub fn use_desk() -> Desk {
    let desk = Desk {
        reading: use_signal(Reading::default),
        error: use_signal(|| None),
        cursor: use_signal(|| 0),
        tool: use_signal(|| Tool::Notes(Hand::Right)),
        length: use_signal(|| BEAT),
    };
    use_resource(move || async move {
        if TEXT.read().len() > QUICK_BYTES {
            sleep(PAUSE_MS).await;
        }
        desk.read();
    });
    desk
}

impl Desk {
    /// Returns whether the text is a score.
    pub fn read(mut self) -> bool {
        let text = TEXT.peek().clone();
        let is_read = self.reading.peek().text == text;
        let error = if is_read {
            None
        } else {
            notation::read_draft(&text).map(|(score, places)| self.reading.set(Reading { score, places, text })).err()
        };
        if *self.error.peek() != error {
            self.error.set(error);
        }
        self.error.peek().is_none()
    }

    /// Changes the score and writes the text anew. A text with a slip in it is never written over.
    pub fn edit(self, change: impl FnOnce(&mut Score)) {
        if !self.read() {
            return self.error.peek().iter().for_each(|error| toast::failure(words::score_error(error)).show());
        }
        let mut score = self.reading.peek().score.clone();
        change(&mut score);
        if score != self.reading.peek().score {
            draft::set(&notation::write(&score));
            self.read();
        }
    }

    /// What notes and the cursor snap to.
    pub fn grid(self) -> Tick {
        Some(*self.length.peek()).filter(|&length| length < BEAT).unwrap_or(BEAT / 2)
    }

    pub fn move_cursor(mut self, to: i64) {
        self.cursor.set(to.clamp(0, (MAX_TICKS / 2).into()) as Tick);
    }

    /// Moves the cursor by the chosen length, forwards or back.
    pub fn step(self, direction: i64) {
        let to = i64::from(*self.cursor.peek()) + direction * i64::from(*self.length.peek());
        self.move_cursor(to);
    }

    pub fn hand(self) -> Hand {
        if let Tool::Notes(hand) = *self.tool.peek() { hand } else { Hand::Right }
    }

    pub fn add_note(self, at: Tick, pitch: Pitch, hand: Hand) {
        self.edit(|score| score.add(score.note(at, *self.length.peek(), pitch, hand)));
    }

    /// Takes away the last notes before the cursor, and goes back to where they began.
    pub fn delete_back(mut self) {
        let cursor = *self.cursor.peek();
        let last = self.reading.peek().score.notes.iter().map(|note| note.start).rfind(|&start| start < cursor);
        self.edit(|score| score.notes.retain(|note| Some(note.start) != last));
        self.cursor.set(last.unwrap_or(0));
    }

    /// Puts the chosen obstacle or a boss at a tick, or takes it away.
    pub fn place(self, at: Tick) {
        let tool = *self.tool.peek();
        self.edit(|score| match tool {
            Tool::Notes(_) => {}
            Tool::Hazard(hazard) => score.toggle_hazard(at, hazard),
            Tool::Boss => {
                let bar = score.timeline.bar_at(at);
                score.mark_boss(bar..bar + 1, !score.bosses.iter().any(|boss| boss.contains(&at)));
            }
        });
    }
}
