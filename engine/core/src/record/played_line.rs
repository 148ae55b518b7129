//! Decides when one copy of a game makes another needless.
//!
//! A copy supersedes another only if it continues it. Lines that have diverged are both kept.

use super::Key;

/// What has been played in one copy of a game, in terms that are the same for every game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayedLine {
    /// The id that all copies of the game share with its result.
    pub game: String,
    /// Each number stands for one thing that a player did.
    pub moves: Vec<u64>,
    /// This count also grows when a move is taken back, so that two copies never supersede each other in turn.
    pub effort: u32,
}

impl PlayedLine {
    /// Whether this line has all that `earlier` has. A line continues itself.
    pub fn continues(&self, earlier: &Self) -> bool {
        self.game == earlier.game && self.effort >= earlier.effort && self.moves.starts_with(&earlier.moves)
    }
}

/// Finds the record that makes a game in progress needless. That is a result that continues the game, or else the
/// furthest copy that does. Among equal copies, every device keeps the one whose name sorts last.
pub fn superseder<'a>(
    (key, line): (&Key, &PlayedLine),
    copies: &'a [(Key, PlayedLine)],
    results: &'a [(Key, PlayedLine)],
) -> Option<&'a Key> {
    let furthest = || {
        let later = copies.iter().filter(|(name, other)| other.continues(line) && (other != line || name > key));
        later.max_by_key(|(name, other)| (other.effort, other.moves.len(), name))
    };
    results.iter().find(|(_, result)| result.continues(line)).or_else(furthest).map(|(name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn copy(name: &str, moves: &[u64], effort: u32) -> (Key, PlayedLine) {
        (Key::new("game", name).unwrap(), PlayedLine { game: "g".into(), moves: moves.into(), effort })
    }

    fn kept(copies: &[(Key, PlayedLine)], results: &[(Key, PlayedLine)]) -> String {
        let kept = copies.iter().filter(|(key, line)| superseder((key, line), copies, results).is_none());
        kept.map(|(key, _)| key.name.as_str()).collect()
    }

    #[test]
    fn only_a_copy_that_is_continued_goes() {
        assert_eq!(kept(&[copy("a", &[1], 1), copy("b", &[1, 2], 2), copy("c", &[1, 3, 4], 3)], &[]), "bc");
        assert_eq!(kept(&[copy("a", &[1, 2], 2), copy("b", &[1, 2], 2)], &[]), "b");
    }

    #[test]
    fn taking_moves_back_is_no_progress() {
        assert_eq!(kept(&[copy("a", &[1, 2, 3, 4], 4), copy("b", &[1], 99)], &[]), "ab");
    }

    #[test]
    fn a_result_retires_only_the_copies_that_led_to_it() {
        let copies = [copy("a", &[1], 1), copy("b", &[1, 3], 2), copy("c", &[1, 2, 5], 3)];
        assert_eq!(kept(&copies, &[copy("result", &[1, 2], 2)]), "bc");
    }
}
