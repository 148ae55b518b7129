//! Keeps the notes of `model::visits` in this tab's web storage.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use tessera_app::platform::web_storage::WebStorage;

use super::model::visits::after_visit;
use crate::kit::model::address::Address;
use crate::kit::session::state::SPACE;
use crate::kit::ui::place::is_returning;

pub const NOTE: &str = "visits";

/// Notes a visit. It returns false for a return to an address that was opened for another account.
pub fn admit(address: &Address) -> bool {
    if !address.may_hold_a_name() {
        return true;
    }
    let space = SPACE.peek();
    let account = space.login.as_ref().map(|_| space.id.as_str());
    let notes = WebStorage::Tab.get(NOTE).unwrap_or_default();
    let Some(notes) = after_visit(&notes, address, account, is_returning()) else { return false };
    WebStorage::Tab.set(NOTE, Some(&notes));
    true
}
