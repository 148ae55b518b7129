//! Positions to start games from.

use anyhow::{Context, ensure};
use tessera_core::random::Random;
use tessera_gomoku::search::score::Score;
use tessera_gomoku::search::{Engine, Limits, Position, Threat};
use tessera_gomoku::{Game, Rule, Size, Stone};

/// Makes a cluster of two to seven stones anywhere on the board, with no three in it.
fn random_opening(rule: Rule, size: Size, random: &mut Random) -> Game {
    let middle = size.lines() / 2;
    let mut around = |middle: i32, spread: i32| middle - spread + random.below(2 * spread as u64 + 1) as i32;
    loop {
        let mut game = Game::on_board(rule, size);
        let spread = around(3, 1);
        let stones = around(5, 3).clamp(2, 7);
        let (column, row) = (around(middle, middle - 2), around(middle, middle - 2));
        while game.moves().len() < stones as usize {
            let _ = game.place(game.turn(), around(column, spread), around(row, spread));
        }
        let position = Position::of(&game);
        if Stone::BOTH.iter().all(|&stone| position.best_threat(stone) < Threat::DoubleThree) {
            return game;
        }
    }
}

/// Finds an opening that is roughly even in a quick search, and scores within `margin` in a search of `nodes`
/// positions.
pub fn balanced(rule: Rule, size: Size, engine: &mut Engine, nodes: u64, margin: Score, random: &mut Random) -> Game {
    loop {
        let game = random_opening(rule, size, random);
        let mut is_within = |nodes: u64, margin: Score| {
            let searched = engine.think(&mut Position::of(&game), Limits::nodes(nodes), &|| 0, &mut |_| {});
            searched.is_some_and(|it| it.score.abs() <= margin)
        };
        if is_within(nodes / 16, 2 * margin) && is_within(nodes, margin) {
            return game;
        }
    }
}

/// Reads Gomocup's list of openings. Each line has the moves of one opening, as offsets from the centre.
pub fn read(rule: Rule, size: Size, text: &str) -> anyhow::Result<Vec<Game>> {
    let opening = |line: &str| {
        let numbers = line.split(',').map(|number| number.trim().parse::<i8>()).collect::<Result<Vec<_>, _>>()?;
        let mut game = Game::on_board(rule, size);
        let (pairs, rest) = numbers.as_chunks();
        ensure!(rest.is_empty(), "an offset lacks its second number");
        for &[across, down] in pairs {
            game.place(game.turn(), size.lines() / 2 + i32::from(across), size.lines() / 2 + i32::from(down))?;
        }
        Ok(game)
    };
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let games = lines.map(|(index, line)| opening(line).with_context(|| format!("line {}", index + 1)));
    let games = games.collect::<anyhow::Result<Vec<_>>>()?;
    ensure!(!games.is_empty(), "there is no opening");
    Ok(games)
}
