//! One game in a room: its moves, its clocks and its offers.

use tessera_engine::gomoku::online::{self, Cause, Event, Offer, Person, Problem, Setup};
use tessera_engine::gomoku::{Game, Outcome, Stone};

use super::Moment;

/// In a game without a clock, a player who has waited this long for a move may abort the game. Otherwise an opponent
/// who never moves could force them to resign.
const STALL_MS: u64 = 10 * 60_000;

pub struct Round {
    /// The clocks in this state are as they were at `since`.
    state: online::Round,
    setup: Setup,
    /// This is when the running time was last counted. After a restart it is `None`, and the clocks stand still, until
    /// both players are back.
    since: Option<Moment>,
    /// These offers have been made since the last move, and may not be repeated.
    offered: Vec<(Stone, Offer)>,
}

impl Round {
    /// Black comes first in `players`.
    pub fn new(id: String, setup: Setup, players: [Person; 2], now: Moment) -> Self {
        let game = Game::new(setup.rule);
        let clocks_ms = setup.clock.map(|clock| [1_000 * u64::from(clock.base_s); 2]);
        let state = online::Round {
            id,
            game,
            players,
            clocks_ms,
            ticking: true,
            offer: None,
            taken_back: false,
            stalled: false,
            claimant: None,
            aborted: false,
            unrated: setup.unrated,
        };
        Self { state, setup, since: Some(now), offered: Vec::new() }
    }

    pub fn restored(state: online::Round, setup: Setup) -> Self {
        Self { state: online::Round { claimant: None, ..state }, setup, since: None, offered: Vec::new() }
    }

    pub fn is_running(&self) -> bool {
        self.state.game.outcome().is_none()
    }

    pub fn start_clock(&mut self, now: Moment) {
        self.since.get_or_insert(now);
    }

    fn spent_ms(&self, now: Moment) -> u64 {
        self.since.filter(|_| self.is_running()).map_or(0, |since| now - since)
    }

    fn clocks_ms(&self, now: Moment) -> Option<[u64; 2]> {
        let mut clocks = self.state.clocks_ms?;
        let turn = self.state.game.turn() as usize;
        clocks[turn] = clocks[turn].saturating_sub(self.spent_ms(now));
        Some(clocks)
    }

    pub fn view(&self, now: Moment) -> online::Round {
        online::Round {
            clocks_ms: self.clocks_ms(now),
            ticking: self.since.is_some() && self.is_running(),
            ..self.state.clone()
        }
    }

    /// Returns the colour whose time has run out, if any.
    pub fn out_of_time(&self, now: Moment) -> Option<Stone> {
        let turn = self.state.game.turn();
        let allowed_ms = self.state.clocks_ms?[turn as usize];
        (self.is_running() && self.spent_ms(now) >= allowed_ms).then_some(turn)
    }

    /// Tells whether the game has stalled and is not yet marked so.
    pub fn has_just_stalled(&self, now: Moment) -> bool {
        self.state.clocks_ms.is_none() && !self.state.stalled && self.spent_ms(now) >= STALL_MS
    }

    pub fn mark_stalled(&mut self) {
        self.state.stalled = true;
    }

    /// A game with a clock has no claimant, because the clock decides it.
    pub fn set_claimant(&mut self, claimant: Option<Stone>) {
        self.state.claimant = claimant.filter(|_| self.state.clocks_ms.is_none());
    }

    /// Changes the game, with the time until now counted against whoever was to move.
    fn change<T, E>(&mut self, now: Moment, work: impl FnOnce(&mut Game) -> Result<T, E>) -> Result<T, E> {
        let clocks_ms = self.clocks_ms(now);
        let done = work(&mut self.state.game)?;
        self.state.clocks_ms = clocks_ms;
        self.state.offer = None;
        self.state.stalled = false;
        self.since = Some(now);
        self.offered.clear();
        Ok(done)
    }

