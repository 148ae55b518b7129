//! Times the animations of a game's picture, and tells when the picture has changed.
//!
//! Animations depend on the game's own time, so a replay looks the same at a given moment however it got there.

use tessera_blocks::{Clear, Game, PREVIEWS, Piece, Shape, TSpin, Well};

pub const LOCK_FLASH_MS: u32 = 140;
pub const ROW_FLASH_MS: u32 = 260;
pub const CALLOUT_MS: u32 = 1100;

/// Returns how far an animation that began at the last lock has come, from 0 to 1, for as long as it lasts.
pub fn animation_progress(game: &Game, duration_ms: u32) -> Option<f64> {
    let age_ms = game.now_ms() - game.last_lock()?.at_ms;
    (age_ms < duration_ms && game.ending().is_none()).then(|| f64::from(age_ms) / f64::from(duration_ms))
}

/// A callout is the text over the well that names a clear. A plain single line gets none.
fn has_callout(clear: Clear) -> bool {
    clear.lines > 1 || clear.combo > 0 || clear.is_all_clear || clear.spin != TSpin::None
}

/// This holds all that a picture shows of a game. A frame in which it has not changed need not be drawn.
#[derive(PartialEq)]
pub struct PictureContent {
    well: Well,
    piece: Option<Piece>,
    held: Option<(Shape, bool)>,
    previews: [Option<Shape>; PREVIEWS],
    /// A resting piece fades in twenty steps.
    fade_step: u32,
    animation_age_ms: Option<u32>,
}

impl PictureContent {
    pub fn of(game: &Game) -> Self {
        let animation_age_ms = game.last_lock().map(|lock| {
            (game.now_ms() - lock.at_ms).min(if has_callout(lock.clear) { CALLOUT_MS } else { ROW_FLASH_MS })
        });
        Self {
            well: *game.well(),
            piece: game.piece(),
            held: game.held(),
            previews: std::array::from_fn(|index| game.previews().get(index).copied()),
            fade_step: game.lock_progress() / 50,
            animation_age_ms,
        }
    }
}

#[cfg(test)]
mod tests {
    use tessera_blocks::{Handling, Input, Mode};

    use super::*;

    #[test]
    fn a_picture_changes_during_a_flash_and_when_the_piece_falls_but_not_in_between() {
        let mut game = Game::new(Mode::Zen, 1, Handling::default());
        game.apply(Input::HardDrop);
        let seen = [70, 140, ROW_FLASH_MS, 999, 1000].map(|ms| {
            let before = PictureContent::of(&game);
            game.advance(ms);
            (PictureContent::of(&game) != before, animation_progress(&game, LOCK_FLASH_MS))
        });
        assert_eq!(seen, [(true, Some(0.5)), (true, None), (true, None), (false, None), (true, None)]);
    }
}
