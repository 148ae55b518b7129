//! The jobs that the page gives to the engine's worker, and the reports that come back.

use serde::{Deserialize, Serialize};

use super::analysis::{self, Solution};
use super::opening::{Choice, Step};
use super::puzzle::{self, Answer};
use super::review::{Verdict, review};
use super::search::{AttackWith, Clock, Engine, Limits, Position, SearchResult};
use super::{Game, Level, Point, opening_step};

/// A worker's transposition table has this size.
pub const TABLE_BYTES: usize = 32 << 20;
const HINT_MS: u32 = 700;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Job {
    #[serde(with = "super::format::with_set_up")]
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
    /// The engine defends in a puzzle. The number is the length of the win that the player had before their move.
    Answer(u32),
    /// The engine finds a puzzle's solution, which has at most this length.
    Solve(u32),
    /// The engine reports its best lines, again and again as it sees further.
    Analyse,
    /// The engine looks for a forced win, and gives its proof.
    Prove(AttackWith),
    /// The engine times a search of this many positions, starting with an empty table.
    Measure(u64),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Report {
    /// This is the best move so far. The last one that is reported counts.
    Move(Point),
    /// An opening rule asks for this in place of a move.
    Choice(Choice),
    Verdict(Verdict),
    Answer(Answer),
    Line(Vec<Point>),
    BestLines(Vec<SearchResult>),
    Solution(Solution),
    Measured {
        nodes: u64,
        ms: u32,
    },
    /// Every job ends with this report.
    Done,
}

impl From<Step> for Report {
    fn from(step: Step) -> Self {
        match step {
            Step::Point(point) => Self::Move(point),
            Step::Choice(choice) => Self::Choice(choice),
        }
    }
}

impl Report {
    /// Returns the move or the choice that the report advises.
    pub fn step(self) -> Option<Step> {
        match self {
            Self::Move(point) => Some(point.into()),
            Self::Choice(choice) => Some(choice.into()),
            _ => None,
        }
    }
}

impl Job {
    pub fn run(&self, engine: &mut Engine, clock: Clock, send: &mut dyn FnMut(Report)) {
        let game = &self.game;
        let position = &mut Position::of(&self.game);
        let result = match self.task {
            Task::Review => {
                review(engine, game, |verdict| send(Report::Verdict(verdict.clone())));
                None
            }
            _ if game.outcome().is_some() => None,
            Task::Move { seed, .. } if game.stage().is_some() => {
                opening_step(engine, game, seed.into(), clock, Level::MAX_THINKING_MS).map(Report::from)
            }
            Task::Hint if game.stage().is_some() => {
                opening_step(engine, game, 0, clock, Level::MAX_THINKING_MS).map(Report::from)
            }
            Task::Move { level, seed } => level
                .choose(engine, position, seed.into(), clock, &mut |progress| send(Report::Move(progress.best)))
                .map(Report::Move),
            Task::Hint => {
                engine.think(position, Limits::ms(HINT_MS), clock, &mut |_| {}).map(|it| Report::Move(it.best))
            }
            Task::Analyse => {
                analysis::analyse(engine, game, |lines| send(Report::BestLines(lines)));
                None
            }
            Task::Prove(threats) => Some(Report::Solution(analysis::solve(game, threats))),
            Task::Answer(length) => puzzle::answer(engine, game, length).map(Report::Answer),
            Task::Solve(length) => puzzle::solution(game, length).map(Report::Line),
            Task::Measure(nodes) => {
                engine.clear_table();
                let start = clock();
                let searched = engine.think(position, Limits::nodes(nodes), clock, &mut |_| {});
                searched.map(|it| Report::Measured { nodes: it.nodes, ms: clock() - start })
            }
        };
        if let Some(report) = result {
            send(report);
        }
        send(Report::Done);
    }
}
