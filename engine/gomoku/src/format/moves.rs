//! Move strings: `h8i9`, with rows counted from the bottom. A game on a board other than the standard one starts with its
//! size, as in `20x20 k10l11`.

use tessera_core::text::narrow;

use super::{FileError, MoveError, on_board, play, size_named};
use crate::{Game, Point, Rule};

pub fn write(moves: &[Point]) -> String {
    moves.iter().map(Point::to_string).collect()
}

pub fn write_game(game: &Game) -> String {
    let size = if game.size().is_standard() { String::new() } else { format!("{} ", game.size()) };
    size + &write(game.moves())
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || ",;-–>→\"'\u{200b}\u{feff}\u{1a}".contains(letter)
}

/// Reads a move string. It may have capitals, separators and move numbers, as in `1. H8 I9, 2. G7`.
pub fn read(text: &str, rule: Rule) -> Result<Game, FileError> {
    let text: String = text.chars().map(narrow).collect();
    let text = text.trim_start_matches(is_separator);
    let (first_word, rest) = text.split_once(|it| is_separator(it) || it == ':').unwrap_or((text, ""));
    let is_size = |(across, down): (&str, &str)| across.parse::<u32>().is_ok() && down.parse::<u32>().is_ok();
    if first_word.split_once(['x', 'X', '×']).is_some_and(is_size) {
        let size = size_named(first_word)?;
        play_all(Game::on_board(rule, size), rest)
    } else {
        play_all(Game::new(rule), text)
    }
}

/// Plays the moves of a move string in a game.
pub(super) fn play_all(mut game: Game, text: &str) -> Result<Game, FileError> {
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
