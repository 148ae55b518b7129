//! Shows events on a full screen if there is a terminal, and as plain lines otherwise.

use std::io::{IsTerminal, Write};

use tessera_engine::gomoku::online::Event;

use super::input::Input;
use super::screen::Screen;
use crate::rooms::text;

pub enum Interface {
    FullScreen(Box<Screen>),
    PlainLines,
}

impl Interface {
    pub fn open() -> std::io::Result<Self> {
        let has_terminal = std::io::stdin().is_terminal()
            && std::io::stdout().is_terminal()
            && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
        Ok(if has_terminal { Self::FullScreen(Box::new(Screen::open()?)) } else { Self::PlainLines })
    }

    pub fn is_full_screen(&self) -> bool {
        matches!(self, Self::FullScreen(_))
    }

    pub fn show(&mut self, event: &Event) -> std::io::Result<()> {
        match self {
            Self::FullScreen(screen) => screen.show(event)?,
            Self::PlainLines => {
                for line in text::transcript(event) {
                    writeln!(std::io::stdout(), "{line}")?;
                }
            }
        }
        Ok(())
    }

    /// Shows a line that comes from the client itself.
    pub fn note(&mut self, text: &str) -> std::io::Result<()> {
        self.show(&Event::Help { lines: vec![text.into()] })
    }

    /// Returns the input that the client must act on, or `None` for a key that only edits the line.
    pub fn interpret(&mut self, input: Option<Input>) -> std::io::Result<Option<Input>> {
        match (input, self) {
            (Some(Input::Key(key)), Self::FullScreen(screen)) => screen.press(&key),
            (input, _) => Ok(input.or(Some(Input::End))),
        }
    }

    /// Draws the screen again, because clocks and countdowns move between events.
    pub fn refresh(&mut self) -> std::io::Result<()> {
        if let Self::FullScreen(screen) = self { screen.draw() } else { Ok(()) }
    }
}
