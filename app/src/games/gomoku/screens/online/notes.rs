//! Reads and writes the notes of online play in web storage.

use tessera_app::platform::now;
use tessera_app::platform::web_storage::WebStorage::{Device, Tab};

use crate::games::gomoku::model::online::notes::{Notes, Presence};

const RESUME_CODE_KEY: &str = "online-resume";
const PRESENCE_KEY: &str = "online-seated";
const INVITATION_KEY: &str = "online-invite";
const LAST_ENDED_ROUND_KEY: &str = "online-ended";
const NICKNAME_KEY: &str = "online-nickname";
/// This holds the time at which a tab last heard of its running game. All tabs share it, since any of them can log out.
const LIVE_GAME_KEY: &str = "online-live";

pub fn read() -> Notes {
    Notes {
        resume_code: Tab.get(RESUME_CODE_KEY),
        presence: Tab.get(PRESENCE_KEY).as_deref().map(Presence::from_stored),
        invitation: Tab.get(INVITATION_KEY),
        last_ended_round: Tab.get(LAST_ENDED_ROUND_KEY),
        nickname: Device.get(NICKNAME_KEY),
    }
}

/// A note that has not changed is left alone, because another tab may have written it since.
pub fn store_changes(before: &Notes, after: &Notes) {
    let presence = |notes: &Notes| notes.presence.map(Presence::to_stored);
    for (storage, key, old, new) in [
        (Tab, RESUME_CODE_KEY, before.resume_code.as_deref(), after.resume_code.as_deref()),
        (Tab, PRESENCE_KEY, presence(before), presence(after)),
        (Tab, INVITATION_KEY, before.invitation.as_deref(), after.invitation.as_deref()),
        (Tab, LAST_ENDED_ROUND_KEY, before.last_ended_round.as_deref(), after.last_ended_round.as_deref()),
        (Device, NICKNAME_KEY, before.nickname.as_deref(), after.nickname.as_deref()),
    ] {
        if old != new {
            storage.set(key, new);
        }
    }
}

pub fn store_invitation(room: &str) {
    Tab.set(INVITATION_KEY, Some(room));
}

pub fn announce_live_game(is_live: bool) {
    Device.set(LIVE_GAME_KEY, is_live.then(|| now().to_string()).as_deref());
}

pub fn is_any_tab_playing() -> bool {
    read().is_any_tab_playing(Device.get(LIVE_GAME_KEY).and_then(|time| time.parse().ok()), now())
}
