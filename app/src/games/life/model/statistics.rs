//! Counts the player's saved boards, for the profile and the home screen.

use std::rc::Rc;

use tessera_core::Millis;
use tessera_core::record::Visibility;
use tessera_life::record::KIND;

use crate::kit::model::listing::Entry;

#[derive(Debug, Default, PartialEq)]
pub struct BoardStatistics {
    /// This has one time for each saved board.
    pub creation_times: Vec<Millis>,
    pub public_count: usize,
}

impl BoardStatistics {
    pub fn of<'a>(entries: impl Iterator<Item = &'a Rc<Entry>>) -> Self {
        let mut statistics = Self::default();
        for board in entries.filter(|entry| entry.key.kind == KIND.id) {
            statistics.creation_times.push(board.created);
            statistics.public_count += usize::from(board.visibility == Visibility::Public);
        }
        statistics
    }

    pub fn saved_count(&self) -> usize {
        self.creation_times.len()
    }
}

#[cfg(test)]
mod tests {
    use tessera_life::record::encode;

    use super::*;

    #[test]
    fn only_life_boards_are_counted() {
        let entries =
            [(KIND.id, 1, Visibility::Public), (KIND.id, 2, Visibility::Private), ("song", 3, Visibility::Public)].map(
                |(kind, created, visibility)| Entry::example(kind, "name", encode("o!".into()), created, visibility),
            );
        assert_eq!(
            BoardStatistics::of(entries.iter()),
            BoardStatistics { creation_times: vec![1, 2], public_count: 1 }
        );
    }
}
