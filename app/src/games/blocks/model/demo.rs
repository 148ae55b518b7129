//! The built-in player's game on the home card, as a sequence of pictures.

use tessera_blocks::{Game, Handling, Input, Mode, bot};

/// Each picture is shown for this long, and has the piece one row lower than the last.
pub const PICTURE_MS: u32 = 80;
/// These pieces are placed before the first picture, so that the well is not empty.
const UNSEEN_PIECES: u32 = 6;
/// The demo stops after this many pieces, to spare the battery.
const MAX_PIECES: u32 = 100;
/// The card shows only the bottom of the well. A piece is steered above that, and is seen falling the last rows.
const VISIBLE_ROWS: i8 = 10;

pub struct Demo {
    game: Game,
    is_piece_steered: bool,
    is_over: bool,
}

impl Demo {
    pub fn new() -> Self {
        Self { game: Game::new(Mode::Zen, 7, Handling::default()), is_piece_steered: false, is_over: false }
    }

    /// Returns the only picture for a player who has asked for less motion. Its piece is fully in view.
    pub fn still_picture() -> Option<Game> {
        Self::new().find(|game| game.piece().is_some_and(|piece| piece.y < VISIBLE_ROWS - 3))
    }

    fn steer_piece(&mut self) {
        for input in bot::plan(&self.game) {
            if input != Input::HardDrop {
                self.game.apply(input);
            }
        }
        self.is_piece_steered = true;
    }
}

impl Iterator for Demo {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        if self.is_over {
            return None;
        }
        while self.game.summary().pieces < MAX_PIECES {
            if !self.is_piece_steered {
                self.steer_piece();
            }
            while self.game.piece() != self.game.ghost() {
                self.game.apply(Input::NudgeDown);
                let is_in_view = self.game.piece().is_some_and(|piece| piece.y < VISIBLE_ROWS);
                if is_in_view && self.game.summary().pieces >= UNSEEN_PIECES {
                    let picture = self.game.clone();
                    self.game.advance(self.game.now_ms() + PICTURE_MS);
                    return Some(picture);
                }
            }
            self.game.apply(Input::HardDrop);
            self.is_piece_steered = false;
        }
        // The last picture stays, so the flash of the last piece must be over.
        self.game.advance(self.game.now_ms() + 4 * PICTURE_MS);
        self.is_over = true;
        Some(self.game.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_demo_starts_with_pieces_in_the_well_clears_lines_and_stops() {
        let summaries: Vec<_> = Demo::new().take(2000).map(|game| game.summary()).collect();
        let last = summaries[summaries.len() - 1];
        assert_eq!((summaries[0].pieces, last.pieces), (UNSEEN_PIECES, MAX_PIECES));
        assert!(summaries.len() < 2000 && last.lines > 30);
        assert_eq!(Demo::still_picture().unwrap().summary().pieces, UNSEEN_PIECES);
    }
}
