//! Which results become public, for a player who has asked to be on the leaderboards.
//!
//! A game passes in only the results that may be ranked at all. The policy is the same for every game: a leaderboard
//! needs one result of each player, so nothing but a best is ever published.

use std::collections::BTreeMap;
use std::rc::Rc;

use tessera_core::record::Visibility;
use tessera_core::record::rank::BoardPosition;

use super::listing::Entry;

/// A stored result that may be ranked.
pub struct RankedResult {
    pub position: BoardPosition,
    pub entry: Rc<Entry>,
}

/// Whether a result that has just been made is published. It must beat every public one on its leaderboard.
pub fn publishes_new_result(
    has_consent: bool,
    new: &BoardPosition,
    stored: impl IntoIterator<Item = RankedResult>,
) -> bool {
    let is_rival = |it: &RankedResult| it.position.board == new.board && it.entry.visibility == Visibility::Public;
    has_consent && stored.into_iter().filter(is_rival).all(|rival| new.order < rival.position.order)
}

/// What to publish when the player opts in: the best on each leaderboard, unless it is public already. Of equal
/// results the earliest counts.
pub fn to_publish_on_joining(stored: impl IntoIterator<Item = RankedResult>) -> Vec<Rc<Entry>> {
    let mut results: Vec<_> = stored.into_iter().collect();
    results.sort_by_key(|it| (it.position.order, it.entry.created));
    let mut bests = BTreeMap::new();
    for RankedResult { position, entry } in results {
        bests.entry(position.board).or_insert(entry);
    }
    bests.into_values().filter(|best| best.visibility == Visibility::Private).collect()
}

#[cfg(test)]
mod tests {
    use Visibility::{Private, Public};
    use tessera_core::record::setting;

    use super::*;

    fn position(board: &str, order: u64) -> BoardPosition {
        BoardPosition { board: board.into(), figure: order, order }
    }

    /// Each result is named after the time at which it was made.
    fn stored() -> Vec<RankedResult> {
        let results = [("a", 7, Private), ("a", 5, Private), ("a", 5, Private), ("a", 9, Public), ("b", 1, Public)];
        let result = |(created, (board, order, visibility)): (u64, _)| {
            let entry = Entry::example("chess", &created.to_string(), setting::encode(&0), created, visibility);
            RankedResult { position: position(board, order), entry }
        };
        (0..).zip(results).map(result).collect()
    }

    #[test]
    fn a_new_result_is_published_only_with_consent_and_if_it_beats_the_public_ones_on_its_board() {
        let cases = [(true, "a", 8, true), (true, "a", 9, false), (true, "c", 99, true), (false, "a", 1, false)];
        for (has_consent, board, order, expected) in cases {
            assert_eq!(publishes_new_result(has_consent, &position(board, order), stored()), expected, "{order}");
        }
    }

    #[test]
    fn joining_publishes_the_earliest_best_of_each_board_and_nothing_else() {
        assert_eq!(to_publish_on_joining(stored()).iter().map(|entry| &*entry.label).collect::<Vec<_>>(), ["1"]);
    }
}
