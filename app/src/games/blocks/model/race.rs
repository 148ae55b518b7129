//! Decides who has won a race.

use std::cmp::Ordering;

use tessera_blocks::record::race_order;
use tessera_blocks::{Mode, Summary};

/// Compares the player's game with the whole of the rival's. The greater one has won.
pub fn compare(mode: Mode, own: Summary, rival: Summary) -> Ordering {
    race_order(mode, rival).cmp(&race_order(mode, own))
}

#[cfg(test)]
mod tests {
    use Ordering::{Equal, Greater, Less};

    use super::*;

    #[test]
    fn a_sprint_goes_to_the_first_finisher_and_other_modes_to_the_higher_score() {
        let game = |score, lines, duration_ms| Summary {
            score,
            lines,
            duration_ms,
            is_completed: lines >= 40,
            ..Summary::default()
        };
        let cases = [
            (Mode::Sprint, game(1, 40, 59_999), game(9, 42, 60_000), Greater),
            (Mode::Sprint, game(1, 40, 60_000), game(9, 41, 60_000), Equal),
            (Mode::Sprint, game(9, 39, 1_000), game(1, 40, 60_000), Less),
            (Mode::Sprint, game(1, 12, 9_000), game(9, 11, 1_000), Greater),
            (Mode::Ultra, game(8, 50, 1_000), game(9, 1, 120_000), Less),
            (Mode::Classic, game(9, 1, 5), game(9, 2, 7), Equal),
        ];
        for (mode, own, rival, expected) in cases {
            assert_eq!((compare(mode, own, rival), compare(mode, rival, own)), (expected, expected.reverse()));
        }
    }
}
