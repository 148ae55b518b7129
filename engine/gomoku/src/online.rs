//! The messages of online play. Each is a JSON object whose `type` names it. Readers skip what they do not know.

use std::ops::Not;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Game, Level, Outcome, Rule, Stone};
pub use crate::rating::{FIRST_RATING, Profile, Rating, Ratings};
use crate::record::{Player, StoredGame};

pub const MAX_MESSAGE_BYTES: usize = 4 << 10;
pub const MAX_CHAT_CHARS: usize = 500;
/// The server sends a message at least this often, so that both sides notice a dead connection.
pub const PULSE_MS: u32 = 10_000;

/// Each player's time for the game, and what each move adds to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_s: u32,
    pub increment_s: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub rule: Rule,
    pub clock: Option<TimeControl>,
    /// A room by invitation is not listed, and has an id that cannot be guessed.
    pub invite: bool,
    /// The host has this colour in the first game against each opponent. Without it, colours are drawn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub colour: Option<Stone>,
    #[serde(skip_serializing_if = "Not::not")]
    pub unrated: bool,
}

/// The first message. It has no `Debug`, to keep its secrets out of logs.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hello {
    Nickname(String),
    /// A guest comes back with the code from [`Event::Welcome`].
    Resume(String),
    /// This is like `Resume`, but it is refused while that guest is connected. A new tab sends it for a closed one.
    Reclaim(String),
    /// A player with an account gives their login token. The plain TCP port refuses it.
    Token(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// Lists the rooms. With `follow`, the list is sent again at each change, as long as the asker is in no room.
    List {
        #[serde(default)]
        follow: bool,
    },
    Create(Setup),
    Enter {
        room: String,
    },
    Watch {
        room: String,
    },
    /// Has the room held for a friend. A player who is alone in one of the fixed rooms is moved to a private one.
    Invite,
    /// Asks for the current room to be sent again.
    Look,
    /// Leaves the room, which forfeits a game in progress, or leaves the queue for a match.
    Leave,
    /// Says that the player is ready for the next game.
    Start,
    Put {
        row: i32,
        column: i32,
    },
    Resign,
    /// Ends the game with no result, if [`Round::can_be_aborted_by`] allows it.
    Abort,
    /// From now on, an opponent who drops out does not lose when their time to come back is up. The clock decides such
    /// a game, and in one without a clock the player may make a claim.
    Wait,
    /// Ends the game as a win or as a draw, if [`Round::can_be_claimed_by`] allows it.
    Claim {
        #[serde(default)]
        draw: bool,
    },
    /// Makes the offer, or accepts the same one from the opponent.
    Offer {
        offer: Offer,
    },
    Accept,
    Decline,
    Say {
        text: String,
    },
    Mute {
        on: bool,
    },
    /// Joins the queue of those who want a game by this rule.
    Match {
        #[serde(default)]
        rule: Rule,
    },
    /// Asks for a game against the server's engine, by the rule that the person is queueing for, if any.
    Engine,
    Help,
    /// Leaves, and closes the connection.
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Offer {
    Draw,
    /// The asker wants to take back their last move, and the reply to it.
    TakeBack,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// One of `Room`, `Searching` and `Outside` follows, which tells where the person is.
    Welcome {
        you: Person,
        resume: Option<String>,
    },
    /// This lists the rooms. `more` counts those that were left off the list.
    Lobby {
        rooms: Arc<Vec<RoomListing>>,
        more: usize,
    },
    Room(RoomView),
    /// The person is in no room, and not in the queue.
    Outside {
        /// An account that has lost a seat while it was away is told so once, when it connects again.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        reason: Option<Departure>,
    },
    /// The person is in the queue. If nobody has come for a while, the server offers the level `engine` as an opponent.
    Searching {
        engine: Option<Level>,
        #[serde(default)]
        rule: Rule,
    },
    Chat(Line),
    Muted {
        on: bool,
    },
    /// This answers [`Request::Wait`].
    Waiting,
    Rated {
        before: i32,
        after: i32,
    },
    Error {
        code: Problem,
        message: String,
    },
    /// This is the last event. `replaced` says that the person has connected from elsewhere.
    Bye {
        replaced: bool,
    },
    /// This lists the commands of the text protocol.
    Help {
        lines: Vec<String>,
    },
    Pulse,
    #[serde(other)]
    Unknown,
}

/// Why someone who has not asked to leave is no longer in their room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Departure {
    /// The player dropped out of a game, and did not come back in time.
    GameEnded,
    /// The room has closed, or the invitation to it has run out.
    RoomClosed,
    /// The player was away between games, and the seat was given up.
    #[serde(other)]
    SeatReleased,
}

