//! The ids by which addresses and results name a song: a built-in one, the player's own, or someone else's.

use tessera_core::account::Username;
use tessera_core::record::gallery::Origin;

/// The id of the song that is in the editor.
pub const DRAFT: &str = "draft";
const OWN: &str = "song/";
const SHARED: &str = "shared/";
const CHALLENGE: &str = "challenge/";

/// The id of the song that has come with a challenge.
pub fn of_challenge(challenge: &str) -> String {
    format!("{CHALLENGE}{challenge}")
}

pub fn challenge(id: &str) -> Option<&str> {
    id.strip_prefix(CHALLENGE)
}

pub fn own_id(name: &str) -> String {
    format!("{OWN}{name}")
}

pub fn own_name(id: &str) -> Option<&str> {
    id.strip_prefix(OWN)
}

/// The id of a published song, as `viewer` sees it. The viewer's own published song has its ordinary id.
pub fn published_id(viewer: Option<&str>, owner: &str, name: &str) -> String {
    if viewer.is_some_and(|viewer| Username::same(viewer, owner)) {
        return own_id(name);
    }
    format!("{SHARED}{}/{name}", owner.replace('%', "%25").replace('/', "%2F"))
}

/// The owner and the name, if the id is that of someone else's song.
pub fn origin(id: &str) -> Option<Origin> {
    let (owner, name) = id.strip_prefix(SHARED)?.split_once('/')?;
    Some(Origin { owner: owner.replace("%2F", "/").replace("%25", "%"), name: name.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_keeps_slashes_and_percent_signs_of_the_owner_apart_from_the_name() {
        let id = published_id(None, "a/%2F", "b/c");
        assert_eq!(origin(&id), Some(Origin { owner: "a/%2F".into(), name: "b/c".into() }));
        assert_eq!(own_name(&id), None);
    }

    #[test]
    fn ones_own_published_song_has_its_ordinary_id() {
        assert_eq!(published_id(Some("Ada"), "ada", "walk"), "song/walk");
    }
}
