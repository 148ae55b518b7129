//! Making a replay as a game is played, and watching one.

use super::game::Game;
use super::input::Input;
use super::replay::{MAX_INPUTS, Replay, ReplayError};

/// An event that is delivered up to this late still counts at its own time.
const GRACE_MS: u32 = 1000;
const INPUTS_BETWEEN_MARKS: usize = 256;

/// A game that is being played.
///
/// A frame may be drawn before an earlier event is delivered. So the game that is shown is only a forecast, from one
/// that stays behind until the inputs have caught up.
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

    /// Up to what is shown.
    pub fn replay(&self) -> Replay {
        Replay { duration_ms: self.shown.now_ms(), ..self.replay.clone() }
    }

    pub fn show(&mut self, at_ms: u32) {
        self.settled.advance(at_ms.saturating_sub(GRACE_MS));
        self.shown.advance(at_ms);
    }

    pub fn input(&mut self, at_ms: u32, input: Input) {
        self.settled.advance(at_ms);
        if self.settled.ending().is_none() {
            let input = if self.replay.inputs.len() + 1 < MAX_INPUTS { input } else { Input::Retire };
            self.replay.inputs.push((self.settled.now_ms(), input));
            self.settled.apply(input);
        }
        self.shown.clone_from(&self.settled);
    }
}

/// A replay that can be looked at at any moment.
pub struct Playback {
    replay: Replay,
    /// The game before input 0, 256 and so on.
    marks: Vec<Game>,
    /// The last moment that was looked at, and the number of inputs before it.
    game: Game,
    applied: usize,
}

impl Playback {
    pub fn new(replay: Replay) -> Self {
        let game = Game::new(replay.mode, replay.seed, replay.handling);
        Self { replay, marks: vec![game.clone()], game, applied: 0 }
    }

    pub fn replay(&self) -> &Replay {
        &self.replay
    }

    /// After every input up to and including that moment.
    pub fn at(&mut self, at_ms: u32) -> &Game {
        let at_ms = at_ms.min(self.replay.duration_ms);
        let due = self.replay.inputs.partition_point(|input| input.0 <= at_ms);
        let mark = (due / INPUTS_BETWEEN_MARKS).min(self.marks.len() - 1);
        if at_ms < self.game.now_ms() || mark * INPUTS_BETWEEN_MARKS > self.applied {
            (self.game, self.applied) = (self.marks[mark].clone(), mark * INPUTS_BETWEEN_MARKS);
        }
        for &(input_ms, input) in &self.replay.inputs[self.applied..due] {
            self.game.advance(input_ms);
            self.game.apply(input);
            self.applied += 1;
            if self.applied == self.marks.len() * INPUTS_BETWEEN_MARKS {
                self.marks.push(self.game.clone());
            }
        }
        self.game.advance(at_ms);
        &self.game
    }
}
