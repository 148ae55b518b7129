//! Runs the games: their steps, their conditional moves, their deadlines, and what follows from their end.

use serde::{Deserialize, Serialize};
use tessera_core::Millis;
use tessera_core::record::{Content, Key};
use tessera_core::together::{ItemKind, Party, Refusal, Stance};
use tessera_gomoku::correspondence::{CorrespondenceGame, Plan, Seat, Step, Terms, View};
use tessera_gomoku::{Outcome, Stone, record};

use crate::clock::Clock;
use crate::{News, Reader, Referee, Result};

const TIMERS: &str = "timer/";
/// A reminder goes out when this share of a move's time, in percent, is gone.
const REMINDER_PERCENT: u64 = 80;
/// One transaction handles at most this many timers.
const MAX_TIMERS: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredGame {
    pub game: CorrespondenceGame,
    pub plans: [Plan; 2],
    /// The mover loses at this running time.
    deadline: Option<Millis>,
    /// This is the running time of the reminder, and after that of the deadline.
    timer: Option<Millis>,
    rating_changes: Option<[i32; 2]>,
    /// After a restore the game may be further on than the server knows. Its clock waits until a player has been heard.
    #[serde(default)]
    pub is_held: bool,
}

impl StoredGame {
    pub fn new(game: CorrespondenceGame) -> Self {
        Self { game, plans: Default::default(), deadline: None, timer: None, rating_changes: None, is_held: false }
    }

    /// The keys of these rows are in the order in which they fall due.
    fn timer_row(&self) -> Option<String> {
        self.timer.map(|time| format!("{TIMERS}{time:016x}/{}", self.game.id))
    }

    pub fn view(self, own: Stone, clock: &Clock) -> View {
        View {
            own,
            deadline: self.deadline.map(|deadline| clock.wall_time_of(deadline)),
            plan: self.plans[own as usize].clone(),
            rating_change: self.rating_changes.map(|changes| changes[own as usize]),
            game: self.game,
        }
    }

    fn play_conditional_moves(&mut self, at: Millis) {
        while let Some(mover) = self.game.mover() {
            let moves = self.game.moves();
            let Some(point) = self.plans[mover as usize].reply(&moves) else { return };
            if self.game.apply(mover, &Step::Move { ply: moves.len(), point, position: None }, "", at).is_err() {
                return;
            }
        }
    }
}

fn record_key(game: &CorrespondenceGame, own: Stone) -> Key {
    Key { kind: record::RESULT.id.into(), name: game.record_name(own) }
}

impl Reader<'_> {
    pub(crate) fn game(self, id: &str) -> Result<Option<StoredGame>> {
        self.get(&ItemKind::Game.item_id(id))
    }

    pub(crate) fn own_game(self, account: &str, id: &str) -> Result<Option<(StoredGame, Stone)>> {
        Ok(self.game(id)?.and_then(|stored| stored.game.colour_of(account).map(|own| (stored, own))))
    }

    /// Only its players can see a game.
    pub fn view(self, account: &str, id: &str) -> Result<Option<View>> {
        let clock = self.clock()?;
        Ok(self.own_game(account, id)?.map(|(stored, own)| stored.view(own, &clock)))
    }

    /// Returns the games in a mailbox.
    pub fn views(self, account: &str) -> Result<Vec<View>> {
        self.listed(account, ItemKind::Game)?.iter().filter_map(|id| self.view(account, id).transpose()).collect()
    }

    /// Refuses unless a player may write to their opponent, or propose a rematch. To play a stranger is to agree to that,
    /// until either of the two changes their mind about the other or about strangers.
    pub(crate) fn check_contact_in(self, game: &CorrespondenceGame, from: Stone) -> Result<()> {
        let (from, to) = (&game.seat(from).account, &game.seat(!from).account);
        let changes = [self.stance(from, to)?, self.stance(to, from)?]
            .map(|it| if it.stance == Stance::Friend { 0 } else { it.at });
        let is_agreed = changes.into_iter().chain([self.player(to)?.consent.at]).all(|at| at < game.started);
        if is_agreed { Ok(()) } else { self.check_contact(from, to) }
    }

    pub fn has_deadlines(self) -> Result<bool> {
        Ok(!self.0.keys(TIMERS, 1)?.is_empty())
    }
}

