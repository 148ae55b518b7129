//! The puzzles that the player can choose from, and which of them are solved.

use tessera_core::record::{Key, setting};
use tessera_gomoku::puzzle::Puzzle;

#[derive(Clone, Debug, PartialEq)]
pub struct ListedPuzzle {
    pub id: String,
    pub puzzle: Puzzle,
    /// The built-in puzzles are numbered from 1. A puzzle from the player's own games has no number.
    pub number: Option<usize>,
    pub is_solved: bool,
}

/// Each solved puzzle is a setting of its own, so that two devices cannot overwrite each other's progress.
pub fn solved_key(id: &str) -> Key {
    Key { kind: setting::KIND.id.into(), name: format!("gomoku-solved-{id}") }
}

/// The list has the player's own puzzles first, and then the built-in ones.
#[derive(Clone, PartialEq)]
pub struct PuzzleList(Vec<ListedPuzzle>);

impl PuzzleList {
    /// Each of the player's own puzzles comes with its id. None of the puzzles is marked as solved yet.
    pub fn new(own: Vec<(String, Puzzle)>) -> Self {
        let listed = |id, puzzle, number| ListedPuzzle { id, puzzle, number, is_solved: false };
        let own = own.into_iter().map(|(id, puzzle)| listed(id, puzzle, None));
        let built_in = Puzzle::built_in().zip(1..).map(|(puzzle, number)| listed(puzzle.id(), puzzle, Some(number)));
        Self(own.chain(built_in).collect())
    }

    pub fn solved_keys(&self) -> Vec<Key> {
        self.0.iter().map(|listed| solved_key(&listed.id)).collect()
    }

    /// The flags are in the order of [`Self::solved_keys`].
    pub fn mark_solved(&mut self, flags: impl IntoIterator<Item = bool>) {
        for (listed, is_solved) in self.0.iter_mut().zip(flags) {
            listed.is_solved = is_solved;
        }
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn solved_count(&self) -> usize {
        self.0.iter().filter(|listed| listed.is_solved).count()
    }

    pub fn get(&self, id: &str) -> Option<&ListedPuzzle> {
        self.0.iter().find(|listed| listed.id == id)
    }

    pub fn own(&self) -> &[ListedPuzzle] {
        &self.0[..self.0.partition_point(|listed| listed.number.is_none())]
    }

    pub fn built_in_by_length(&self) -> impl Iterator<Item = &[ListedPuzzle]> {
        self.0[self.own().len()..].chunk_by(|one, next| one.puzzle.length == next.puzzle.length)
    }

    pub fn first_unsolved(&self) -> Option<&ListedPuzzle> {
        self.0.iter().find(|listed| !listed.is_solved)
    }

    /// The search goes round to the start of the list, and never gives the same puzzle again.
    pub fn unsolved_after(&self, id: &str) -> Option<&ListedPuzzle> {
        let index = self.0.iter().position(|listed| listed.id == id)?;
        self.0[index + 1..].iter().chain(&self.0[..index]).find(|listed| !listed.is_solved)
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::game;
    use super::*;

    fn with_one_own() -> PuzzleList {
        PuzzleList::new(vec![("own".into(), Puzzle { game: game("h8"), length: 2 })])
    }

    #[test]
    fn own_puzzles_come_first_and_the_built_in_ones_are_grouped_by_length() {
        let list = with_one_own();
        assert_eq!((list.count(), list.own().len()), (91, 1));
        assert_eq!(list.solved_keys()[0].name, "gomoku-solved-own");
        let lengths: Vec<u32> = list.built_in_by_length().map(|group| group[0].puzzle.length).collect();
        assert_eq!(lengths, Vec::from_iter(2..=11).repeat(2));
    }

    #[test]
    fn the_next_puzzle_is_another_unsolved_one() {
        let mut list = with_one_own();
        list.mark_solved((0..91).map(|index| index != 0 && index != 20));
        let twentieth = list.unsolved_after("own").unwrap().clone();
        assert_eq!((twentieth.number, list.solved_count()), (Some(20), 89));
        assert_eq!(list.unsolved_after(&twentieth.id), list.get("own"));
        list.mark_solved([true]);
        assert_eq!((list.unsolved_after(&twentieth.id), list.first_unsolved()), (None, Some(&twentieth)));
    }
}
