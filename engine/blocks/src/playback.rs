//! Making a replay as a game is played, and watching one.

use super::game::Game;
use super::input::Input;
use super::replay::{MAX_INPUTS, Replay, ReplayError};

/// An event that is delivered up to this late still counts at its own time.
const MAX_INPUT_DELAY_MS: u32 = 1000;
const INPUTS_BETWEEN_CHECKPOINTS: usize = 256;

/// A recording is a game that is being played, together with its inputs so far.
///
/// A frame may be drawn before an earlier event is delivered. The `shown` game is therefore only a forecast. Inputs
/// are applied to the `settled` game, which stays behind so that late ones still count at their own times.
#[derive(Clone, Debug)]
pub struct Recording {
    replay: Replay,
    settled: Game,
    shown: Game,
}

impl Recording {
    /// Goes on from where a replay stops.
    pub fn new(replay: Replay) -> Result<Self, ReplayError> {
        let settled = replay.play()?;
        Ok(Self { replay, shown: settled.clone(), settled })
    }

    pub fn game(&self) -> &Game {
        &self.shown
    }

    /// Returns the replay up to the moment that is shown.
    pub fn replay(&self) -> Replay {
        Replay { duration_ms: self.shown.now_ms(), ..self.replay.clone() }
    }

    pub fn advance(&mut self, at_ms: u32) {
        self.settled.advance(at_ms.saturating_sub(MAX_INPUT_DELAY_MS));
        self.shown.advance(at_ms);
    }

    pub fn input(&mut self, at_ms: u32, input: Input) {
        self.settled.advance(at_ms);
        if self.settled.ending().is_none() {
            let input = if self.replay.inputs.len() + 1 < MAX_INPUTS { input } else { Input::EndGame };
            self.replay.inputs.push((self.settled.now_ms(), input));
            self.settled.apply(input);
        }
        self.shown.clone_from(&self.settled);
    }
}

/// A playback shows a replay at any moment, and seeks in both directions.
pub struct Playback {
    replay: Replay,
    /// These are the games before input 0, 256 and so on, from which seeking starts.
    checkpoints: Vec<Game>,
    game: Game,
    applied_inputs: usize,
}

impl Playback {
    pub fn new(replay: Replay) -> Self {
        let game = Game::new(replay.mode, replay.seed, replay.handling);
        Self { replay, checkpoints: vec![game.clone()], game, applied_inputs: 0 }
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// Returns the game at the moment that was last asked for.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Returns the game after every input up to and including a moment.
    pub fn at(&mut self, at_ms: u32) -> &Game {
        let at_ms = at_ms.min(self.replay.duration_ms);
        let due = self.replay.inputs.partition_point(|input| input.0 <= at_ms);
        let checkpoint = (due / INPUTS_BETWEEN_CHECKPOINTS).min(self.checkpoints.len() - 1);
        if at_ms < self.game.now_ms() || checkpoint * INPUTS_BETWEEN_CHECKPOINTS > self.applied_inputs {
            self.game = self.checkpoints[checkpoint].clone();
            self.applied_inputs = checkpoint * INPUTS_BETWEEN_CHECKPOINTS;
        }
        for &(input_ms, input) in &self.replay.inputs[self.applied_inputs..due] {
            self.game.advance(input_ms);
            self.game.apply(input);
            self.applied_inputs += 1;
            if self.applied_inputs == self.checkpoints.len() * INPUTS_BETWEEN_CHECKPOINTS {
                self.checkpoints.push(self.game.clone());
            }
        }
        self.game.advance(at_ms);
        &self.game
    }
}
