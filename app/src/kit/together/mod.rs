//! What the games and the shell share of playing with other people.
#![cfg(target_arch = "wasm32")]

pub mod invitation;
pub mod mailbox;
pub mod notifications;
pub mod presence;
pub mod solo;

use dioxus::prelude::*;
use tessera_core::Millis;
use tessera_core::record::Body;
use tessera_core::record::rank::Contest;
use tessera_core::sync::client::{Mailbox, Setback};
use tessera_core::together::Challenge;

use super::model::address::Address;

/// How a game is played with friends.
pub enum Together {
    Races(Races),
    Correspondence(Correspondence),
}

/// One player sends a result, and the other races it.
pub struct Races {
    /// Names a mode or a song.
    pub course: fn(&Contest) -> String,
    pub figure: fn(&Contest) -> String,
    /// This is called within the tap that asks for a race, which is when a browser lets sound begin.
    pub prepare: fn(),
    /// Starts the race against a challenge's run.
    pub start: fn(&Challenge, &Body) -> Result<(), String>,
}

/// The players take turns, whenever they have time.
pub struct Correspondence {
    /// Describes a challenge's terms to its maker (true) or to the other player.
    pub terms: fn(&Body, bool) -> String,
    /// Shows the dialog that proposes a game, given the opponent's name, which may be empty.
    pub new_game: fn(String, EventHandler<()>) -> Element,
    pub route: fn(&str) -> Address,
    /// Lists the player's games as they stand at some time.
    pub games: fn(&Mailbox, Millis) -> Vec<GameRow>,
    /// Says what has not come about in one of its games.
    pub setback: fn(&Mailbox, &Setback) -> Option<String>,
}

/// The variants are in the order in which a list shows them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// A move has been made and not delivered, and its deadline is near.
    Endangered,
    AwaitsPlayer,
    Waiting,
    Over,
}

#[derive(Clone, PartialEq)]
pub struct GameRow {
    /// This is the kind of the game's results.
    pub game: &'static str,
    pub to: Address,
    pub opponent: String,
    pub status: String,
    pub urgency: Urgency,
    /// Rows of one urgency are sorted by this.
    pub order: u64,
    pub picture: Element,
}
