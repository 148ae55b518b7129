//! Compares a result with the player's earlier ones.

use tessera_blocks::Mode;
use tessera_blocks::record::Heading;

use super::saved_games::{SavedGame, SavedGames};

/// Zen has undo, so its scores are neither ranked nor raced.
pub fn is_ranked(mode: Mode) -> bool {
    mode != Mode::Zen
}

/// This is how a game that has just ended compares with the stored ones.
#[derive(Clone, PartialEq)]
pub struct Comparison {
    pub is_new_best: bool,
    pub previous_best: Option<SavedGame>,
}

/// `saved` is `None` if the records have not been read yet.
pub fn compare(new: &Heading, saved: Option<&SavedGames>) -> Comparison {
    let previous_best = saved.and_then(|saved| saved.best(new.mode, new.seed)).cloned();
    // A game without a placed piece is not stored, even if soft drop has earned it some points.
    let position = new.board_position().filter(|it| it.figure > 0 && new.summary.pieces > 0);
    let to_beat = previous_best.as_ref().and_then(|best| best.heading.board_position());
    let is_new_best = position.is_some_and(|position| to_beat.is_none_or(|best| position.order < best.order));
    Comparison { is_new_best, previous_best }
}

#[cfg(test)]
mod tests {
    use Mode::{Daily, Marathon, Sprint, Ultra, Zen};

    use super::super::examples::{TODAY, heading, results};
    use super::*;

    #[test]
    fn a_result_is_compared_with_the_best_of_its_mode_and_day() {
        let saved = results(&[(Ultra, 1, 900), (Sprint, 1, 60), (Daily, TODAY - 1, 900)]);
        let cases = [
            (Ultra, 901, true),
            (Ultra, 900, false),
            (Sprint, 59, true),
            (Daily, 1, true),
            (Zen, 1, true),
            (Marathon, 0, false),
        ];
        for (mode, figure, is_new_best) in cases {
            let comparison = compare(&heading(mode, TODAY, figure), Some(&saved));
            assert_eq!(comparison.is_new_best, is_new_best, "{mode:?} {figure}");
            assert_eq!(comparison.previous_best.is_some(), matches!(mode, Ultra | Sprint));
        }
    }

    #[test]
    fn points_from_soft_drop_alone_are_no_best() {
        let mut new = heading(Marathon, 1, 12);
        new.summary.pieces = 0;
        assert!(!compare(&new, None).is_new_best);
    }
}
