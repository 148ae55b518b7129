//! A replay stores a game as its inputs, and encodes them as bytes.
//!
//! Each input is a LEB128 number: the milliseconds since the last one, times 32, plus its code. `SetHandling` is
//! followed by three more numbers, which are its times.

use tessera_core::varint;

use super::game::{Game, Summary};
use super::input::{Handling, Input, Side};
use super::mode::Mode;
use super::piece::Rotation;

/// A game ends by itself at either limit, which bounds the work of checking it.
pub const MAX_DURATION_MS: u32 = 6 * 60 * 60 * 1000;
pub const MAX_INPUTS: usize = 200_000;

/// An input's index here is its code. `SetHandling` has the next code after these.
const INPUTS: [Input; 16] = [
    Input::Shift(Side::Left, true),
    Input::Shift(Side::Left, false),
    Input::Shift(Side::Right, true),
    Input::Shift(Side::Right, false),
    Input::SoftDrop(true),
    Input::SoftDrop(false),
    Input::HardDrop,
    Input::Turn(Rotation::Clockwise),
    Input::Turn(Rotation::Anticlockwise),
    Input::Turn(Rotation::Half),
    Input::Hold,
    Input::Nudge(Side::Left),
    Input::Nudge(Side::Right),
    Input::NudgeDown,
    Input::Undo,
    Input::EndGame,
];

impl Input {
    /// Returns the number, below 32, that stands for this input in a replay.
    pub fn code(self) -> u32 {
        INPUTS.iter().position(|&known| known == self).unwrap_or(INPUTS.len()) as u32
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplayError {
    #[error("input {0} is cut short or too large")]
    Garbled(usize),
    #[error("input {0} is of no known kind")]
    Unknown(usize),
    #[error("input {0} comes after the limit of six hours")]
    TooLong(usize),
    #[error("there are more inputs than the limit of 200,000")]
    TooMany,
    #[error("DAS, ARR and soft drop are each 0 to 1,000 ms")]
    Handling,
    #[error("input {0} comes after the game has ended")]
    AfterEnd(usize),
    #[error("the game has not ended at the time that it claims")]
    Unfinished,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub mode: Mode,
    pub seed: u64,
    /// The game starts with this handling, and an input may change it.
    pub handling: Handling,
    /// Each input has its time in milliseconds. The times never decrease.
    pub inputs: Vec<(u32, Input)>,
    pub duration_ms: u32,
}

impl Replay {
    pub fn new(mode: Mode, seed: u64, handling: Handling) -> Self {
        Self { mode, seed, handling, inputs: Vec::new(), duration_ms: 0 }
    }

    pub fn input_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(2 * self.inputs.len());
        let mut last_ms = 0;
        for &(at_ms, input) in &self.inputs {
            varint::write(&mut bytes, (at_ms - last_ms) * 32 + input.code());
            last_ms = at_ms;
            if let Input::SetHandling(Handling { das, arr, soft }) = input {
                for ms in [das, arr, soft] {
                    varint::write(&mut bytes, ms.into());
                }
            }
        }
        bytes
    }

    /// Inputs are numbered from 1 in errors.
    pub fn read_inputs(mut bytes: &[u8]) -> Result<Vec<(u32, Input)>, ReplayError> {
        let mut inputs = Vec::with_capacity(bytes.len().min(MAX_INPUTS));
        let mut at_ms = 0;
        while !bytes.is_empty() {
            let place = inputs.len() + 1;
            let mut number = || varint::read(&mut bytes).ok_or(ReplayError::Garbled(place));
            let first = number()?;
            let mut ms =
                || u16::try_from(number()?).ok().filter(|ms| Handling::RANGE.contains(ms)).ok_or(ReplayError::Handling);
            let input = match first as usize % 32 {
                code if code == INPUTS.len() => Input::SetHandling(Handling { das: ms()?, arr: ms()?, soft: ms()? }),
                code => *INPUTS.get(code).ok_or(ReplayError::Unknown(place))?,
            };
            at_ms += first / 32;
            if at_ms > MAX_DURATION_MS {
                return Err(ReplayError::TooLong(place));
            }
            if place > MAX_INPUTS {
                return Err(ReplayError::TooMany);
            }
            inputs.push((at_ms, input));
        }
        Ok(inputs)
    }

    /// Returns the game after all the inputs, at the end of the replay's duration.
    pub fn play(&self) -> Result<Game, ReplayError> {
        if !self.handling.is_valid() {
            return Err(ReplayError::Handling);
        }
        let mut game = Game::new(self.mode, self.seed, self.handling);
        for (index, &(at_ms, input)) in self.inputs.iter().enumerate() {
            game.advance(at_ms);
            if game.ending().is_some() {
                return Err(ReplayError::AfterEnd(index + 1));
            }
            game.apply(input);
        }
        game.advance(self.duration_ms);
        Ok(game)
    }

    /// Plays the replay, checks that its game has ended, and returns the figures.
    pub fn verify(&self) -> Result<Summary, ReplayError> {
        let game = self.play()?;
        if game.ending().is_some() { Ok(game.summary()) } else { Err(ReplayError::Unfinished) }
    }
}
