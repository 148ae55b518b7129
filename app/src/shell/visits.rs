//! Keeps Back from showing the name of a record whose owner has logged out.
//!
//! A page cannot erase entries from its tab's history. So the tab notes, as digests, which account it opened each such
//! address for, and going back to one under anybody else leads to the home screen.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_app::platform::web_storage::WebStorage;
use tessera_core::digest::digest;

use crate::kit::model::address::Address;
use crate::kit::session::state::SPACE;
use crate::kit::ui::place::is_returning;

pub const MEMO: &str = "visits";
/// A browser keeps at most 100 entries in a tab's history.
const MAX_VISITS: usize = 100;

/// Notes a visit. Returns false for a return to an address that was opened for another account.
pub fn admit(address: &Address) -> bool {
    if !address.may_hold_a_name() {
        return true;
    }
    let short = |text: &str| format!("{:08x}", digest(&[text.as_bytes()]) as u32);
    let (address, space, memo) =
        (short(&address.to_string()), SPACE.peek(), WebStorage::Tab.get(MEMO).unwrap_or_default());
    let visit = format!("{address}{}", short(&space.id));
    let (earlier, others): (Vec<_>, Vec<_>) = memo.split_whitespace().partition(|it| it.starts_with(&address));
    if is_returning() && earlier.iter().any(|earlier| *earlier != visit) {
        return false;
    }
    let own = space.login.is_some().then_some(visit.as_str());
    WebStorage::Tab.set(MEMO, Some(&own.into_iter().chain(others).take(MAX_VISITS).collect::<Vec<_>>().join(" ")));
    true
}
