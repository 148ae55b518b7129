//! Move strings: `h8i9`, with rows counted from the bottom.

use tessera_core::text::narrow;

use super::{FileError, MoveError, on_board, play};
use crate::{Game, Point, Rule};

pub fn write(moves: &[Point]) -> String {
    moves.iter().map(Point::to_string).collect()
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;-–>→\"'\u{200b}\u{feff}\u{1a}".contains(letter)
}

/// Reads a move string. It may have capitals, separators and move numbers, as in `1. H8 I9, 2. G7`.
pub fn read(text: &str, rule: Rule) -> Result<Game, FileError> {
    let text: String = text.chars().map(narrow).collect();
    let mut game = Game::new(rule);
    let after_digits =
        |text: &str, from: usize| text.len() - text[from..].trim_start_matches(|it: char| it.is_ascii_digit()).len();
    let mut rest = text.trim_start_matches(is_separator);
    while let Some(first) = rest.chars().next() {
        let (word, after) = rest.split_at(after_digits(rest, first.len_utf8()));
        rest = match after.strip_prefix(['.', ')', ':']) {
            Some(after) if first.is_ascii_digit() => after,
            _ if first.is_ascii_alphabetic() && word.len() > 1 => {
                play(&mut game, word, on_board(Point::named(word)))?;
                after.trim_start_matches('.')
            }
            _ => {
                let word: String = rest.chars().take_while(|&it| !is_separator(it)).take(12).collect();
                let is_pass = word.to_ascii_lowercase().starts_with("pass");
                return play(&mut game, &word, Err(if is_pass { MoveError::Pass } else { MoveError::Unreadable }))
                    .map(|()| game);
            }
        }
        .trim_start_matches(is_separator);
    }
    Ok(game)
}
