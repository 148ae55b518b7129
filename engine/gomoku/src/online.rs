//! The messages of online play. Each is a JSON object whose `type` names it. Readers skip what they do not know.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tessera_core::Millis;

use super::{Game, Level, Rule, Stone};
use crate::record::{Player, Sheet};

pub const MAX_MESSAGE_BYTES: usize = 4 << 10;
pub const MAX_CHAT_CHARS: usize = 500;
/// Of a new account, as Glicko-2 has it.
pub const FIRST_RATING: i32 = 1_500;
/// The server says something at least this often, so that both sides notice a dead line.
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
    /// Such a room is not listed, and has an id that cannot be guessed.
    pub invite: bool,
}

/// The first message. It has no `Debug`, to keep its secrets out of logs.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hello {
    Nickname(String),
    /// A guest's code from [`Event::Welcome`].
    Resume(String),
    /// An account's. The plain TCP port refuses it.
    Token(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// The rooms once, and with `follow` again at each change while the asker is in none.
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
    /// The room again.
    Look,
    /// A room, which forfeits a game in progress, or the queue for a match.
    Leave,
    /// Ready for the next game.
    Start,
    Put {
        row: i32,
        column: i32,
    },
    Resign,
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
    Match,
    /// A game against the server's engine.
    Engine,
    Help,
    /// Leaves, and closes the connection.
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Offer {
    Draw,
    /// Of the asker's last move, and of the reply to it.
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
    /// `more` is how many were left off the list.
    Lobby {
        rooms: Arc<Vec<Listing>>,
        more: usize,
    },
    Room(RoomView),
    /// In no room, and not in the queue.
    Outside,
    /// In the queue. `engine` is the level that is offered once nobody has come for a while.
    Searching {
        engine: Option<Level>,
    },
    Chat(Line),
    Muted {
        on: bool,
    },
    Rated {
        before: i32,
        after: i32,
    },
    Error {
        code: Problem,
        message: String,
    },
    /// The last event. `replaced` tells that the person has connected from elsewhere.
    Bye {
        replaced: bool,
    },
    /// The commands of the text protocol.
    Help {
        lines: Vec<String>,
    },
    Pulse,
    #[serde(other)]
    Unknown,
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
    #[error("that login is not accepted")]
    Unauthorized,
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
    /// An account, with its rating.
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
pub struct Listing {
    pub id: String,
    pub setup: Setup,
    pub players: Vec<Person>,
    pub watchers: usize,
    pub playing: bool,
}

/// A room as one person sees it, after a change. It is always whole, so nothing is ever missed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoomView {
    pub room: Arc<Room>,
    /// The person's own, unless they are watching.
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
    /// By a move, or otherwise.
    Ended,
    /// Only the watchers or the ratings have changed.
    Other,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    pub id: String,
    pub setup: Setup,
    pub seats: [Option<Seat>; 2],
    pub watchers: usize,
    /// The game in progress, or the last one.
    pub round: Option<Round>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat {
    pub person: Person,
    /// What they play, or played, in the round.
    pub colour: Option<Stone>,
    pub ready: bool,
    /// If their connection has dropped, how long the seat is still kept.
    pub away_ms: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Round {
    pub id: String,
    pub game: Game,
    /// Black and White, as are the clocks.
    pub players: [Person; 2],
    pub clocks_ms: Option<[u64; 2]>,
    /// Whether the time of the player to move is running.
    pub ticking: bool,
    pub offer: Option<(Stone, Offer)>,
    pub taken_back: bool,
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

    /// What a seat's clock shows some time after this was heard.
    pub fn clock_ms(&self, seat: &Seat, age_ms: u64) -> Option<u64> {
        let round = self.room.round.as_ref()?;
        let spent_ms = if round.ticking && self.is_to_move(seat) { age_ms } else { 0 };
        Some(round.clocks_ms?[seat.colour? as usize].saturating_sub(spent_ms))
    }

    /// The round, while it is in progress.
    pub fn running(&self) -> Option<&Round> {
        self.room.round.as_ref().filter(|round| round.game.outcome().is_none())
    }
}

/// Minutes and seconds, rounded up so that a clock shows zero only when it has run out.
pub fn clock_face(ms: u64) -> String {
    format!("{}:{:02}", ms.div_ceil(1_000) / 60, ms.div_ceil(1_000) % 60)
}

impl Round {
    pub fn is_rated(&self) -> bool {
        self.players.iter().all(|player| matches!(player.standing, PersonKind::Rated(_)))
    }

    /// As a record of the player who had one colour. It says nothing of ratings, which only the server keeps.
    pub fn sheet(&self, own: Stone) -> Sheet {
        let player = |stone: Stone| match &self.players[stone as usize] {
            _ if stone == own => Player::Person,
            Person { standing: PersonKind::Engine(level), .. } => Player::Engine(*level),
            Person { name, .. } => Player::Named(name.clone()),
        };
        Sheet {
            id: self.id.clone(),
            game: self.game.clone(),
            players: Stone::BOTH.map(player),
            steps: 0,
            helped: self.taken_back,
        }
    }

    /// Two guests in two tabs keep their records side by side.
    pub fn record_name(&self, own: Stone) -> String {
        format!("{}{}", self.id, ["b", "w"][own as usize])
    }

    pub fn title(&self) -> String {
        format!("{} – {}", self.players[0].name, self.players[1].name)
    }
}

/// A row of `GET /api/v1/gomoku/ratings`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub username: String,
    pub rating: i32,
    pub deviation: i32,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratings {
    pub players: Vec<Rating>,
}

/// The answer to `GET /api/v1/gomoku/profile`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub player: Rating,
    /// The time of each of the latest rated games and the rating after it, oldest first.
    pub history: Vec<(Millis, i32)>,
}

impl Rating {
    pub fn games(&self) -> u64 {
        self.wins + self.losses + self.draws
    }

    /// Whether too few recent games stand behind it to trust it.
    pub fn is_provisional(&self) -> bool {
        self.deviation > 110
    }
}
