//! A list of other people's public records, as far as it is known.

use std::cmp::Reverse;
use std::rc::Rc;

use tessera_core::Millis;
use tessera_core::account::Username;
use tessera_core::record::gallery::Search;
use tessera_core::sync::client::PublicRecordCache;
use tessera_core::sync::wire::{PublicPage, PublicRecord};

use super::address::Segment;

/// Which public records a feed has.
#[derive(Clone, Debug, PartialEq)]
pub struct Topic {
    pub kind: &'static str,
    pub user: Option<String>,
    pub search: Search,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Source {
    /// The server has yet to answer, so the records are those that were seen before.
    #[default]
    Waiting,
    Server,
    /// The server is out of reach, so the records are those that were seen before.
    Offline,
}

#[derive(Clone, Default, PartialEq)]
pub struct Feed {
    pub records: Vec<Rc<PublicRecord>>,
    pub source: Source,
    /// This is set while the server has further pages.
    cursor: Option<String>,
}

impl Feed {
    /// The records of a topic among those that this device has seen before.
    pub fn of_seen(Topic { user, search, .. }: &Topic, seen: PublicRecordCache, source: Source) -> Self {
        let is_wanted = |record: &PublicRecord| {
            user.as_ref().is_none_or(|user| Username::same(user, &record.owner))
                && search.finds(&record.owner, &record.name, record.card.as_ref())
        };
        let mut records: Vec<_> = seen.records.into_iter().filter(is_wanted).map(Rc::new).collect();
        records.sort_by_key(|record| Reverse(record.listed_at()));
        Self { records, source, cursor: None }
    }

    pub fn has_more(&self) -> bool {
        self.cursor.is_some()
    }

    /// The time from which further pages go on, if there are any.
    pub fn horizon(&self) -> Option<Millis> {
        self.cursor.as_ref().and(self.records.last()).map(|record| record.listed_at())
    }

    /// The path of the API call that gives the next page.
    pub fn next_path(&self, Topic { kind, user, search }: &Topic) -> String {
        let words = search.words();
        let fields = [
            ("user", user.as_deref()),
            ("cursor", self.cursor.as_deref()),
            ("q", Some(&*words).filter(|words| !words.is_empty())),
            ("difficulty", search.difficulty.map(|difficulty| difficulty.id())),
        ];
        let mut path = format!("/records?kind={kind}");
        for (name, value) in fields {
            if let Some(value) = value {
                path += &format!("&{name}={}", Segment::from(value));
            }
        }
        path
    }

    /// Keeps the next page for use offline. A page of the whole list also tells what is no longer public, but what a
    /// search leaves out may still be there.
    pub fn remember(&self, topic: &Topic, page: &PublicPage, seen: &mut PublicRecordCache) {
        if topic.search == Search::default() {
            seen.note_page(topic.user.as_deref(), self.horizon(), page);
        } else {
            for record in &page.records {
                seen.note(record.clone());
            }
        }
    }

    pub fn with_page(mut self, page: PublicPage) -> Self {
        self.records.extend(page.records.into_iter().map(Rc::new));
        Self { records: self.records, source: Source::Server, cursor: page.cursor }
    }
}

/// A public record with no title, card or body, for the tests of any list.
#[cfg(test)]
pub fn example_record(kind: &str, owner: &str, name: &str, created: Millis) -> PublicRecord {
    let (kind, owner, name) = (kind.into(), owner.into(), name.into());
    PublicRecord { owner, kind, name, created, updated: created, published: None, title: None, card: None, body: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn topic(user: Option<&str>, words: &str) -> Topic {
        Topic { kind: "doc", user: user.map(String::from), search: Search::new(words, None) }
    }

    fn page(records: &[(&str, &str, Millis)], cursor: Option<&str>) -> PublicPage {
        let record = |&(owner, name, created): &(&str, &str, Millis)| example_record("doc", owner, name, created);
        PublicPage { records: records.iter().map(record).collect(), cursor: cursor.map(String::from) }
    }

    #[test]
    fn pages_follow_each_other_and_users_text_stays_a_value() {
        let topic = topic(Some("a&b"), "Glider");
        let feed = Feed::default().with_page(page(&[("a&b", "glider", 9)], Some("9/x")));
        assert_eq!(feed.next_path(&topic), "/records?kind=doc&user=a%26b&cursor=9%2Fx&q=glider");
        assert_eq!(feed.horizon(), Some(9));
        let feed = feed.with_page(page(&[("a&b", "glider 2", 3)], None));
        assert_eq!((feed.records.len(), feed.horizon(), feed.has_more()), (2, None, false));
    }

    #[test]
    fn offline_a_record_that_a_search_missed_is_still_there_and_one_that_the_list_missed_is_gone() {
        let offline =
            |topic: &Topic, seen: &PublicRecordCache| Feed::of_seen(topic, seen.clone(), Source::Offline).records.len();
        let (all, mut seen) = (topic(None, ""), PublicRecordCache::default());
        Feed::default().remember(&all, &page(&[("Ada", "gun", 2), ("bo", "boat", 1)], None), &mut seen);
        assert_eq!([&all, &topic(Some("ADA"), ""), &topic(None, "boat")].map(|it| offline(it, &seen)), [2, 1, 1]);

        let only_the_gun = page(&[("Ada", "gun", 2)], None);
        Feed::default().remember(&topic(None, "gun"), &only_the_gun, &mut seen);
        assert_eq!(offline(&all, &seen), 2);
        Feed::default().remember(&all, &only_the_gun, &mut seen);
        assert_eq!(offline(&all, &seen), 1);
    }
}
