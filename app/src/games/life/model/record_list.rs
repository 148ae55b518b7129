//! Works out the rows of a list of Life records, which has everyone's or one user's.

use std::rc::Rc;

use tessera_core::Millis;
use tessera_core::account::Username;
use tessera_core::sync::wire::PublicRecord;
use tessera_life::record::KIND;

use crate::kit::model::listing::{Entry, Row, merge};

pub const PAGE_SIZE: usize = 20;

/// These are the public records that have arrived so far.
pub struct PublicRecords<'a> {
    pub records: &'a [Rc<PublicRecord>],
    /// While the server has further pages, they go on from this time.
    pub horizon: Option<Millis>,
}

/// One's own rows always come from the device, which knows of unsent changes and private records.
pub fn rows<'a>(
    own: impl Iterator<Item = &'a Rc<Entry>>,
    public: PublicRecords,
    my_name: Option<&str>,
    listed_user: Option<&str>,
) -> Vec<Row> {
    let is_me = |name: &str| my_name.is_some_and(|me| Username::same(me, name));
    let lists_own = listed_user.is_none_or(is_me);
    let own = own.filter(|entry| lists_own && entry.key.kind == KIND.id);
    let others = public.records.iter().filter(|record| !is_me(&record.owner));
    merge(own.cloned(), others.cloned(), public.horizon)
}

/// The list wants one row beyond the page that is shown, to know whether another page follows.
pub fn wants_more_rows(row_count: usize, page: usize) -> bool {
    row_count <= (page + 1) * PAGE_SIZE
}

/// The pages cannot be counted while the server has more rows.
pub fn page_count(row_count: usize, horizon: Option<Millis>) -> Option<usize> {
    horizon.is_none().then(|| row_count.div_ceil(PAGE_SIZE))
}

/// Returns what tells a row from all others: its owner, unless it is one's own, and its name.
pub fn owner_and_name(row: &Row) -> (Option<&str>, &str) {
    match row {
        Row::Own(entry) => (None, &entry.key.name),
        Row::Other(record) => (Some(&record.owner), &record.name),
    }
}

#[cfg(test)]
mod tests {
    use tessera_core::record::Visibility;
    use tessera_life::record::encode;

    use super::*;
    use crate::kit::model::feed::example_record;

    fn listed(my_name: Option<&str>, listed_user: Option<&str>, public: &[(&str, &str, Millis)]) -> Vec<String> {
        let own = [(KIND.id, "mine", 5), ("song", "tune", 6)]
            .map(|(kind, name, created)| Entry::example(kind, name, encode("o!".into()), created, Visibility::Private));
        let record =
            |&(owner, name, created): &(&str, &str, Millis)| Rc::new(example_record(KIND.id, owner, name, created));
        let records: Vec<_> = public.iter().map(record).collect();
        let rows = rows(own.iter(), PublicRecords { records: &records, horizon: None }, my_name, listed_user);
        rows.iter().map(owner_and_name).map(|(owner, name)| format!("{}/{name}", owner.unwrap_or("me"))).collect()
    }

    #[test]
    fn own_boards_come_from_the_device_even_if_the_server_still_lists_a_deleted_one() {
        let public = [("bo", "new", 9), ("ADA", "deleted here", 7), ("bo", "old", 1)];
        assert_eq!(listed(Some("ada"), None, &public), ["bo/new", "me/mine", "bo/old"]);
    }

    #[test]
    fn a_guest_or_an_offline_player_sees_their_own_boards() {
        assert_eq!(listed(None, None, &[("ada", "gun", 9)]), ["ada/gun", "me/mine"]);
        assert_eq!(listed(Some("ada"), None, &[]), ["me/mine"]);
    }

    #[test]
    fn a_users_list_has_own_boards_only_if_it_is_ones_own() {
        assert_eq!(listed(Some("ada"), Some("bo"), &[("bo", "gun", 9)]), ["bo/gun"]);
        assert_eq!(listed(Some("ada"), Some("Ada"), &[]), ["me/mine"]);
        assert!(listed(None, Some("ada"), &[]).is_empty());
    }

    #[test]
    fn rows_are_fetched_until_one_lies_beyond_the_page() {
        assert!(wants_more_rows(20, 0) && !wants_more_rows(21, 0) && wants_more_rows(21, 1));
        assert_eq!([page_count(21, None), page_count(21, Some(5))], [Some(2), None]);
    }
}
