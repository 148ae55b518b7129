//! The line that is being typed.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use tessera_engine::gomoku::online::MAX_CHAT_CHARS;

/// Room for the longest chat line and its command.
const MAX_CHARS: usize = MAX_CHAT_CHARS + 20;

#[derive(Default)]
pub struct Editor {
    /// Before the cursor, and from it on.
    pub before: String,
    pub after: String,
    last: String,
}

impl Editor {
    pub fn is_empty(&self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }

    /// Gives the line when it is entered.
    pub fn press(&mut self, key: &KeyEvent) -> Option<String> {
        let Self { before, after, last } = self;
        let first_after = |after: &mut String| (!after.is_empty()).then(|| after.remove(0));
        // AltGr comes as Control with Alt.
        match (key.code, key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL) {
            (KeyCode::Enter, _) | (KeyCode::Char('j' | 'm'), true) => {
                *last = std::mem::take(before) + &std::mem::take(after);
                return Some(last.clone());
            }
            (KeyCode::Char(letter), false)
                if !letter.is_control() && before.chars().chain(after.chars()).count() < MAX_CHARS =>
            {
                before.push(letter)
            }
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => drop(before.pop()),
            (KeyCode::Delete, _) | (KeyCode::Char('d'), true) => drop(first_after(after)),
            (KeyCode::Left, _) => before.pop().into_iter().for_each(|letter| after.insert(0, letter)),
            (KeyCode::Right, _) => before.extend(first_after(after)),
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => *after = std::mem::take(before) + after,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => before.push_str(&std::mem::take(after)),
            (KeyCode::Up, _) => (*before, *after) = (last.clone(), String::new()),
            (KeyCode::Char('u'), true) => before.clear(),
            _ => {}
        }
        None
    }
}
