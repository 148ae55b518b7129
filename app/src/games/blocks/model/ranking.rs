//! Compares results with the player's earlier ones, and says which of them may go on a leaderboard.

use tessera_blocks::Mode;
use tessera_blocks::record::Heading;
use tessera_core::record::Visibility;

use super::saved_games::{SavedGame, SavedGames};
use crate::kit::model::bests::{self, RankedResult};

/// Zen has undo, so its scores are neither ranked nor raced.
pub fn is_ranked(mode: Mode) -> bool {
    mode != Mode::Zen
}

fn ranked_result(result: &SavedGame) -> Option<RankedResult> {
    Some(RankedResult { position: result.heading.board_position()?, entry: result.entry.clone() })
}

/// Returns the results whose bests are published when a player joins the leaderboards. Past Daily games stay private.
pub fn current_results(saved: &SavedGames, today: u64) -> impl Iterator<Item = RankedResult> {
    let is_current = move |it: &Heading| is_ranked(it.mode) && (it.mode != Mode::Daily || it.seed == today);
    saved.results.iter().filter(move |result| is_current(&result.heading)).filter_map(ranked_result)
}

/// This is how a game that has just ended compares with the stored ones.
#[derive(Clone, PartialEq)]
pub struct Comparison {
    pub is_new_best: bool,
    pub previous_best: Option<SavedGame>,
    pub visibility: Visibility,
}

/// `saved` is `None` if the records have not been read yet.
pub fn compare(new: &Heading, saved: Option<&SavedGames>, has_consent: bool) -> Comparison {
    let previous_best = saved.and_then(|saved| saved.best(new.mode, new.seed)).cloned();
    // A game without a placed piece is not stored, even if soft drop has earned it some points.
    let Some(position) = new.board_position().filter(|it| it.figure > 0 && new.summary.pieces > 0) else {
        return Comparison { is_new_best: false, previous_best, visibility: Visibility::Private };
    };
    let to_beat = previous_best.as_ref().and_then(|best| best.heading.board_position());
    let stored = saved.into_iter().flat_map(|saved| saved.results_of(new.mode)).filter_map(ranked_result);
    let is_public = is_ranked(new.mode) && bests::publishes_new_result(has_consent, &position, stored);
    Comparison {
        is_new_best: to_beat.is_none_or(|best| position.order < best.order),
        previous_best,
        visibility: if is_public { Visibility::Public } else { Visibility::Private },
    }
}

#[cfg(test)]
mod tests {
    use Mode::{Daily, Marathon, Sprint, Ultra, Zen};
    use Visibility::{Private, Public};
    use tessera_blocks::record::RESULT;

    use super::super::examples::{TODAY, heading, record, results};
    use super::*;

    #[test]
    fn a_result_is_compared_with_the_best_and_published_if_it_beats_the_public_one() {
        let mut saved = results(&[(Ultra, 1, 900), (Sprint, 1, 60), (Daily, TODAY - 1, 900)]);
        saved.results.push(record(RESULT.id, heading(Ultra, 2, 500), 9, Public));
        let cases = [
            (Ultra, 901, true, (true, Public)),
            (Ultra, 901, false, (true, Private)),
            (Ultra, 900, true, (false, Public)),
            (Ultra, 500, true, (false, Private)),
            (Sprint, 59, true, (true, Public)),
            (Daily, 1, true, (true, Public)),
            (Zen, 1, true, (true, Private)),
            (Marathon, 0, true, (false, Private)),
        ];
        for (mode, figure, has_consent, expected) in cases {
            let comparison = compare(&heading(mode, TODAY, figure), Some(&saved), has_consent);
            assert_eq!((comparison.is_new_best, comparison.visibility), expected, "{mode:?} {figure}");
            assert_eq!(comparison.previous_best.is_some(), matches!(mode, Ultra | Sprint));
        }
    }

    #[test]
    fn points_from_soft_drop_alone_are_no_best() {
        let mut new = heading(Marathon, 1, 12);
        new.summary.pieces = 0;
        assert!(!compare(&new, None, true).is_new_best);
    }

    #[test]
    fn joining_publishes_neither_zen_nor_past_daily_games() {
        let saved = results(&[(Zen, 1, 9), (Daily, TODAY - 1, 9), (Daily, TODAY, 5), (Ultra, 1, 5), (Ultra, 2, 9)]);
        let published = bests::to_publish_on_joining(current_results(&saved, TODAY));
        assert_eq!(published.iter().map(|entry| entry.created % tessera_core::DAY_MS).collect::<Vec<_>>(), [2, 4]);
    }
}
