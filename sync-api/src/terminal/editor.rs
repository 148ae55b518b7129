//! Edits the line that the player is typing.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tessera_engine::gomoku::online::MAX_CHAT_CHARS;

/// This is enough for the longest chat line and its command.
const MAX_CHARS: usize = MAX_CHAT_CHARS + 20;

#[derive(Default)]
pub struct LineEditor {
    /// This is the text before the cursor.
    pub before: String,
    /// This is the text from the cursor on.
    pub after: String,
    /// The Up key brings back this line, which was the last to be entered.
    last: String,
}

impl LineEditor {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// Applies a key, and returns the line if the key has entered it.
    pub fn press(&mut self, key: &KeyEvent) -> Option<String> {
        let Self { before, after, last } = self;
        // AltGr is reported as Control with Alt, and must not count as Control.
        let is_control = key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL;
        match (key.code, is_control) {
            (KeyCode::Enter, _) | (KeyCode::Char('j' | 'm'), true) => {
                *last = std::mem::take(before) + &std::mem::take(after);
                return Some(last.clone());
            }
            (KeyCode::Char(letter), false)
                if !letter.is_control() && before.chars().chain(after.chars()).count() < MAX_CHARS =>
            {
                before.push(letter)
            }
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
                before.pop();
            }
            (KeyCode::Delete, _) | (KeyCode::Char('d'), true) if !after.is_empty() => {
                after.remove(0);
            }
            (KeyCode::Left, _) => {
                if let Some(letter) = before.pop() {
                    after.insert(0, letter);
                }
            }
            (KeyCode::Right, _) if !after.is_empty() => before.push(after.remove(0)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => *after = std::mem::take(before) + after,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => before.push_str(&std::mem::take(after)),
            (KeyCode::Up, _) => {
                before.clone_from(last);
                after.clear();
            }
            (KeyCode::Char('u'), true) => before.clear(),
            _ => {}
        }
        None
    }
}
