//! A room's chat.

use tessera_gomoku::online::{Line, Person, Request};

const MAX_LINES: usize = 200;

#[derive(Default)]
pub struct Chat {
    pub lines: Vec<Line>,
    pub unread_count: usize,
    pub is_muted: bool,
}

impl Chat {
    pub fn add(&mut self, line: Line, you: Option<&Person>) {
        if you.is_none_or(|you| you.name != line.from.name) {
            self.unread_count += 1;
        }
        self.lines.push(line);
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.unread_count = 0;
    }
}

/// The text in the message field stays until the server has taken it, so that a refused line is not lost.
#[derive(Default)]
pub struct MessageField {
    sent_text: String,
}

impl MessageField {
    pub fn submit(&mut self, text: String) -> Option<Request> {
        if text.trim().is_empty() {
            return None;
        }
        self.sent_text = text.clone();
        Some(Request::Say { text })
    }

    /// Returns whether the field, which holds `text`, is to be emptied now that this line has arrived.
    pub fn line_arrived(&mut self, line: &Line, you: &Person, text: &str) -> bool {
        line.from == *you && text == std::mem::take(&mut self.sent_text)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::guest;
    use super::*;

    fn line(name: &str, text: &str) -> Line {
        Line { from: guest(name), text: text.into() }
    }

    #[test]
    fn only_the_latest_lines_are_kept_and_only_other_peoples_are_unread() {
        let mut chat = Chat::default();
        for number in 0..300 {
            chat.add(line(["ann", "bob"][number % 2], &number.to_string()), Some(&guest("ann")));
        }
        assert_eq!((chat.lines.len(), chat.lines[0].text.as_str(), chat.unread_count), (MAX_LINES, "100", 150));
    }

    #[test]
    fn the_field_is_emptied_once_its_own_line_is_back_unless_the_player_has_typed_on() {
        let (mut field, ann) = (MessageField::default(), guest("ann"));
        assert_eq!(field.submit("  ".into()), None);
        assert_eq!(field.submit("hi".into()), Some(Request::Say { text: "hi".into() }));
        assert!(!field.line_arrived(&line("bob", "hi"), &ann, "hi"));
        assert!(field.line_arrived(&line("ann", "hi"), &ann, "hi"));
        field.submit("good".into());
        assert!(!field.line_arrived(&line("ann", "good"), &ann, "good move"));
    }
}
