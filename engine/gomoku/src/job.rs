//! What the page asks of the engine's worker, and what it hears back.

use serde::{Deserialize, Serialize};

use super::puzzle::{self, Answer};
use super::review::{Verdict, review};
use super::search::{Clock, Engine, Limits, Position};
use super::{Game, Level, Point};

/// The transposition table of a worker.
pub const TABLE_BYTES: usize = 32 << 20;
const HINT_MS: u32 = 700;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    pub game: Game,
    pub task: Task,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    Move {
        level: Level,
        seed: u32,
    },
    Hint,
    Review,
    /// In a puzzle. Both have the length of the win that the player had.
    Answer(u32),
    Solve(u32),
    /// A search of so many positions from nothing, to be timed.
    Measure(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Report {
    /// The best move so far. The last one stands.
    Move(Point),
    Verdict(Verdict),
    Answer(Answer),
    Line(Vec<Point>),
    Measured {
        nodes: u64,
        ms: u32,
    },
    /// The last report of every job.
    Done,
}

impl Job {
    pub fn run(&self, engine: &mut Engine, clock: Clock, tell: &mut dyn FnMut(Report)) {
        let (game, position) = (&self.game, &mut Position::of(&self.game));
        let result = match self.task {
            Task::Review => {
                review(engine, game, |verdict| tell(Report::Verdict(verdict.clone())));
                None
            }
            _ if game.outcome().is_some() => None,
            Task::Move { level, seed } => level
                .choose(engine, position, seed.into(), clock, &mut |idea| tell(Report::Move(idea.best)))
                .map(Report::Move),
            Task::Hint => {
                engine.think(position, Limits::ms(HINT_MS), clock, &mut |_| {}).map(|it| Report::Move(it.best))
            }
            Task::Answer(length) => puzzle::answer(engine, game, length).map(Report::Answer),
            Task::Solve(length) => puzzle::solution(game, length).map(Report::Line),
            Task::Measure(nodes) => {
                engine.forget();
                let (start, thought) = (clock(), engine.think(position, Limits::nodes(nodes), clock, &mut |_| {}));
                thought.map(|it| Report::Measured { nodes: it.nodes, ms: clock() - start })
            }
        };
        result.into_iter().chain([Report::Done]).for_each(tell);
    }
}