/// Why a request was refused. A refusal changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Problem {
    #[error("a nickname has 1 to 32 characters, and no control characters")]
    BadNickname,
    #[error("that name belongs to an account; choose another")]
    NameRegistered,
    #[error("that resume code is unknown, or its time is up")]
    BadResume,
    #[error("that guest is connected elsewhere")]
    GuestConnected,
    #[error("that login is not accepted")]
    Unauthorized,
    #[error("this server is only for players with an account; log in at its web address")]
    LoginRequired,
    #[error("there is no such room")]
    NoRoom,
    #[error("the room is full; you may watch")]
    RoomFull,
    #[error("the server has no space for that at the moment")]
    Crowded,
    #[error("a clock has 10 seconds to 3 hours, and adds at most 180 seconds a move")]
    BadClock,
    #[error("you are not in a room")]
    NotInRoom,
    #[error("you are only watching")]
    NotSeated,
    #[error("your game is still in progress")]
    Playing,
    #[error("no game is in progress")]
    NotPlaying,
    #[error("you have no opponent yet")]
    NoOpponent,
    #[error("that move is not allowed")]
    IllegalMove,
    #[error("a game can be aborted only before its first move, or while the opponent stalls or stays away")]
    CannotAbort,
    #[error("only a game with no clock can be claimed, after its first move and once the opponent has stayed away")]
    CannotClaim,
    #[error("you have no move to take back")]
    NoMove,
    #[error("you have made an offer already; wait for the next move")]
    Repeated,
    #[error("nothing has been offered to you")]
    NoOffer,
    #[error("a chat line has 1 to {MAX_CHAT_CHARS} characters")]
    BadChat,
    #[error("you are chatting too fast; wait a moment")]
    TooFast,
    #[error("that is not a request")]
    #[serde(other)]
    Invalid,
}

