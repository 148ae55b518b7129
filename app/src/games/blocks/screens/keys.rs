//! What the player can ask for, and which keys ask for it.

use tessera_blocks::{Handling, Input, Mode, Side, Spin};

use crate::games::blocks::msg;
use crate::games::blocks::screens::preferences::{BLOCKS_ARR, BLOCKS_DAS, BLOCKS_KEYS, BLOCKS_SOFT};
use crate::kit::preferences::Preference;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Left,
    Right,
    SoftDrop,
    HardDrop,
    Clockwise,
    Anticlockwise,
    Half,
    Hold,
    Undo,
    Pause,
    Restart,
}

/// The setting's form: for each action in order, the codes of its physical keys.
const USUAL_KEYS: &str =
    "ArrowLeft,ArrowRight,ArrowDown,Space,ArrowUp KeyX,KeyZ,KeyA,KeyC ShiftLeft,KeyU Backspace,KeyP Escape,KeyR";

impl Action {
    pub const ALL: [Self; 11] = [
        Self::Left,
        Self::Right,
        Self::SoftDrop,
        Self::HardDrop,
        Self::Clockwise,
        Self::Anticlockwise,
        Self::Half,
        Self::Hold,
        Self::Undo,
        Self::Pause,
        Self::Restart,
    ];

    pub fn name(self) -> &'static str {
        let names = [
            msg::blocks_left,
            msg::blocks_right,
            msg::blocks_soft_drop,
            msg::blocks_hard_drop,
            msg::blocks_clockwise,
            msg::blocks_anticlockwise,
            msg::blocks_half_turn,
            msg::blocks_hold,
            msg::undo,
            msg::pause,
            msg::blocks_restart,
        ];
        names[self as usize]()
    }

    pub fn is_in(self, mode: Mode) -> bool {
        match self {
            Self::SoftDrop | Self::Half | Self::Hold => mode.is_modern(),
            Self::Undo => mode == Mode::Zen,
            _ => true,
        }
    }

    /// Classic has no soft drop, and its key turns anticlockwise there.
    pub fn under(self, mode: Mode) -> Self {
        if self == Self::SoftDrop && !mode.is_modern() { Self::Anticlockwise } else { self }
    }

    pub fn can_be_held(self) -> bool {
        self.input(false).is_some()
    }

    pub fn input(self, is_down: bool) -> Option<Input> {
        match self {
            Self::Left => Some(Input::Shift(Side::Left, is_down)),
            Self::Right => Some(Input::Shift(Side::Right, is_down)),
            Self::SoftDrop => Some(Input::SoftDrop(is_down)),
            _ if !is_down => None,
            Self::HardDrop => Some(Input::HardDrop),
            Self::Clockwise => Some(Input::Turn(Spin::Clockwise)),
            Self::Anticlockwise => Some(Input::Turn(Spin::Anticlockwise)),
            Self::Half => Some(Input::Turn(Spin::Half)),
            Self::Hold => Some(Input::Hold),
            Self::Undo => Some(Input::Undo),
            Self::Pause | Self::Restart => None,
        }
    }
}

/// An action that the setting does not reach, as one added since, has its usual keys.
fn bindings() -> Vec<String> {
    let chosen = BLOCKS_KEYS.text();
    let mut chosen = chosen.split(',').filter(|_| !chosen.is_empty());
    USUAL_KEYS.split(',').map(|usual| chosen.next().unwrap_or(usual).to_owned()).collect()
}

pub fn action_of(code: &str) -> Option<Action> {
    bindings().iter().position(|codes| codes.split_whitespace().any(|it| it == code)).map(|index| Action::ALL[index])
}

/// Gives an action this one key, and takes the key from any other.
pub fn bind(action: Action, code: &str) {
    let without = |codes: &String| codes.split_whitespace().filter(|&it| it != code).collect::<Vec<_>>().join(" ");
    let mut bindings: Vec<String> = bindings().iter().map(without).collect();
    bindings[action as usize] = code.into();
    BLOCKS_KEYS.choose(&bindings.join(","));
}

/// The keys of an action under a mode's rules, as they are printed.
pub fn caps(action: Action, mode: Mode) -> Vec<String> {
    let cap = |code: &str| match ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"].iter().position(|&it| it == code) {
        Some(index) => ["←", "→", "↑", "↓"][index].to_owned(),
        None => code
            .trim_start_matches("Key")
            .trim_start_matches("Digit")
            .replace("Escape", "Esc")
            .replace("ShiftLeft", "Shift"),
    };
    let own = Action::ALL.into_iter().zip(bindings()).filter(|(other, _)| other.under(mode) == action);
    own.flat_map(|(_, codes)| codes.split_whitespace().map(cap).collect::<Vec<_>>()).collect()
}

pub fn handling() -> Handling {
    let usual = Handling::default();
    let ms = |setting: &Preference, usual| {
        setting.text().parse().ok().filter(|ms| Handling::RANGE.contains(ms)).unwrap_or(usual)
    };
    Handling { das: ms(&BLOCKS_DAS, usual.das), arr: ms(&BLOCKS_ARR, usual.arr), soft: ms(&BLOCKS_SOFT, usual.soft) }
}
