//! The editor's state: the score that its text comes to, the cursor and the tools, and the edits made with them.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::sleep;
use tessera_piano::notation::{self, Places, ScoreError};
use tessera_piano::{BEAT, Hand, Hazard, MAX_TICKS, Pitch, Score, Tick};

use super::draft::{self, OPENINGS, TEXT};
use crate::games::piano::screens::words;
use crate::kit::ui::toast;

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
    /// That of the last note that was entered, or of the tool that was chosen since.
    last_hand: CopyValue<Hand>,
}

pub fn use_desk() -> Desk {
    let mut desk = Desk {
        reading: use_signal(Reading::default),
        error: use_signal(|| None),
        cursor: use_signal(|| 0),
        tool: use_signal(|| Tool::Notes(Hand::Right)),
        length: use_signal(|| BEAT),
        last_hand: use_hook(|| CopyValue::new(Hand::Right)),
    };
    use_effect(move || desk.last_hand.set(desk.tool.with(|_| desk.hand())));
    // Nothing of one song stays on screen with another.
    let mut openings = use_hook(|| CopyValue::new(*OPENINGS.peek()));
    use_effect(move || {
        if openings.replace(OPENINGS()) != OPENINGS() {
            desk.cursor.set(0);
            desk.reading.set(Reading::default());
            desk.read();
        }
    });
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

    pub fn add_note(mut self, at: Tick, pitch: Pitch, hand: Hand) {
        self.last_hand.set(hand);
        self.edit(|score| score.add(score.note(at, *self.length.peek(), pitch, hand)));
    }

    /// Takes away one hand's last notes before the cursor, and goes back to where they began.
    pub fn delete_back(mut self) {
        let (cursor, hand) = (*self.cursor.peek(), self.last_hand.cloned());
        let mut last = None;
        self.edit(|score| {
            let before: Vec<_> =
                score.notes.iter().copied().filter(|note| note.hand == hand && note.start < cursor).collect();
            last = before.last().map(|note| note.start);
            before.iter().filter(|note| Some(note.start) == last).for_each(|note| score.remove(note));
        });
        last.inspect(|&start| self.cursor.set(start));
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
