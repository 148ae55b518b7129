//! Stores the ratings and the records that online games leave when they end.

use tessera_engine::Millis;
use tessera_engine::gomoku::online::Round;
use tessera_engine::gomoku::{Stone, record as gomoku};
use tessera_engine::record::{Content, Key};

use super::{AccountId, StoreError, WriteTables};

#[derive(Clone, Debug)]
pub struct FinishedGame {
    pub round: Round,
    /// Black's account comes first. A guest has none.
    pub accounts: [Option<AccountId>; 2],
    pub ended: Millis,
}

/// An account that has been given the record of a finished game.
pub struct FinishedPlayer {
    pub account: AccountId,
    /// This is the rating before and after the game, if the game was rated.
    pub rating_change: Option<(i32, i32)>,
}

pub(super) fn record_key(round: &Round, own: Stone) -> Key {
    Key { kind: gomoku::RESULT.id.into(), name: round.record_name(own) }
}

impl WriteTables<'_> {
    /// Rates a game and gives its players their records. Doing so again changes nothing.
    pub fn finish_game(&mut self, game: &FinishedGame) -> Result<Vec<FinishedPlayer>, StoreError> {
        let FinishedGame { round, accounts, ended } = game;
        if !round.leaves_a_record() {
            return Ok(Vec::new());
        }
        let ratings = match (*accounts, round.game.outcome()) {
            ([Some(black), Some(white)], Some(outcome)) if round.counts_for_ratings() => {
                self.rate([black, white], &round.id, outcome.winner(), *ended)?
            }
            _ => None,
        };
        let mut finished = Vec::new();
        for own in Stone::BOTH {
            let Some(account) = accounts[own as usize] else { continue };
            let content = Content::new(gomoku::encode(&round.sheet(own)), Some(round.title()), *ended);
            self.grant(account, &record_key(round, own), content)?;
            finished.push(FinishedPlayer { account, rating_change: ratings.map(|ratings| ratings[own as usize]) });
        }
        Ok(finished)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use tessera_engine::account::Username;

    use super::*;
    use crate::store::{Store, StoreOptions};

    type RatingChanges = Vec<Option<(i32, i32)>>;

    /// Finishes a game between two new accounts twice. Returns each time's changes, and Black's number of records.
    async fn finish_twice(moves: &str, end: Value, aborted: bool) -> ([RatingChanges; 2], u64) {
        let player = json!({"name": "ada", "standing": {"rated": 1500}});
        let round = json!({
            "id": "5f0c", "game": {"rule": "renju", "moves": moves, "end": end}, "players": [player, player],
            "ticking": false, "taken_back": false, "aborted": aborted,
        });
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), StoreOptions::default()).unwrap();
        let written = store.write(|tables| {
            let accounts = ["ada", "bo"]
                .map(|name| tables.create_account(&Username::new(name).unwrap(), String::new(), None, 0).unwrap());
            let game = FinishedGame { round: serde_json::from_value(round).unwrap(), accounts, ended: 7 };
            let settled = [tables.finish_game(&game)?, tables.finish_game(&game)?];
            let changes = settled.map(|players| players.iter().map(|player| player.rating_change).collect());
            Ok((changes, tables.account(accounts[0].unwrap())?.unwrap().state.records))
        });
        written.await.unwrap()
    }

    #[tokio::test]
    async fn finishing_a_game_again_changes_nothing() {
        let settled = finish_twice("h8", json!({"by": "resignation", "winner": "white"}), false).await;
        assert_eq!(settled, ([vec![Some((1500, 1338)), Some((1500, 1662))], vec![None, None]], 1));
    }

    #[tokio::test]
    async fn a_game_that_was_aborted_or_that_white_never_joined_is_not_rated() {
        let unrated = ([vec![None, None], vec![None, None]], 1);
        assert_eq!(finish_twice("", json!({"by": "agreement"}), true).await, ([vec![], vec![]], 0));
        assert_eq!(finish_twice("h8a1c3", json!({"by": "agreement"}), true).await, unrated);
        assert_eq!(finish_twice("h8", json!({"by": "time", "winner": "black"}), false).await, unrated);
        let ([played, _], _) = finish_twice("h8a1c3", json!({"by": "time", "winner": "black"}), false).await;
        assert_eq!(played[0], Some((1500, 1662)));
    }
}
