//! Glicko-2 ratings. They come only from games that this server has refereed, never from records.
//!
//! Others see a player's rating and profile only while that player has agreed to be on the leaderboards.

use redb::ReadableTable;
use serde::{Deserialize, Serialize};
use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, decay_deviation, glicko2};
use tessera_engine::DAY_MS;
use tessera_engine::Millis;
use tessera_engine::account::Username;
use tessera_engine::gomoku::Stone;
use tessera_engine::gomoku::online::{Profile, Rating, Ratings};

use super::tables::{Bytes, Part, Tables, beyond, decode, number, row};
use super::{AccountId, Reading, StoreError, Writing};

const BEST_FIRST: &[u8] = b"g";
/// Each game is rated by itself. For each such time without one, the rating becomes less certain.
const IDLE_PERIOD_MS: u64 = 7 * DAY_MS;
const MAX_HISTORY: usize = 200;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Skill {
    rating: f64,
    deviation: f64,
    volatility: f64,
    wins: u64,
    losses: u64,
    draws: u64,
    last_game: Millis,
}

impl Skill {
    fn shown(&self) -> i32 {
        self.rating.round() as i32
    }

    fn at(&self, now: Millis) -> Glicko2Rating {
        let (idle, Self { rating, deviation, volatility, .. }) =
            (now.saturating_sub(self.last_game) / IDLE_PERIOD_MS, *self);
        (0..idle.min(1_000)).fold(Glicko2Rating { rating, deviation, volatility }, |it, _| decay_deviation(&it))
    }

    fn listed_row(&self, account: AccountId) -> Vec<u8> {
        [BEST_FIRST, &(i64::from(i32::MAX) - i64::from(self.shown())).to_be_bytes(), &account.0].concat()
    }

    fn public(&self, username: String, now: Millis) -> Rating {
        let Self { wins, losses, draws, .. } = *self;
        Rating { username, rating: self.shown(), deviation: self.at(now).deviation.round() as i32, wins, losses, draws }
    }
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    fn skill(&self, account: AccountId) -> Result<Skill, StoreError> {
        let Glicko2Rating { rating, deviation, volatility } = Glicko2Rating::new();
        let new = Skill { rating, deviation, volatility, wins: 0, losses: 0, draws: 0, last_game: Millis::MAX };
        Ok(self.get(&row(account, Part::Skill, &[]))?.unwrap_or(new))
    }

    pub fn rating(&self, account: AccountId) -> Result<i32, StoreError> {
        Ok(self.skill(account)?.shown())
    }
}

impl Reading<'_> {
    pub fn ratings(&self, limit: usize, now: Millis) -> Result<Ratings, StoreError> {
        let mut players = Vec::new();
        for row in self.directory.range(BEST_FIRST..&beyond(BEST_FIRST)[..])? {
            let id = AccountId::from_bytes(row?.0.value().get(BEST_FIRST.len() + 8..).unwrap_or_default())?;
            if let Some(account) = self.shown_account(id)? {
                players.push(self.skill(id)?.public(account.username, now));
            }
            if players.len() == limit {
                break;
            }
        }
        Ok(Ratings { players })
    }

    /// `viewer` is the account that asks, which always sees its own.
    pub fn profile(
        &self,
        username: &Username,
        viewer: Option<AccountId>,
        now: Millis,
    ) -> Result<Option<Profile>, StoreError> {
        let Some((id, account)) = self.account_named(username)? else { return Ok(None) };
        if viewer != Some(id) && (account.state.is_held || !self.has_opted_in(id)?) {
            return Ok(None);
        }
        let (prefix, mut history) = (row(id, Part::Game, &[]), Vec::new());
        for row in self.accounts.range(&prefix[..]..&beyond(&prefix)[..])?.rev().take(MAX_HISTORY) {
            let (key, rating) = row?;
            let ended = number(key.value().get(prefix.len()..prefix.len() + 8).unwrap_or_default())?;
            // Two profiles with the same moment in them would show who played whom, so only the day is told.
            history.insert(0, (ended - ended % DAY_MS, decode(rating.value())?));
        }
        Ok(Some(Profile { player: self.skill(id)?.public(account.username, now), history }))
    }
}

impl Writing<'_> {
    /// Gives Black's and White's rating before and after. `None` if the game has been rated, or an account is gone.
    pub(super) fn rate(
        &mut self,
        accounts: [AccountId; 2],
        game: &str,
        winner: Option<Stone>,
        ended: Millis,
    ) -> Result<Option<[(i32, i32); 2]>, StoreError> {
        let rows = accounts.map(|account| row(account, Part::Game, &[&ended.to_be_bytes(), game.as_bytes()]));
        if self.accounts.get(&rows[0][..])?.is_some()
            || self.account(accounts[0])?.is_none()
            || self.account(accounts[1])?.is_none()
        {
            return Ok(None);
        }
        let before = [self.skill(accounts[0])?, self.skill(accounts[1])?];
        let outcome = winner.map_or(Outcomes::DRAW, |winner| [Outcomes::WIN, Outcomes::LOSS][winner as usize]);
        let rated: [Glicko2Rating; 2] =
            glicko2(&before[0].at(ended), &before[1].at(ended), &outcome, &Glicko2Config::new()).into();
        let mut changes = [(0, 0); 2];
        for (side, own) in Stone::BOTH.into_iter().enumerate() {
            let (account, old, Glicko2Rating { rating, deviation, volatility }) =
                (accounts[side], &before[side], rated[side]);
            let [wins, losses, draws] = [(old.wins, Some(own)), (old.losses, Some(!own)), (old.draws, None)]
                .map(|(count, when)| count + u64::from(winner == when));
            let new = Skill { rating, deviation, volatility, wins, losses, draws, last_game: ended };
            self.show_rating(account, false)?;
            self.put(&row(account, Part::Skill, &[]), &new)?;
            self.show_rating(account, self.has_opted_in(account)?)?;
            self.put(&rows[side], &new.shown())?;
            changes[side] = (old.shown(), new.shown());
        }
        Ok(Some(changes))
    }

    /// Puts an account on the list of ratings, if it has played a rated game, or takes it off.
    pub(super) fn show_rating(&mut self, account: AccountId, is_shown: bool) -> Result<(), StoreError> {
        match self.get::<Skill>(&row(account, Part::Skill, &[]))?.map(|skill| skill.listed_row(account)) {
            Some(listed) if is_shown => _ = self.directory.insert(&listed[..], &[][..])?,
            Some(listed) => _ = self.directory.remove(&listed[..])?,
            None => {}
        }
        Ok(())
    }
}
