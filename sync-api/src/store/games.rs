//! Stores online games while they are in progress, and the ratings and records that they leave when they end.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;
use tessera_engine::gomoku::online::{Round, Setup};
use tessera_engine::gomoku::{Stone, record as gomoku};
use tessera_engine::json::to_json;
use tessera_engine::record::{Content, Key};

use super::tables::{decode, prefix_end};
use super::{AccountId, ReadTables, StoreError, WriteTables};

const LIVE_PREFIX: &[u8] = b"l";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LiveGame {
    pub room: String,
    pub setup: Setup,
    pub round: Round,
    /// Black's account comes first. A guest has none.
    pub accounts: [Option<AccountId>; 2],
}

/// An account that has been given the record of a finished game.
pub struct FinishedPlayer {
    pub account: AccountId,
    /// This is the rating before and after the game, if the game was rated.
    pub rating_change: Option<(i32, i32)>,
}

fn live_row(game: &LiveGame) -> Vec<u8> {
    [LIVE_PREFIX, game.round.id.as_bytes()].concat()
}

impl ReadTables<'_> {
    pub fn live_games(&self) -> Result<Vec<LiveGame>, StoreError> {
        self.directory.range(LIVE_PREFIX..&prefix_end(LIVE_PREFIX)[..])?.map(|row| decode(row?.1.value())).collect()
    }
}

impl WriteTables<'_> {
    pub fn save_live_game(&mut self, game: &LiveGame) -> Result<(), StoreError> {
        self.directory.insert(&live_row(game)[..], to_json(game).as_bytes())?;
        Ok(())
    }

    /// A restore calls this, because the games that were in progress in a backup have long since moved on.
    pub(super) fn forget_live_games(&mut self) -> Result<(), StoreError> {
        Ok(self.directory.retain_in(LIVE_PREFIX..&prefix_end(LIVE_PREFIX)[..], |_, _| false)?)
    }

    /// Ends a game, rates it and gives its players their records, all in one transaction. Doing so again changes
    /// nothing.
    pub fn finish_game(&mut self, game: &LiveGame, ended: Millis) -> Result<Vec<FinishedPlayer>, StoreError> {
        self.directory.remove(&live_row(game)[..])?;
        let ratings = match (game.accounts, game.round.game.outcome()) {
            ([Some(black), Some(white)], Some(outcome)) => {
                self.rate([black, white], &game.round.id, outcome.winner(), ended)?
            }
            _ => None,
        };
        let players = Stone::BOTH.into_iter().zip(game.accounts).filter_map(|(own, account)| Some((own, account?)));
        let mut finished = Vec::new();
        for (own, account) in players {
            let key = Key { kind: gomoku::RESULT.id.into(), name: game.round.record_name(own) };
            let body = gomoku::encode(&game.round.sheet(own));
            self.grant(account, &key, Content::new(body, Some(game.round.title()), ended))?;
            finished.push(FinishedPlayer { account, rating_change: ratings.map(|ratings| ratings[own as usize]) });
        }
        Ok(finished)
    }
}

#[cfg(test)]
mod tests {
    use tessera_engine::account::Username;
    use tessera_engine::gomoku::Outcome;

    use super::*;
    use crate::store::{Store, StoreOptions};

    /// Version 1 stored this row, and every later release must be able to read it.
    const STORED: &str = r#"{"room":"11","setup":{"rule":"renju","clock":{"base_s":300,"increment_s":5},"invite":false},
        "round":{"id":"5f0c","game":{"rule":"renju","moves":"h8"},"clocks_ms":[303200,300000],"ticking":true,"offer":["black","draw"],
            "players":[{"name":"ada","standing":{"rated":1500}},{"name":"bo","standing":{"rated":1500}}],"taken_back":false},
        "accounts":["00000000000000000000000000000001","00000000000000000000000000000002"]}"#;

    #[tokio::test]
    async fn finishing_a_game_again_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), StoreOptions::default()).unwrap();
        let (settled, records) = store
            .write(|tables| {
                let mut game: LiveGame = decode(STORED.as_bytes())?;
                game.accounts = ["ada", "bo"]
                    .map(|name| tables.create_account(&Username::new(name).unwrap(), String::new(), None, 0).unwrap());
                tables.save_live_game(&game)?;
                game.round.game.concede(Outcome::Resignation(Stone::White)).unwrap();
                let settled = [tables.finish_game(&game, 7)?, tables.finish_game(&game, 7)?];
                Ok((settled, tables.account(game.accounts[0].unwrap())?.unwrap().state.records))
            })
            .await
            .unwrap();
        let ratings = settled.map(|players| players.iter().map(|player| player.rating_change).collect::<Vec<_>>());
        assert_eq!((ratings, records), ([vec![Some((1500, 1338)), Some((1500, 1662))], vec![None, None]], 1));
        assert!(store.read(|tables| tables.live_games()).await.unwrap().is_empty());
    }
}
