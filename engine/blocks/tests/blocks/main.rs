//! Blocks: its rules as tables, and its replays as properties.
#![allow(clippy::unwrap_used)]

mod handling;
mod replays;
mod rules;

use tessera_blocks::{Game, Handling, Input, Mode, Shape, Well};

/// A game whose first piece is of some shape, over a well drawn from the top row down.
fn game_with(mode: Mode, shape: Shape, handling: Handling, picture: &str) -> Game {
    let seed = (0..).find(|&seed| Game::new(mode, seed, handling).piece().unwrap().shape == shape).unwrap();
    if picture.is_empty() {
        Game::new(mode, seed, handling)
    } else {
        Game::with_well(mode, seed, handling, Well::from_picture(picture))
    }
}

fn apply(game: &mut Game, inputs: &[Input]) {
    inputs.iter().for_each(|&input| game.apply(input));
}
