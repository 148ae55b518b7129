//! Online games: those in progress between accounts, and what a finished one leaves behind.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use tessera_engine::Millis;
use tessera_engine::gomoku::online::{Round, Setup};
use tessera_engine::gomoku::{Stone, record as gomoku};
use tessera_engine::json::to_json;
use tessera_engine::record::{Content, Key};

use super::tables::{beyond, decode};
use super::{AccountId, Reading, StoreError, Writing};

const LIVE: &[u8] = b"l";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LiveGame {
    pub room: String,
    pub setup: Setup,
    pub round: Round,
    /// Black's and White's. A guest has none.
    pub accounts: [Option<AccountId>; 2],
}

/// An account that has got the game's record, with its rating before and after if it was rated.
pub type Settled = (AccountId, Option<(i32, i32)>);

fn live_row(game: &LiveGame) -> Vec<u8> {
    [LIVE, game.round.id.as_bytes()].concat()
}

impl Reading<'_> {
    pub fn live_games(&self) -> Result<Vec<LiveGame>, StoreError> {
        self.directory.range(LIVE..&beyond(LIVE)[..])?.map(|row| decode(row?.1.value())).collect()
    }
}

impl Writing<'_> {
    pub fn keep_game(&mut self, game: &LiveGame) -> Result<(), StoreError> {
        self.directory.insert(&live_row(game)[..], to_json(game).as_bytes())?;
        Ok(())
    }

    /// The games in progress in a backup have long since gone on.
    pub(super) fn forget_live_games(&mut self) -> Result<(), StoreError> {
        Ok(self.directory.retain_in(LIVE..&beyond(LIVE)[..], |_, _| false)?)
    }

    /// Ends a game, rates it and gives its players their records, all in one transaction. Doing so again changes nothing.
    pub fn settle_game(&mut self, game: &LiveGame, ended: Millis) -> Result<Vec<Settled>, StoreError> {
        self.directory.remove(&live_row(game)[..])?;
        let ratings = match (game.accounts, game.round.game.outcome()) {
            ([Some(black), Some(white)], Some(outcome)) => {
                self.rate([black, white], &game.round.id, outcome.winner(), ended)?
            }
            _ => None,
        };
        let players = Stone::BOTH.into_iter().zip(game.accounts).filter_map(|(own, account)| Some((own, account?)));
        let mut settled = Vec::new();
        for (own, account) in players {
            let (key, body) = (
                Key { kind: gomoku::RESULT.id.into(), name: game.round.record_name(own) },
                gomoku::encode(&game.round.sheet(own)),
            );
            self.grant(account, &key, Content::new(body, Some(game.round.title()), ended))?;
            settled.push((account, ratings.map(|ratings| ratings[own as usize])));
        }
        Ok(settled)
    }
}

#[cfg(test)]
mod tests {
    use tessera_engine::account::Username;
    use tessera_engine::gomoku::Outcome;

    use super::*;
    use crate::store::{Store, StoreOptions};

    /// A row as version 1 stores it, which must open in every later release.
    const STORED: &str = r#"{"room":"11","setup":{"rule":"renju","clock":{"base_s":300,"increment_s":5},"invite":false},
        "round":{"id":"5f0c","game":{"rule":"renju","moves":"h8"},"clocks_ms":[303200,300000],"ticking":true,"offer":["black","draw"],
            "players":[{"name":"ada","standing":{"rated":1500}},{"name":"bo","standing":{"rated":1500}}],"taken_back":false},
        "accounts":["00000000000000000000000000000001","00000000000000000000000000000002"]}"#;

    #[tokio::test]
    async fn settling_a_game_again_changes_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path(), StoreOptions::default()).unwrap();
        let (settled, records) = store
            .write(|tables| {
                let mut game: LiveGame = decode(STORED.as_bytes())?;
                game.accounts = ["ada", "bo"]
                    .map(|name| tables.create_account(&Username::new(name).unwrap(), String::new(), None, 0).unwrap());
                tables.keep_game(&game)?;
                game.round.game.concede(Outcome::Resignation(Stone::White)).unwrap();
                let settled = [tables.settle_game(&game, 7)?, tables.settle_game(&game, 7)?];
                Ok((settled, tables.account(game.accounts[0].unwrap())?.unwrap().state.records))
            })
            .await
            .unwrap();
        let ratings = settled.map(|accounts| accounts.into_iter().map(|it| it.1).collect::<Vec<_>>());
        assert_eq!((ratings, records), ([vec![Some((1500, 1338)), Some((1500, 1662))], vec![None, None]], 1));
        assert!(store.read(|tables| tables.live_games()).await.unwrap().is_empty());
    }
}
