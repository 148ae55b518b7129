//! What online play keeps in web storage, so that it can go on after a reload, or in a new tab.

use std::collections::BTreeMap;

use tessera_core::Millis;
use tessera_gomoku::Rule;
use tessera_gomoku::online::{Departure, PULSE_MS, Request};

/// The tab of a live game hears from the server at every pulse. After this long a silence the tab is taken to be gone.
const LIVE_GAME_TIMEOUT_MS: Millis = 3 * PULSE_MS as Millis;

const SEARCHING_PREFIX: &str = "searching";
const WATCHING_PREFIX: &str = "watching ";

/// Where the player was when the server last spoke.
#[derive(Clone, Debug, PartialEq)]
pub enum Presence {
    Searching(Rule),
    /// This holds the room's id, as the watcher knows it.
    Watching(String),
    Seated,
    /// A game of the player's own is running in the room.
    Playing,
}

impl Presence {
    pub fn from_stored(text: &str) -> Self {
        if let Some(rule) = text.strip_prefix(SEARCHING_PREFIX) {
            return Self::Searching(Rule::named(rule.trim()).unwrap_or_default());
        }
        match (text, text.strip_prefix(WATCHING_PREFIX)) {
            (_, Some(room)) => Self::Watching(room.into()),
            ("playing", _) => Self::Playing,
            _ => Self::Seated,
        }
    }

    pub fn to_stored(&self) -> String {
        match self {
            Self::Searching(rule) => format!("{SEARCHING_PREFIX} {}", rule.id()),
            Self::Watching(room) => format!("{WATCHING_PREFIX}{room}"),
            Self::Seated => "1".into(),
            Self::Playing => "playing".into(),
        }
    }

    pub fn has_seat(&self) -> bool {
        matches!(self, Self::Seated | Self::Playing)
    }

    /// Returns the request that takes the player back there once the server has forgotten them. A seat is never taken
    /// again unasked, because sitting down agrees to a game.
    pub fn way_back(&self) -> Option<Request> {
        match self {
            &Self::Searching(rule) => Some(Request::Match { rule }),
            Self::Watching(room) => Some(Request::Watch { room: room.clone() }),
            Self::Seated | Self::Playing => None,
        }
    }

    /// Returns the explanation for a player who cannot get back there.
    pub fn departure(&self) -> Option<Departure> {
        match self {
            Self::Searching(_) => None,
            Self::Watching(_) => Some(Departure::RoomClosed),
            Self::Seated => Some(Departure::SeatReleased),
            Self::Playing => Some(Departure::GameEnded),
        }
    }
}

/// The player has opened a link to this room.
#[derive(Clone, Debug, PartialEq)]
pub enum Invitation {
    ToPlay(String),
    ToWatch(String),
}

impl Invitation {
    pub fn from_stored(text: &str) -> Self {
        text.strip_prefix(WATCHING_PREFIX).map_or_else(|| Self::ToPlay(text.into()), |room| Self::ToWatch(room.into()))
    }

    pub fn to_stored(&self) -> String {
        match self {
            Self::ToPlay(room) => room.clone(),
            Self::ToWatch(room) => format!("{WATCHING_PREFIX}{room}"),
        }
    }
}

/// The nickname and the guests' seats belong to the device. The other notes belong to one tab, so that another tab can
/// be another guest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// The server knows a guest again by this code.
    pub resume_code: Option<String>,
    pub presence: Option<Presence>,
    /// This is followed once the server has welcomed the player, and is kept until the server has answered it.
    pub invitation: Option<Invitation>,
    /// The end of this round has been dealt with, and must not be again when the server repeats it.
    pub last_ended_round: Option<String>,
    pub nickname: Option<String>,
    /// Each guest who has a seat is here under their resume code, so that a new tab can take a closed one's seat.
    pub guest_seats: BTreeMap<String, Presence>,
}

impl Notes {
    pub fn is_playing(&self) -> bool {
        self.presence == Some(Presence::Playing)
    }

    /// A guest keeps their seat as that guest, even if they log in meanwhile.
    pub fn is_seated_as_guest(&self) -> bool {
        self.presence.as_ref().is_some_and(Presence::has_seat) && self.resume_code.is_some()
    }

    pub fn set_presence(&mut self, presence: Option<Presence>) {
        if let Some(code) = &self.resume_code {
            match presence.clone().filter(Presence::has_seat) {
                Some(presence) => self.guest_seats.insert(code.clone(), presence),
                None => self.guest_seats.remove(code),
            };
        }
        self.presence = presence;
    }

    /// Tells whether this tab or another has a game that logging out would forfeit. `last_heard` is the time at which
    /// any tab last heard from the server during its game.
    pub fn is_any_tab_playing(&self, last_heard: Option<Millis>, now: Millis) -> bool {
        self.is_playing() || last_heard.is_some_and(|heard| now.abs_diff(heard) < LIVE_GAME_TIMEOUT_MS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_texts_keep_their_format() {
        for (presence, text) in [
            (Presence::Seated, "1"),
            (Presence::Playing, "playing"),
            (Presence::Searching(Rule::Renju), "searching renju"),
            (Presence::Watching("12".into()), "watching 12"),
        ] {
            assert_eq!((presence.to_stored(), Presence::from_stored(text)), (text.into(), presence));
        }
        for (link, text) in [(Invitation::ToPlay("7".into()), "7"), (Invitation::ToWatch("7".into()), "watching 7")] {
            assert_eq!((link.to_stored(), Invitation::from_stored(text)), (text.into(), link));
        }
    }

    #[test]
    fn another_tabs_game_counts_until_that_tab_falls_silent() {
        let watching = Notes { presence: Some(Presence::Watching("1".into())), ..Notes::default() };
        let last_heard = [None, Some(95_000), Some(105_000), Some(60_000)];
        assert_eq!(last_heard.map(|it| watching.is_any_tab_playing(it, 100_000)), [false, true, true, false]);
        assert!(Notes { presence: Some(Presence::Playing), ..watching }.is_any_tab_playing(None, 100_000));
    }
}
