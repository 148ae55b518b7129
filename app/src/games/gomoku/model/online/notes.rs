//! What online play keeps in web storage, so that it can go on after a reload.

use tessera_core::Millis;
use tessera_gomoku::online::PULSE_MS;

/// The tab of a live game hears from the server at every pulse. After this long a silence the tab is taken to be gone.
const LIVE_GAME_TIMEOUT_MS: Millis = 3 * PULSE_MS as Millis;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    InRoom,
    /// A game of the player's own is running in the room.
    Playing,
}

impl Presence {
    pub fn from_stored(text: &str) -> Self {
        if text == Self::Playing.to_stored() { Self::Playing } else { Self::InRoom }
    }

    pub fn to_stored(self) -> &'static str {
        match self {
            Self::InRoom => "1",
            Self::Playing => "playing",
        }
    }
}

/// All notes but the nickname belong to one tab, so that another tab can be another guest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// The server knows a guest again by this code.
    pub resume_code: Option<String>,
    pub presence: Option<Presence>,
    /// The player has followed an invitation to this room, and enters it once the server has welcomed them.
    pub invitation: Option<String>,
    /// The end of this round has been dealt with, and must not be again when the server repeats it.
    pub last_ended_round: Option<String>,
    pub nickname: Option<String>,
}

impl Notes {
    pub fn is_playing(&self) -> bool {
        self.presence == Some(Presence::Playing)
    }

    /// A guest finishes a running game as that guest, even if they log in meanwhile.
    pub fn is_playing_as_guest(&self) -> bool {
        self.is_playing() && self.resume_code.is_some()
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
        for (presence, text) in [(Presence::InRoom, "1"), (Presence::Playing, "playing")] {
            assert_eq!((presence.to_stored(), Presence::from_stored(text)), (text, presence));
        }
    }

    #[test]
    fn another_tabs_game_counts_until_that_tab_falls_silent() {
        let watching = Notes { presence: Some(Presence::InRoom), ..Notes::default() };
        let last_heard = [None, Some(95_000), Some(105_000), Some(60_000)];
        assert_eq!(last_heard.map(|it| watching.is_any_tab_playing(it, 100_000)), [false, true, true, false]);
        assert!(Notes { presence: Some(Presence::Playing), ..watching }.is_any_tab_playing(None, 100_000));
    }
}
