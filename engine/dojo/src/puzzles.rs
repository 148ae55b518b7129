//! Finds puzzles in games between the middle levels.

use std::collections::BTreeMap;

use tessera_core::random::Random;
use tessera_gomoku::format::moves;
use tessera_gomoku::search::{AttackWith, ForcedReply, Position, Solver, Threat};
use tessera_gomoku::{Game, Level, Point, Rule, Stone};

use crate::ladder::{Entrant, play_to_the_end};

const LENGTHS: std::ops::RangeInclusive<u32> = 2..=11;
const STONES: std::ops::Range<usize> = 10..44;
const SOLVER_NODES: u64 = 300_000;

/// Returns the length of the shortest win, if only one first move gives it.
fn length(game: &Game) -> Option<u32> {
    let mut position = Position::of(game);
    let mut solver = Solver::new(AttackWith::ThreesAndFours, SOLVER_NODES);
    if position.forced_reply() != ForcedReply::None {
        return None;
    }
    let length = solver.solve(&mut position, *LENGTHS.end()).ok()??.length;
    let threats = position.points(game.turn(), Threat::Three);
    let mut wins = |point: &Point| position.after(*point, |it| solver.best_defence(it, length - 1)) != Ok(None);
    (LENGTHS.contains(&length)
        && threats.filter(|&point| game.check(point).is_ok()).filter(|point| wins(point)).count() == 1)
        .then_some(length)
}

/// Returns the length as [`length`] does, but for Renju only if the forbidden moves change it.
fn length_if_typical(game: &Game) -> Option<u32> {
    let found = length(game)?;
    let mut free = Position::of(&Game::set_up(Rule::Freestyle, game.board().clone(), game.turn()));
    let mut length_in_freestyle =
        || Solver::new(AttackWith::ThreesAndFours, SOLVER_NODES).solve(&mut free, found).map(|it| Some(it?.length));
    (game.rule() != Rule::Renju || length_in_freestyle().is_ok_and(|it| it != Some(found))).then_some(found)
}

/// Returns the contents of one of the engine's files of puzzles.
pub fn generate(rule: Rule, of_each_length: usize) -> String {
    let mut random = Random::new(1);
    let mut found = BTreeMap::<u32, Vec<String>>::new();
    let mut entrants = [3, 4].map(|number| Entrant::new(Level::try_from(number).expect("a level")));
    while LENGTHS.into_iter().any(|length| found.get(&length).is_none_or(|it| it.len() < of_each_length)) {
        let first_colour = Stone::after(random.below(2) as usize);
        let game = play_to_the_end(Game::new(rule), &mut entrants, first_colour, &mut random);
        // Each game gives at most one puzzle, so that no two look alike.
        for position in STONES.take_while(|&ply| ply < game.moves().len()).map(|ply| game.after(ply)) {
            if let Some(same_length) = length_if_typical(&position)
                .map(|length| found.entry(length).or_default())
                .filter(|it| it.len() < of_each_length)
            {
                same_length.push(moves::write(position.moves()));
                break;
            }
        }
    }
    for same_length in found.values_mut() {
        same_length.sort_by_key(String::len);
    }
    found
        .iter()
        .flat_map(|(length, same_length)| same_length.iter().map(move |moves| format!("{length} {moves}\n")))
        .collect()
}
