//! Keeps Glicko-2 ratings. They come only from games that this server has refereed, never from records.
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

use super::tables::{Bytes, RowKind, Tables, account_row, decode, decode_u64, prefix_end};
use super::{AccountId, ReadTables, StoreError, WriteTables};

/// The directory lists the public ratings under this prefix, best first.
const RATINGS_PREFIX: &[u8] = b"g";
/// Each game is rated by itself. A rating becomes less certain for each period of this length without a game.
const IDLE_PERIOD_MS: u64 = 7 * DAY_MS;
/// This follows the key of a rating by correspondence. Its row has the last game and the rating before it.
const BEFORE_LAST_GAME: &[u8] = b"b";
const MAX_HISTORY: usize = 200;

#[derive(Clone, Copy, Serialize, Deserialize)]
struct StoredRating {
    rating: f64,
    deviation: f64,
    volatility: f64,
    wins: u64,
    losses: u64,
    draws: u64,
    last_game: Millis,
}

impl StoredRating {
    fn rounded(&self) -> i32 {
        self.rating.round() as i32
    }

    fn decayed_to(&self, now: Millis) -> Glicko2Rating {
        let Self { rating, deviation, volatility, .. } = *self;
        let idle_periods = now.saturating_sub(self.last_game) / IDLE_PERIOD_MS;
        let after_last_game = Glicko2Rating { rating, deviation, volatility };
        (0..idle_periods.min(1_000)).fold(after_last_game, |rating, _| decay_deviation(&rating))
    }

    fn listed_row(&self, account: AccountId) -> Vec<u8> {
        [RATINGS_PREFIX, &(i64::from(i32::MAX) - i64::from(self.rounded())).to_be_bytes(), &account.0].concat()
    }

    fn public(&self, username: String, now: Millis) -> Rating {
        let Self { wins, losses, draws, .. } = *self;
        Rating {
            username,
            rating: self.rounded(),
            deviation: self.decayed_to(now).deviation.round() as i32,
            wins,
            losses,
            draws,
        }
    }
}

/// Black's rating comes first.
fn after_game(before: [StoredRating; 2], winner: Option<Stone>, ended: Millis) -> [StoredRating; 2] {
    let outcome = winner.map_or(Outcomes::DRAW, |winner| [Outcomes::WIN, Outcomes::LOSS][winner as usize]);
    let rated: [Glicko2Rating; 2] =
        glicko2(&before[0].decayed_to(ended), &before[1].decayed_to(ended), &outcome, &Glicko2Config::new()).into();
    Stone::BOTH.map(|own| {
        let (old, Glicko2Rating { rating, deviation, volatility }) = (before[own as usize], rated[own as usize]);
        let wins = old.wins + u64::from(winner == Some(own));
        let losses = old.losses + u64::from(winner == Some(!own));
        let draws = old.draws + u64::from(winner.is_none());
        StoredRating { rating, deviation, volatility, wins, losses, draws, last_game: ended }
    })
}

impl<T: ReadableTable<Bytes, Bytes>> Tables<'_, T> {
    fn stored_rating(&self, account: AccountId) -> Result<StoredRating, StoreError> {
        self.rating_in(account, RowKind::Rating)
    }

    pub(super) fn correspondence_rating(&self, account: AccountId) -> Result<i32, StoreError> {
        Ok(self.rating_in(account, RowKind::CorrespondenceRating)?.rounded())
    }

    fn rating_in(&self, account: AccountId, row_kind: RowKind) -> Result<StoredRating, StoreError> {
        let Glicko2Rating { rating, deviation, volatility } = Glicko2Rating::new();
        let new = StoredRating { rating, deviation, volatility, wins: 0, losses: 0, draws: 0, last_game: Millis::MAX };
        Ok(self.get(&account_row(account, row_kind, &[]))?.unwrap_or(new))
    }

    pub fn rating(&self, account: AccountId) -> Result<i32, StoreError> {
        Ok(self.stored_rating(account)?.rounded())
    }
}

