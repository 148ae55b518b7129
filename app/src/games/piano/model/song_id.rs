//! The ids by which addresses and results name a song: a built-in one, the player's own, or someone else's.

use tessera_core::record::gallery::Origin;

const OWN: &str = "song/";
const SHARED: &str = "shared/";

pub fn own_id(name: &str) -> String {
    format!("{OWN}{name}")
}

pub fn own_name(id: &str) -> Option<&str> {
    id.strip_prefix(OWN)
}

pub fn others_id(owner: &str, name: &str) -> String {
    format!("{SHARED}{}/{name}", owner.replace('%', "%25").replace('/', "%2F"))
}

pub fn origin(id: &str) -> Option<Origin> {
    let (owner, name) = id.strip_prefix(SHARED)?.split_once('/')?;
    Some(Origin { owner: owner.replace("%2F", "/").replace("%25", "%"), name: name.into() })
}
