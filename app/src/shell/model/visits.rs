//! Keeps Back from showing the name of a record whose owner has logged out.
//!
//! A page cannot erase entries from its tab's history. So the tab notes, as digests, which account it opened each such
//! address for, and going back to one under anybody else leads to the home screen.

use tessera_core::digest::digest;

use crate::kit::model::address::Address;

/// A browser keeps at most 100 entries in a tab's history.
const MAX_VISITS: usize = 100;

fn short_digest(text: &str) -> String {
    format!("{:08x}", digest(&[text.as_bytes()]) as u32)
}

/// Gives the tab's notes with a visit added, or `None` if the visit goes back to an address that was opened for another
/// account. A guest has no `account`, and leaves no note.
pub fn after_visit(notes: &str, address: &Address, account: Option<&str>, is_going_back: bool) -> Option<String> {
    let address = short_digest(&address.to_string());
    let visit = account.map(|account| address.clone() + &short_digest(account));
    let (earlier, others): (Vec<_>, Vec<_>) = notes.split_whitespace().partition(|note| note.starts_with(&address));
    if is_going_back && earlier.iter().any(|earlier| Some(*earlier) != visit.as_deref()) {
        return None;
    }
    Some(visit.as_deref().into_iter().chain(others).take(MAX_VISITS).collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_account_that_opened_an_address_can_go_back_to_it_but_anyone_can_follow_a_link() {
        let address = Address::new("/life/replay/ada/secret");
        let notes = after_visit("", &address, Some("ada's id"), false).unwrap();
        assert!(!notes.contains("secret") && !notes.contains("ada's id"));
        let may_go_back = |account| after_visit(&notes, &address, account, true).is_some();
        assert_eq!([Some("ada's id"), Some("bo's id"), None].map(may_go_back), [true, false, false]);

        let after_link = after_visit(&notes, &address, None, false).unwrap();
        assert!(after_visit(&after_link, &address, None, true).is_some());
    }
}