    /// Ends the game away from the board. A game with no moves is aborted, however it ends.
    pub fn end(&mut self, outcome: Outcome, now: Moment) -> Cause {
        if self.state.game.moves().is_empty() {
            return self.abort(now);
        }
        let _ = self.change(now, |game| game.concede(outcome));
        Cause::Ended
    }

    pub fn abort(&mut self, now: Moment) -> Cause {
        self.state.aborted = self.change(now, |game| game.concede(Outcome::Agreement)).is_ok();
        Cause::Ended
    }

    pub fn request_abort(&mut self, own: Stone, now: Moment) -> Result<Cause, Problem> {
        if self.state.can_be_aborted_by(own) { Ok(self.abort(now)) } else { Err(Problem::CannotAbort) }
    }

    /// A draw counts only if both have moved, because White may never have seen the game begin.
    pub fn claim(&mut self, own: Stone, is_draw: bool, now: Moment) -> Result<Cause, Problem> {
        if !self.state.can_be_claimed_by(own) {
            return Err(Problem::CannotClaim);
        }
        Ok(match (is_draw, self.state.game.moves().len()) {
            (false, _) => self.end(Outcome::Forfeit(own), now),
            (true, 1) => self.abort(now),
            (true, _) => self.end(Outcome::Agreement, now),
        })
    }

    /// A player who leaves loses, unless they could have aborted the game.
    pub fn forfeit(&mut self, own: Stone, now: Moment) {
        if self.request_abort(own, now).is_err() {
            self.end(Outcome::Forfeit(!own), now);
        }
    }

    pub fn put(&mut self, own: Stone, row: i32, column: i32, now: Moment) -> Result<Cause, Event> {
        let refused = |refusal: tessera_engine::gomoku::Refusal| Event::Error {
            code: Problem::IllegalMove,
            message: refusal.to_string(),
        };
        self.change(now, |game| game.place(own, column, row)).map_err(refused)?;
        if let Some((clocks, clock)) = self.state.clocks_ms.as_mut().zip(self.setup.clock) {
            clocks[own as usize] += 1_000 * u64::from(clock.increment_s);
        }
        Ok(if self.is_running() { Cause::Moved } else { Cause::Ended })
    }

    /// Returns how many moves were made before a colour's latest move.
    fn before_last_move_of(&self, stone: Stone) -> Result<usize, Problem> {
        (0..self.state.game.moves().len()).rfind(|&ply| Stone::after(ply) == stone).ok_or(Problem::NoMove)
    }

    pub fn offer(&mut self, own: Stone, offer: Offer, now: Moment) -> Result<Cause, Problem> {
        if self.state.offer == Some((!own, offer)) {
            return self.accept(own, now);
        }
        if offer == Offer::TakeBack {
            self.before_last_move_of(own)?;
        }
        // An open offer is never replaced, because an acceptance that is already on its way would then accept the wrong
        // one.
        if self.offered.contains(&(own, offer)) || self.state.offer.is_some_and(|(from, _)| from == own) {
            return Err(Problem::Repeated);
        }
        self.offered.push((own, offer));
        self.state.offer = Some((own, offer));
        Ok(Cause::Offered)
    }

    pub fn accept(&mut self, own: Stone, now: Moment) -> Result<Cause, Problem> {
        let (_, offer) = self.state.offer.filter(|&(from, _)| from != own).ok_or(Problem::NoOffer)?;
        if offer == Offer::Draw {
            return Ok(self.end(Outcome::Agreement, now));
        }
        let earlier = self.state.game.after(self.before_last_move_of(!own)?);
        self.state.taken_back = true;
        self.change(now, |game| {
            *game = earlier;
            Ok(Cause::TookBack)
        })
    }

    pub fn decline(&mut self, own: Stone) -> Result<Cause, Problem> {
        self.state.offer.take_if(|(from, _)| *from != own).ok_or(Problem::NoOffer)?;
        Ok(Cause::Declined)
    }
}