impl From<Problem> for Event {
    fn from(code: Problem) -> Self {
        Self::Error { code, message: code.to_string() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PersonKind {
    Guest,
    /// The person has an account, with this rating.
    Rated(i32),
    Engine(Level),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Person {
    pub name: String,
    pub standing: PersonKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub from: Person,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomListing {
    pub id: String,
    pub setup: Setup,
    pub players: Vec<Person>,
    pub watchers: usize,
    pub playing: bool,
}

/// A room as one person sees it after a change. It always holds the whole room, so that no change can be missed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomView {
    pub room: Arc<Room>,
    /// This is the index of the person's own seat. A watcher has none.
    pub seat: Option<usize>,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", content = "who", rename_all = "snake_case")]
pub enum Cause {
    /// The person has come in, come back, or asked to look.
    Looked,
    Sat(Person),
    Left(Person),
    Dropped(Person),
    Returned(Person),
    Ready(Person),
    Started,
    Moved,
    Offered,
    Declined,
    TookBack,
    /// The game has ended, by a move or in another way.
    Ended,
    /// Only the watchers or the ratings have changed, or the game has stalled, or a player has stayed away.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// Someone who has come by the watch code gets that code here, because the real id would let them sit down.
    pub id: String,
    /// This second id lets people watch and not play.
    #[serde(default)]
    pub watch_code: String,
    /// Someone has been invited, so between games the room and its host's seat are kept for a day.
    #[serde(default)]
    pub held: bool,
    pub setup: Setup,
    pub seats: [Option<Seat>; 2],
    pub watchers: usize,
    /// This is the game in progress, or else the last one.
    pub round: Option<Round>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub person: Person,
    /// The person plays this colour in the current round, or played it in the last.
    pub colour: Option<Stone>,
    /// The person has agreed to the next game, by sitting down or by asking for it.
    pub ready: bool,
    /// If the person's connection has dropped, they have this much longer to come back.
    pub away_ms: Option<u64>,
    /// The person has sent [`Request::Wait`].
    #[serde(default)]
    pub waits: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub id: String,
    pub game: Game,
    /// Black comes first and White second, here and in `clocks_ms`.
    pub players: [Person; 2],
    pub clocks_ms: Option<[u64; 2]>,
    /// Whether the time of the player to move is running.
    pub ticking: bool,
    pub offer: Option<(Stone, Offer)>,
    pub taken_back: bool,
    /// The game has no clock, and the player to move has taken so long that the other may abort it.
    #[serde(default)]
    pub stalled: bool,
    /// The game has no clock, and this colour's opponent has stayed away for longer than they were given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claimant: Option<Stone>,
    /// The game was called off, and does not count. It has no winner, so `game` gives its end as an agreed draw.
    #[serde(default)]
    pub aborted: bool,
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unrated: bool,
}

impl Room {
    /// Whether the person who sees this room has come by its watch code, and so cannot sit down.
    pub fn is_watch_only(&self) -> bool {
        self.watch_code == self.id
    }
}

impl RoomView {
    pub fn own_seat(&self) -> Option<&Seat> {
        self.room.seats.get(self.seat?)?.as_ref()
    }

    pub fn colour(&self) -> Option<Stone> {
        self.own_seat()?.colour
    }

    pub fn is_to_move(&self, seat: &Seat) -> bool {
        self.running().is_some_and(|round| Some(round.game.turn()) == seat.colour)
    }

    /// Returns what a seat's clock shows `age_ms` after this view arrived.
    pub fn clock_ms(&self, seat: &Seat, age_ms: u64) -> Option<u64> {
        let round = self.room.round.as_ref()?;
        let spent_ms = if round.ticking && self.is_to_move(seat) { age_ms } else { 0 };
        Some(round.clocks_ms?[seat.colour? as usize].saturating_sub(spent_ms))
    }

    /// Returns how long an absent player has to come back to their game, `age_ms` after this view arrived. There is no
    /// such countdown if the opponent waits and either the clock decides or the game can be claimed already.
    pub fn countdown_ms(&self, seat: &Seat, age_ms: u64) -> Option<u64> {
        let (round, away_ms) = self.running().zip(seat.away_ms)?;
        let is_awaited = self.room.seats.iter().flatten().any(|other| other.colour != seat.colour && other.waits);
        (!is_awaited || round.clocks_ms.is_none() && away_ms > 0).then(|| away_ms.saturating_sub(age_ms))
    }

    /// Returns the round if it is still in progress.
    pub fn running(&self) -> Option<&Round> {
        self.room.round.as_ref().filter(|round| round.game.outcome().is_none())
    }
}

/// Formats a time as minutes and seconds. It rounds up, so that a clock shows zero only when it has run out.
pub fn format_clock(ms: u64) -> String {
    format!("{}:{:02}", ms.div_ceil(1_000) / 60, ms.div_ceil(1_000) % 60)
}

impl Round {
    pub fn can_be_aborted_by(&self, own: Stone) -> bool {
        let is_kept_waiting = self.stalled && self.game.turn() != own || self.claimant == Some(own);
        self.game.outcome().is_none() && (self.game.moves().is_empty() || is_kept_waiting)
    }

    pub fn can_be_claimed_by(&self, own: Stone) -> bool {
        self.game.outcome().is_none() && !self.game.moves().is_empty() && self.claimant == Some(own)
    }

    /// Whether the result may change ratings. A player who vanishes without a move may never have seen the game begin,
    /// so that loss does not count.
    pub fn counts_for_ratings(&self) -> bool {
        let has_white_vanished =
            matches!(self.game.outcome(), Some(Outcome::Time(Stone::Black) | Outcome::Forfeit(Stone::Black)));
        !self.aborted && !self.unrated && (self.game.moves().len() > 1 || !has_white_vanished)
    }

    /// A game with no moves is not kept as a record.
    pub fn leaves_a_record(&self) -> bool {
        !self.game.moves().is_empty()
    }

    /// Turns the round into a record for the player who had the colour `own`. The record has no ratings, which only the
    /// server keeps. An aborted game is recorded with no result.
    pub fn sheet(&self, own: Stone) -> StoredGame {
        let player = |stone: Stone| match &self.players[stone as usize] {
            _ if stone == own => Player::Person,
            Person { standing: PersonKind::Engine(level), .. } => Player::Engine(*level),
            Person { name, .. } => Player::Named(name.clone()),
        };
        StoredGame {
            id: self.id.clone(),
            game: if self.aborted { self.game.after(self.game.moves().len()) } else { self.game.clone() },
            players: Stone::BOTH.map(player),
            steps: 0,
            helped: self.taken_back,
        }
    }

    /// The name includes the colour, so that two guests in two tabs of one browser each keep their own record.
    pub fn record_name(&self, own: Stone) -> String {
        format!("{}{}", self.id, ["b", "w"][own as usize])
    }

    pub fn title(&self) -> String {
        format!("{} – {}", self.players[0].name, self.players[1].name)
    }
}
