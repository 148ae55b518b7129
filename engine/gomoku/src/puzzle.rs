//! Puzzles: the player to move wins by unbroken threats.

use serde::{Deserialize, Serialize};
use tessera_core::digest::digest;

use super::format::moves;
use super::review::{Mark, Verdict};
use super::search::{AttackWith, Engine, Limits, MAX_LENGTH, Position, Solver};
use super::{Game, Point, Rule, Stone};

/// This is far more than any puzzle took to prove, so that a right move is never called wrong.
const ANSWER_NODES: u64 = 4_000_000;
/// A win that takes this many more moves than the shortest is still accepted.
const EXTRA_MOVES_ALLOWED: u32 = 3;
const MAX_FROM_ONE_GAME: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    pub game: Game,
    /// This is the length of the shortest win, counted as in [`super::search::Proof::length`].
    pub length: u32,
}

/// The defender's answer to a move in a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Answer {
    /// The defender plays this point. The attacker can still win, in this many more moves.
    Resists(Point, u32),
    /// The defender plays this point, and the attacker's win is gone.
    Escapes(Point),
}

impl Puzzle {
    /// Lists the generated puzzles of Freestyle and then those of Renju, each from the shortest. A line of their files has
    /// a length and the moves.
    pub fn built_in() -> impl Iterator<Item = Self> {
        let files = [
            (Rule::Freestyle, include_str!("puzzles-freestyle.txt")),
            (Rule::Renju, include_str!("puzzles-renju.txt")),
        ];
        files.into_iter().flat_map(|(rule, file)| {
            file.lines().filter_map(move |line| {
                let (length, text) = line.split_once(' ')?;
                Some(Self { game: moves::read(text, rule).ok()?, length: length.parse().ok()? })
            })
        })
    }

    /// The same position has the same id on every device.
    pub fn id(&self) -> String {
        format!("{:016x}", digest(&[self.game.rule().id().as_bytes(), moves::write_game(&self.game).as_bytes()]))
    }

    /// Makes puzzles of the wins that the player's colours missed in a reviewed game. A win that was missed move after
    /// move counts once.
    pub fn missed(game: &Game, verdicts: &[Verdict], is_own: impl Fn(Stone) -> bool) -> Vec<Self> {
        let mut missed: Vec<&Verdict> =
            verdicts.iter().filter(|it| it.mark == Some(Mark::MissedWin) && is_own(Stone::after(it.ply))).collect();
        missed.sort_by_key(|it| (it.ply % 2, it.ply));
        missed.dedup_by_key(|it| (it.ply % 2, it.line.first()));
        let puzzles = missed.into_iter().filter_map(|it| Some(Self { game: game.after(it.ply), length: it.win_in? }));
        puzzles.take(MAX_FROM_ONE_GAME).collect()
    }
}

/// Asks a solver for threes and fours, and then one for fours alone. A long win by fours may be out of the first one's
/// reach.
fn ask_both_solvers<T>(mut ask: impl FnMut(Solver) -> Option<T>) -> Option<T> {
    [AttackWith::ThreesAndFours, AttackWith::Fours]
        .into_iter()
        .find_map(|threats| ask(Solver::new(threats, ANSWER_NODES)))
}

/// Finds the defender's answer. The attacker has just moved, and had a win of `length` moves before that.
pub fn answer(engine: &mut Engine, game: &Game, length: u32) -> Option<Answer> {
    let mut position = Position::of(game);
    let max_length = length.saturating_add(EXTRA_MOVES_ALLOWED).min(MAX_LENGTH);
    match ask_both_solvers(|mut solver| solver.best_defence(&mut position, max_length).ok()?) {
        Some((point, left)) => Some(Answer::Resists(point, left)),
        None => Some(Answer::Escapes(engine.think(&mut position, Limits::nodes(100_000), &|| 0, &mut |_| {})?.best)),
    }
}

/// Finds the winning line for the player to move.
pub fn solution(game: &Game, length: u32) -> Option<Vec<Point>> {
    Some(ask_both_solvers(|mut solver| solver.solve(&mut Position::of(game), length).ok()?)?.line)
}
