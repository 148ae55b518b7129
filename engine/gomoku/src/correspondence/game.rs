//! What both players know of a game by correspondence, and which steps it allows.

use serde::{Deserialize, Serialize};
use tessera_core::digest::digest;
use tessera_core::json::to_json;
use tessera_core::text::safe_line;
use tessera_core::together::Refusal;
use tessera_core::{DAY_MS, Millis};

use super::{Step, Terms};
use crate::online::MAX_CHAT_CHARS;
use crate::record::{Player, StoredGame};
use crate::{Game, Outcome, Point, Stone};

/// Each player may write this many lines in a game.
pub const MAX_CHAT_LINES: usize = 100;
/// In a game with no clock, a player who has waited this long for a move may abort.
const STALLED_MS: Millis = 30 * DAY_MS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub account: String,
    /// The name is empty once the account is gone.
    pub username: String,
    /// This is the rating at the start of the game.
    pub rating: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deed {
    Move(Point),
    End(Outcome),
    /// The game ends with no result.
    Abort,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turn {
    pub deed: Deed,
    /// What the rules or the clock bring about is by nobody.
    pub by: Option<Stone>,
    pub at: Millis,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine {
    pub id: String,
    pub by: Stone,
    pub at: Millis,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CorrespondenceGame {
    pub id: String,
    pub terms: Terms,
    /// Black comes first.
    pub seats: [Seat; 2],
    pub started: Millis,
    /// Only the last turn can be anything but a move.
    pub turns: Vec<Turn>,
    /// These turns were taken while a restored server knew only a part of the game, and the true course has replaced
    /// them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overruled: Vec<Turn>,
    pub chat: Vec<ChatLine>,
    pub draw_offer: Option<Stone>,
}

impl CorrespondenceGame {
    pub fn new(id: String, terms: Terms, seats: [Seat; 2], started: Millis) -> Self {
        Self { id, terms, seats, started, turns: Vec::new(), overruled: Vec::new(), chat: Vec::new(), draw_offer: None }
    }

    pub fn seat(&self, stone: Stone) -> &Seat {
        &self.seats[stone as usize]
    }

    pub fn colour_of(&self, account: &str) -> Option<Stone> {
        Stone::BOTH.into_iter().find(|&stone| self.seat(stone).account == account)
    }

    pub fn moves(&self) -> Vec<Point> {
        self.turns
            .iter()
            .filter_map(|turn| if let Deed::Move(point) = turn.deed { Some(point) } else { None })
            .collect()
    }

    pub fn ending(&self) -> Option<Turn> {
        self.turns.last().copied().filter(|turn| !matches!(turn.deed, Deed::Move(_)))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        if let Deed::End(outcome) = self.ending()?.deed { Some(outcome) } else { None }
    }

    /// Returns whose turn it is, unless the game is over.
    pub fn mover(&self) -> Option<Stone> {
        self.ending().is_none().then(|| Stone::after(self.turns.len()))
    }

    /// Plays the moves.
    pub fn position(&self) -> Game {
        let mut game = Game::new(self.terms.rule);
        // Each of these was judged when it was taken, and an ending on the board is there already.
        let _ = self.moves().into_iter().try_for_each(|point| game.play(point));
        let _ = self.outcome().map(|outcome| game.concede(outcome));
        game
    }

    /// A game counts only once both players have moved.
    pub fn has_begun(&self) -> bool {
        self.moves().len() >= 2
    }

    pub fn may_abort(&self, by: Stone, now: Millis) -> bool {
        let last_turn = self.turns.last().map_or(self.started, |turn| turn.at);
        let has_stalled = self.terms.days_per_move.is_none() && now >= last_turn + STALLED_MS;
        self.mover().is_some_and(|mover| !self.has_begun() || has_stalled && mover != by)
    }

    /// Ends the game, unless it is over.
    pub fn end(&mut self, deed: Deed, by: Option<Stone>, at: Millis) {
        if self.ending().is_none() {
            self.turns.push(Turn { deed, by, at });
            self.draw_offer = None;
        }
    }

    /// Ends the game for a player who has run out of time or has left.
    pub fn forfeit(&mut self, outcome: Outcome, at: Millis) {
        self.end(if self.has_begun() { Deed::End(outcome) } else { Deed::Abort }, None, at);
    }

    /// Takes a step, or changes nothing. Taking it again has no further effect. `id` tells a repeated chat line from a
    /// new one.
    pub fn apply(&mut self, by: Stone, step: &Step, id: &str, at: Millis) -> Result<(), Refusal> {
        let played = self.moves();
        let has_ended_it = |deed| self.ending().is_some_and(|turn| turn.by == Some(by) && turn.deed == deed);
        let resignation = Deed::End(Outcome::Resignation(!by));
        let agreement = Deed::End(Outcome::Agreement);
        match step {
            Step::Move { ply, point, position } => {
                let is_other_course = position.as_deref().is_some_and(|seen| played.get(..*ply) != Some(seen));
                match played.get(*ply) {
                    _ if Stone::after(*ply) != by => return Err(Refusal::OutOfTurn),
                    _ if is_other_course => return Err(Refusal::MovedOn),
                    Some(known) if known == point => {}
                    Some(_) => return Err(Refusal::OtherMove),
                    None if self.ending().is_some() => return Err(Refusal::GameOver),
                    None if *ply > played.len() => return Err(Refusal::OutOfTurn),
                    None => self.play(by, *point, at)?,
                }
            }
            Step::Say(text) => self.say(by, text, id, at)?,
            // The server keeps a plan apart from the game.
            Step::Plan(_) => {}
            Step::DeclineDraw => self.draw_offer = self.draw_offer.filter(|&offerer| offerer == by),
            Step::Resign if has_ended_it(resignation) => {}
            Step::Abort if has_ended_it(Deed::Abort) => {}
            Step::OfferDraw { .. } | Step::AcceptDraw { .. } if self.outcome() == Some(Outcome::Agreement) => {}
            _ if self.ending().is_some() => return Err(Refusal::GameOver),
            Step::OfferDraw { ply } if *ply != played.len() => return Err(Refusal::MovedOn),
            // The offer that the player saw has lapsed if they have moved since, but not if the opponent has.
            Step::AcceptDraw { ply } if (*ply..played.len()).any(|ply| Stone::after(ply) == by) => {
                return Err(Refusal::MovedOn);
            }
            Step::OfferDraw { .. } | Step::AcceptDraw { .. } if self.draw_offer == Some(!by) => {
                self.end(agreement, Some(by), at);
            }
            Step::OfferDraw { .. } => self.draw_offer = Some(by),
            Step::Resign => self.end(resignation, Some(by), at),
            Step::Abort if self.may_abort(by, at) => self.end(Deed::Abort, Some(by), at),
            Step::AcceptDraw { .. } | Step::Abort => return Err(Refusal::MovedOn),
        }
        Ok(())
    }

    /// A move declines the opponent's offer of a draw, and leaves the mover's own standing.
    fn play(&mut self, by: Stone, point: Point, at: Millis) -> Result<(), Refusal> {
        let mut position = self.position();
        position.play(point).map_err(|_| Refusal::Illegal)?;
        self.turns.push(Turn { deed: Deed::Move(point), by: Some(by), at });
        self.draw_offer = self.draw_offer.filter(|&offerer| offerer == by);
        if let Some(outcome) = position.outcome() {
            self.end(Deed::End(outcome), None, at);
        }
        Ok(())
    }

    fn say(&mut self, by: Stone, text: &str, id: &str, at: Millis) -> Result<(), Refusal> {
        let own_lines = || self.chat.iter().filter(|line| line.by == by);
        let text = safe_line(text.trim());
        if own_lines().any(|line| line.id == id) {
            return Ok(());
        } else if !(1..=MAX_CHAT_CHARS).contains(&text.chars().count()) {
            return Err(Refusal::InvalidLine);
        } else if own_lines().count() >= MAX_CHAT_LINES {
            return Err(Refusal::ChatFull);
        }
        self.chat.push(ChatLine { id: id.into(), by, at, text });
        Ok(())
    }

    /// Removes the name and the words of a player whose account is gone.
    pub fn forget(&mut self, stone: Stone) {
        self.seats[stone as usize].username.clear();
        self.chat.retain(|line| line.by != stone);
    }

    /// The name depends on how the game went, because an ending that is overruled has a record of its own.
    pub fn record_name(&self, own: Stone) -> String {
        let deeds: Vec<Deed> = self.turns.iter().map(|turn| turn.deed).collect();
        format!("{}{}{:08x}", self.id, ["b", "w"][own as usize], digest(&[to_json(&deeds).as_bytes()]) as u32)
    }

    pub fn title(&self) -> String {
        let [black, white] =
            self.seats.each_ref().map(|seat| if seat.username.is_empty() { "?" } else { &seat.username });
        format!("{black} – {white}")
    }

    pub fn sheet(&self, own: Stone) -> StoredGame {
        let player =
            |stone| if stone == own { Player::Person } else { Player::Named(self.seat(stone).username.clone()) };
        StoredGame {
            id: self.id.clone(),
            game: self.position(),
            players: Stone::BOTH.map(player),
            steps: 0,
            helped: false,
        }
    }
}