impl Referee<'_> {
    /// The challenger comes first. `draw` decides the colours if the terms do not.
    pub(crate) fn start_game(&mut self, id: &str, terms: Terms, parties: [&Party; 2], draw: u64) -> Result<()> {
        let seat = |Party { account, username }: &Party| {
            self.read().check_room(account, ItemKind::Game)?;
            self.read().check_enabled(account)?;
            Result::Ok(Seat {
                account: account.clone(),
                username: username.clone(),
                rating: self.registry.rating(account)?,
            })
        };
        let mut seats = [seat(parties[0])?, seat(parties[1])?];
        if terms.colour.unwrap_or(Stone::after(draw as usize % 2)) == Stone::White {
            seats.reverse();
        }
        let game = CorrespondenceGame::new(id.into(), terms, seats, self.now());
        self.put_game(None, StoredGame::new(game), Some(&parties[1].account))
    }

    /// Stores a game, with all that follows from its change. `actor` has caused that, and needs no alert about it.
    pub(crate) fn put_game(
        &mut self,
        before: Option<&StoredGame>,
        mut after: StoredGame,
        actor: Option<&str>,
    ) -> Result<()> {
        let has_new_turns = before.is_none_or(|before| before.game.turns != after.game.turns);
        let was_held = std::mem::take(&mut after.is_held);
        if has_new_turns || was_held {
            let days = after.game.terms.days_per_move.filter(|_| after.game.ending().is_none());
            let allowed_ms = days.map(|days| u64::from(days) * self.day_ms);
            after.deadline = allowed_ms.map(|allowed_ms| self.clock.running + allowed_ms);
            after.timer = allowed_ms.map(|allowed_ms| self.clock.running + allowed_ms * REMINDER_PERCENT / 100);
            if let Some(StoredGame { game, .. }) = before.filter(|before| before.game.ending().is_some()) {
                Stone::BOTH
                    .into_iter()
                    .try_for_each(|own| self.registry.retract(&game.seat(own).account, &record_key(game, own)))?;
            }
            self.settle_result(&mut after)?;
        }
        let (old_timer, timer) = (before.and_then(StoredGame::timer_row), after.timer_row());
        if old_timer != timer {
            old_timer.map_or(Ok(()), |row| self.registry.remove(&row))?;
            timer.map_or(Ok(()), |row| self.registry.put(&row, ""))?;
        }
        let game = &after.game;
        self.put(&ItemKind::Game.item_id(&game.id), &after)?;
        for own in Stone::BOTH.into_iter().filter(|&own| !game.seat(own).username.is_empty()) {
            let account = &game.seat(own).account;
            // The opponent must not notice a change of plan, not even by a nudge.
            if was_held
                || before.is_none_or(|it| it.game != *game || it.plans[own as usize] != after.plans[own as usize])
            {
                self.list(account, ItemKind::Game, &game.id, game.ending().is_some())?;
            }
            let is_actor = actor == Some(account);
            let news = match game.mover() {
                Some(mover) if mover == own && (!is_actor || before.is_some()) => News::YourMove,
                None if !is_actor => News::GameOver,
                _ => continue,
            };
            if has_new_turns {
                self.alert(account, news, &game.id, &game.seat(!own).username);
            }
        }
        Ok(())
    }

    /// Stops the clock of a game from a backup, and drops what may have been withdrawn since.
    pub(crate) fn hold_game(&mut self, id: &str) -> Result<()> {
        let Some(mut stored) = self.read().game(id)?.filter(|it| it.game.ending().is_none()) else { return Ok(()) };
        stored.timer_row().map_or(Ok(()), |row| self.registry.remove(&row))?;
        stored.game.draw_offer = None;
        self.put(&ItemKind::Game.item_id(id), &StoredGame { is_held: true, ..StoredGame::new(stored.game) })
    }

    /// Takes back the rating of an earlier ending. Then it rates the present one, and gives the players their records.
    fn settle_result(&mut self, stored: &mut StoredGame) -> Result<()> {
        let game = &stored.game;
        let accounts = game.seats.each_ref().map(|seat| seat.account.as_str());
        for (account, change) in accounts.into_iter().zip(stored.rating_changes.take().into_iter().flatten()) {
            self.registry.unrate(&game.id, account, change)?;
        }
        let Some(ending) = game.ending() else { return Ok(()) };
        let has_both_players = game.seats.iter().all(|seat| !seat.username.is_empty());
        if let Some(outcome) = game.outcome().filter(|_| game.terms.rated && game.has_begun() && has_both_players) {
            stored.rating_changes = Some(self.registry.rate(&game.id, accounts, outcome.winner(), ending.at)?);
        }
        for own in Stone::BOTH.into_iter().filter(|_| !game.moves().is_empty()) {
            let content = Content::new(record::encode(&game.sheet(own)), Some(game.title()), ending.at);
            self.registry.grant(accounts[own as usize], &record_key(game, own), content)?;
        }
        Ok(())
    }

    /// Ends the game if the mover's time is up.
    fn enforce_deadline(&mut self, stored: StoredGame) -> Result<StoredGame> {
        let is_late = stored.deadline.is_some_and(|deadline| deadline <= self.clock.running);
        let Some(mover) = stored.game.mover().filter(|_| is_late) else { return Ok(stored) };
        let mut ended = stored.clone();
        ended.game.forfeit(Outcome::Time(!mover), self.now());
        self.put_game(Some(&stored), ended, None)?;
        Ok(self.read().game(&stored.game.id)?.unwrap_or(stored))
    }

    pub(crate) fn play(&mut self, account: &str, act_id: &str, game_id: &str, step: &Step) -> Result<()> {
        let (stored, own) = self.read().own_game(account, game_id)?.ok_or(Refusal::NotFound)?;
        let before = self.enforce_deadline(stored)?;
        let mut after = before.clone();
        let is_outdated = |plan: &Plan| plan.position.len() < before.plans[own as usize].position.len();
        match step {
            Step::Say(_) => self.read().check_contact_in(&before.game, own)?,
            Step::Plan(plan) if !plan.is_valid(before.game.terms.rule, own) => return Err(Refusal::Illegal.into()),
            Step::Plan(plan) if !before.game.moves().starts_with(&plan.position) || is_outdated(plan) => {
                return Err(Refusal::MovedOn.into());
            }
            Step::Plan(plan) => {
                after.plans[own as usize] = Plan { at: self.time_after(before.plans[own as usize].at), ..plan.clone() };
            }
            _ => {}
        }
        after.game.apply(own, step, act_id, self.now())?;
        after.play_conditional_moves(self.now());
        if after == before { Ok(()) } else { self.put_game(Some(&before), after, Some(account)) }
    }

    /// Sends the reminders and ends the games that are due. Returns whether more may be due.
    pub fn watch_deadlines(&mut self) -> Result<bool> {
        for _ in 0..MAX_TIMERS {
            let Some(first) = self.registry.keys(TIMERS, 1)?.pop() else { return Ok(false) };
            let (time, id) = first.split_once('/').unwrap_or_default();
            if Millis::from_str_radix(time, 16).is_ok_and(|time| time > self.clock.running) {
                return Ok(false);
            }
            self.registry.remove(&format!("{TIMERS}{first}"))?;
            let Some(stored) = self.read().game(id)? else { continue };
            let stored = self.enforce_deadline(stored)?;
            if let Some(mover) = stored.game.mover() {
                self.alert(&stored.game.seat(mover).account, News::Deadline, id, &stored.game.seat(!mover).username);
                self.put_game(Some(&stored), StoredGame { timer: stored.deadline, ..stored.clone() }, None)?;
            }
        }
        Ok(true)
    }
}