impl ReadTables<'_> {
    pub fn ratings(&self, limit: usize, now: Millis) -> Result<Ratings, StoreError> {
        let mut players = Vec::new();
        for row in self.directory.range(RATINGS_PREFIX..&prefix_end(RATINGS_PREFIX)[..])? {
            let id = AccountId::from_bytes(row?.0.value().get(RATINGS_PREFIX.len() + 8..).unwrap_or_default())?;
            if let Some(account) = self.shown_account(id)? {
                players.push(self.stored_rating(id)?.public(account.username, now));
            }
            if players.len() == limit {
                break;
            }
        }
        Ok(Ratings { players })
    }

    /// `viewer` is the account that asks. Players always see their own profile.
    pub fn profile(
        &self,
        username: &Username,
        viewer: Option<AccountId>,
        now: Millis,
    ) -> Result<Option<Profile>, StoreError> {
        let Some((id, account)) = self.account_named(username)? else { return Ok(None) };
        if viewer != Some(id) && (account.is_hidden() || !self.has_opted_in(id)?) {
            return Ok(None);
        }
        let prefix = account_row(id, RowKind::Game, &[]);
        let mut history = Vec::new();
        for row in self.accounts.range(&prefix[..]..&prefix_end(&prefix)[..])?.rev().take(MAX_HISTORY) {
            let (key, rating) = row?;
            let ended = decode_u64(key.value().get(prefix.len()..prefix.len() + 8).unwrap_or_default())?;
            // The same moment in two profiles would show who played whom, so only the day is given.
            history.insert(0, (ended - ended % DAY_MS, decode(rating.value())?));
        }
        Ok(Some(Profile { player: self.stored_rating(id)?.public(account.username, now), history }))
    }
}

impl WriteTables<'_> {
    /// Rates a game, and returns Black's and White's rating before and after it. Returns `None` if the game has already
    /// been rated, or if an account is gone.
    pub(super) fn rate(
        &mut self,
        accounts: [AccountId; 2],
        game: &str,
        winner: Option<Stone>,
        ended: Millis,
    ) -> Result<Option<[(i32, i32); 2]>, StoreError> {
        let rows =
            accounts.map(|account| account_row(account, RowKind::Game, &[&ended.to_be_bytes(), game.as_bytes()]));
        if self.accounts.get(&rows[0][..])?.is_some()
            || self.account(accounts[0])?.is_none()
            || self.account(accounts[1])?.is_none()
        {
            return Ok(None);
        }
        let before = [self.stored_rating(accounts[0])?, self.stored_rating(accounts[1])?];
        let mut changes = [(0, 0); 2];
        for (side, new) in after_game(before, winner, ended).into_iter().enumerate() {
            let (account, old) = (accounts[side], &before[side]);
            self.set_rating_shown(account, false)?;
            self.put(&account_row(account, RowKind::Rating, &[]), &new)?;
            self.set_rating_shown(account, self.has_opted_in(account)?)?;
            self.put(&rows[side], &new.rounded())?;
            changes[side] = (old.rounded(), new.rounded());
        }
        Ok(Some(changes))
    }

    /// Games by correspondence have a rating of their own, which only friends and opponents see. Returns the changes.
    pub(super) fn rate_correspondence(
        &mut self,
        game: &str,
        accounts: [AccountId; 2],
        winner: Option<Stone>,
        ended: Millis,
    ) -> Result<[i32; 2], StoreError> {
        let row_kind = RowKind::CorrespondenceRating;
        let before = [self.rating_in(accounts[0], row_kind)?, self.rating_in(accounts[1], row_kind)?];
        let after = after_game(before, winner, ended);
        for (side, account) in accounts.into_iter().enumerate() {
            self.put(&account_row(account, row_kind, &[]), &after[side])?;
            self.put(&account_row(account, row_kind, &[BEFORE_LAST_GAME]), &(game, before[side]))?;
        }
        Ok([0, 1].map(|side| after[side].rounded() - before[side].rounded()))
    }

    /// The rating is put back exactly if the game was the player's last. Otherwise its points are taken off.
    pub(super) fn unrate_correspondence(
        &mut self,
        game: &str,
        account: AccountId,
        change: i32,
    ) -> Result<(), StoreError> {
        let [row, earlier_row] =
            [&[][..], BEFORE_LAST_GAME].map(|it| account_row(account, RowKind::CorrespondenceRating, &[it]));
        let Some(stored) = self.get::<StoredRating>(&row)? else { return Ok(()) };
        let earlier = self.get::<(String, StoredRating)>(&earlier_row)?.filter(|(last, _)| last == game);
        self.accounts.remove(&earlier_row[..])?;
        let shifted = StoredRating { rating: stored.rating - f64::from(change), ..stored };
        self.put(&row, &earlier.map_or(shifted, |(_, earlier)| earlier))
    }

    /// Puts an account on the list of ratings, if it has played a rated game, or takes it off.
    pub(super) fn set_rating_shown(&mut self, account: AccountId, is_shown: bool) -> Result<(), StoreError> {
        let Some(stored) = self.get::<StoredRating>(&account_row(account, RowKind::Rating, &[]))? else {
            return Ok(());
        };
        let listed = stored.listed_row(account);
        if is_shown {
            self.directory.insert(&listed[..], &[][..])?;
        } else {
            self.directory.remove(&listed[..])?;
        }
        Ok(())
    }
}
