//! PlayOK's text: tags such as `[Black "name"]`, numbered pairs of moves, and a result such as `1-0`.
//!
//! The tags and the result speak of the first and the second seat. The two may have swapped colours in the opening,
//! where `black` or `white` is a choice of colour and `--` is a turn without a stone.

use tessera_core::text::{excerpt, line_and_column, narrow};

use super::transcript::{Ending, Transcript, WrittenMove};
use super::{FileError, Warning, named_point, size_named};
use crate::{Outcome, Rule, Size, Stone};

const GOMOKU_GAME_TYPE: &str = "61";
const EMPTY_TURN: &str = "--";
/// The results, each with the seat that has won. `*` stands for a game that is not over.
const RESULTS: [(&str, Option<usize>); 5] =
    [("1-0", Some(0)), ("0-1", Some(1)), ("1/2-1/2", None), ("½-½", None), ("*", None)];

/// A tag's name and its value.
type Tag<'a> = (&'a str, &'a str);

fn is_stoneless_turn(word: &str) -> bool {
    [EMPTY_TURN, "black", "white"].iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn is_result(word: &str) -> bool {
    RESULTS.iter().any(|(result, _)| *result == word)
}

/// Returns the tag that a text starts with, and what follows it.
fn split_tag(text: &str) -> Option<(Tag<'_>, &str)> {
    let (name, rest) = text.trim_start().strip_prefix('[')?.split_once('"')?;
    let (value, rest) = rest.split_once("\"]").filter(|(value, _)| !value.contains(['\n', '\r']))?;
    name.trim().chars().all(char::is_alphanumeric).then_some(((name.trim(), value.trim()), rest))
}

/// Leaves out any words that come before the first line of tags.
fn from_first_tag(text: &str) -> Option<&str> {
    let mut rest = text;
    for line in text.split_inclusive(['\n', '\r']) {
        if split_tag(line).is_some() {
            return Some(rest);
        } else if line.contains(['[', '(']) || line.trim_start().starts_with("1.") {
            break;
        }
        rest = &rest[line.len()..];
    }
    None
}

/// The moves are recognised without their tags too, by what a plain move string does not have.
pub fn is_playok(text: &str) -> bool {
    from_first_tag(text).is_some()
        || text.trim_start().starts_with("1.")
            && text.split_whitespace().any(|word| is_stoneless_turn(word) || is_result(word))
}

fn size_of_game_type(game_type: &str) -> Result<Size, FileError> {
    let mut fields = game_type.split(',').map(str::trim);
    match (fields.next(), fields.next()) {
        (Some(game), _) if game != GOMOKU_GAME_TYPE => Err(FileError::OtherGame(format!("GameType {}", excerpt(game)))),
        (_, Some(lines)) => size_named(&format!("{lines}x{lines}")),
        _ => Ok(Size::STANDARD),
    }
}

/// Takes the number off a move, as in `12.h8`.
fn without_number(word: &str) -> &str {
    word.trim_start_matches(|letter: char| letter.is_ascii_digit()).strip_prefix('.').unwrap_or(word)
}

pub fn read(text: &str) -> Result<Transcript, FileError> {
    let mut tags = Vec::new();
    let mut rest = from_first_tag(text).unwrap_or(text);
    while let Some((tag, after)) = split_tag(rest) {
        tags.push(tag);
        rest = after;
    }
    if let Some(at) = rest.find('[') {
        let line = line_and_column(&text[..text.len() - rest.len() + at]).0;
        return Err(split_tag(&rest[at..]).map_or(FileError::Syntax { line }, |_| FileError::SeveralGames));
    }
    let tag = |name: &str| {
        let found = tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(name));
        found.map(|tag| tag.1).filter(|value| !["", "?", "-"].contains(value))
    };
    let size = tag("GameType").map_or(Ok(Size::STANDARD), size_of_game_type)?;

    let rest: String = rest.chars().map(narrow).collect();
    let words = rest.split(|letter: char| letter.is_whitespace() || letter == '\u{1a}').map(without_number);
    let mut turns: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let result = turns.pop_if(|word| is_result(word)).or(tag("Result"));
    let is_from_playok = tag("GameType").is_some() || turns.iter().any(|word| is_stoneless_turn(word));
    let mut transcript = Transcript {
        size,
        stated_rule: ["Rule", "Rules", "Variant"].into_iter().find_map(tag).map(String::from),
        usual_rule: is_from_playok.then_some(Rule::Exact),
        ..Transcript::default()
    };
    // The seats take turns, so whoever placed the last stone has played its colour since the opening.
    let mut black_seat = 0;
    for (turn, word) in turns.into_iter().enumerate().filter(|(_, word)| !is_stoneless_turn(word)) {
        black_seat = (turn + transcript.moves.len()) % 2;
        transcript.moves.push(WrittenMove { text: word.into(), point: named_point(word), stone: None });
    }
    transcript.names = [black_seat, 1 - black_seat].map(|seat| tag(["Black", "White"][seat]).unwrap_or("").into());
    if let Some(result) = result.filter(|result| *result != "*") {
        match RESULTS.iter().find(|(known, _)| *known == result) {
            Some((_, Some(seat))) => {
                transcript.ending = Ending::Stated(Outcome::Resignation(Stone::BOTH[seat ^ black_seat]));
            }
            Some((_, None)) => transcript.ending = Ending::Stated(Outcome::Agreement),
            None => transcript.warnings.push(Warning::Unread(excerpt(result))),
        }
    }
    Ok(transcript)
}
