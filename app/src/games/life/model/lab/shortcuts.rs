//! Says which command a key gives in the Lab.

use tessera_life::Turn;
use tessera_life::lab::protocol::{Command, Controls, Tool};

/// This says what has the keyboard's focus, which decides the keys that are left for the Lab.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Focus {
    #[default]
    Board,
    /// A button, a link or a box to tick needs the arrows, Enter and Space.
    Button,
    /// A drop-down list also needs the letters, which jump to its options.
    DropDown,
    /// A text field or a dialog needs every key.
    TextFieldOrDialog,
}

#[derive(Default)]
pub struct KeyPress {
    /// Keys are named as in the browser's keyboard events.
    pub key: String,
    /// The command key is Ctrl, or Cmd on a Mac.
    pub has_command_key: bool,
    pub has_shift: bool,
    pub has_alt: bool,
    pub focus: Focus,
    /// If text on the page is selected, Ctrl+C copies that text and not the board.
    pub is_text_selected: bool,
}

impl KeyPress {
    /// Returns `None` for a key that is left to the browser.
    pub fn command(&self, controls: &Controls) -> Option<Command> {
        let key = self.key.to_lowercase();
        match self.focus {
            Focus::TextFieldOrDialog => None,
            _ if self.has_command_key => self.editing_command(&key, controls),
            _ if self.has_alt => None,
            Focus::DropDown => None,
            Focus::Button => self.general_command(&key, controls),
            Focus::Board => self.cursor_command(&key, controls).or_else(|| self.general_command(&key, controls)),
        }
    }

    fn editing_command(&self, key: &str, controls: &Controls) -> Option<Command> {
        Some(match key {
            "z" if !self.has_shift => Command::Undo,
            "z" | "y" => Command::Redo,
            "a" => Command::SelectAll,
            "c" if !self.is_text_selected => Command::Copy,
            "x" if controls.selection.is_some() => Command::Cut,
            _ => return None,
        })
    }

    fn cursor_command(&self, key: &str, controls: &Controls) -> Option<Command> {
        let move_cursor = |dx, dy| Command::MoveCursor(dx, dy, self.has_shift);
        Some(match key {
            "arrowleft" => move_cursor(-1, 0),
            "arrowright" => move_cursor(1, 0),
            "arrowup" => move_cursor(0, -1),
            "arrowdown" => move_cursor(0, 1),
            "enter" => Command::ApplyAtCursor,
            " " => Command::Run(!controls.is_running),
            _ => return None,
        })
    }

    fn general_command(&self, key: &str, controls: &Controls) -> Option<Command> {
        Some(match key {
            "escape" => Command::Escape,
            "delete" | "backspace" if controls.selection.is_some() => Command::Clear,
            "." => Command::Step,
            "," => Command::StepBack,
            "]" => Command::Speed(controls.speed + 1),
            "[" => Command::Speed(controls.speed - 1),
            "+" | "=" => Command::Zoom(2.0, None),
            "-" => Command::Zoom(0.5, None),
            "f" => Command::Fit,
            "i" => Command::Identify,
            "r" => Command::Turn(if self.has_shift { Turn::Anticlockwise } else { Turn::Clockwise }),
            "x" => Command::Turn(Turn::LeftRight),
            "y" => Command::Turn(Turn::TopBottom),
            "d" => Command::Tool(Tool::Draw),
            "e" => Command::Tool(Tool::Erase),
            "h" => Command::Tool(Tool::Pan),
            "s" => Command::Tool(Tool::Select),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Reads a key such as `Ctrl Shift Z`.
    fn press(keys: &str) -> KeyPress {
        KeyPress {
            key: keys.rsplit(' ').next().unwrap().replace("Space", " "),
            has_command_key: keys.contains("Ctrl "),
            has_shift: keys.contains("Shift "),
            has_alt: keys.contains("Alt "),
            ..KeyPress::default()
        }
    }

    #[test]
    fn modifiers_change_what_a_key_does() {
        for (keys, expected) in [
            ("Ctrl z", Some(Command::Undo)),
            ("Ctrl Shift Z", Some(Command::Redo)),
            ("Ctrl y", Some(Command::Redo)),
            ("y", Some(Command::Turn(Turn::TopBottom))),
            ("r", Some(Command::Turn(Turn::Clockwise))),
            ("Shift R", Some(Command::Turn(Turn::Anticlockwise))),
            ("Shift ArrowLeft", Some(Command::MoveCursor(-1, 0, true))),
            ("Ctrl r", None),
            ("Ctrl v", None),
            ("Alt ArrowLeft", None),
        ] {
            assert_eq!(press(keys).command(&Controls::default()), expected, "{keys}");
        }
    }

    #[test]
    fn the_focused_control_keeps_the_keys_that_work_it() {
        for (focus, expected) in [
            (Focus::Board, [true, true, true, true]),
            (Focus::Button, [false, false, true, true]),
            (Focus::DropDown, [false, false, false, true]),
            (Focus::TextFieldOrDialog, [false, false, false, false]),
        ] {
            let works = |keys| KeyPress { focus, ..press(keys) }.command(&Controls::default()).is_some();
            assert_eq!(["Space", "ArrowUp", "f", "Ctrl z"].map(works), expected, "{focus:?}");
        }
    }

    #[test]
    fn no_key_removes_cells_without_a_selection() {
        let selected = Controls { selection: Some(("2".into(), "3".into())), ..Controls::default() };
        for (keys, command) in [("Delete", Command::Clear), ("Backspace", Command::Clear), ("Ctrl x", Command::Cut)] {
            assert_eq!(press(keys).command(&Controls::default()), None);
            assert_eq!(press(keys).command(&selected), Some(command));
        }
    }

    #[test]
    fn space_and_the_brackets_go_on_from_the_present_state() {
        let running = Controls { is_running: true, speed: 3, ..Controls::default() };
        let commands = ["Space", "[", "]"].map(|keys| press(keys).command(&running).unwrap());
        assert_eq!(commands, [Command::Run(false), Command::Speed(2), Command::Speed(4)]);
    }

    #[test]
    fn selected_text_is_copied_in_place_of_the_board() {
        assert_eq!(press("Ctrl c").command(&Controls::default()), Some(Command::Copy));
        assert_eq!(KeyPress { is_text_selected: true, ..press("Ctrl c") }.command(&Controls::default()), None);
    }
}
