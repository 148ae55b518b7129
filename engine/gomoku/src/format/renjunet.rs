//! RenjuNet's `.rif` databases, if they hold one game. Their terms forbid any use in an online system, so the app, whose
//! games sync, does not read them.

use std::collections::BTreeMap;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use tessera_core::text::{excerpt, line_and_column};

use super::transcript::{Ending, Transcript, WrittenMove};
use super::{FileError, Imported, MAX_FILE_BYTES, Warning, named_point};
use crate::{Outcome, Rule, Stone};

type Attributes = BTreeMap<String, String>;

#[derive(Default)]
struct Database {
    rules: Vec<Attributes>,
    players: Vec<Attributes>,
    games: Vec<Attributes>,
    moves: String,
}

fn attributes(tag: &BytesStart) -> Option<Attributes> {
    let pair = |attribute: quick_xml::events::attributes::Attribute| {
        Some((attribute.key.as_ref().to_owned(), quick_xml::escape::unescape(&attribute.value).ok()?.into_owned()))
    };
    tag.attributes().map(|attribute| pair(attribute.ok()?)).collect()
}

/// Returns `None` at a fault in the XML. It stops at a second game.
fn read_tables(reader: &mut Reader<&[u8]>) -> Option<Database> {
    let mut database = Database::default();
    let (mut depth, mut is_in_moves) = (0, false);
    while database.games.len() < 2 {
        let event = reader.read_event().ok()?;
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let is_open = matches!(event, Event::Start(_));
                depth += i32::from(is_open);
                match tag.name().as_ref() {
                    "rule" => database.rules.push(attributes(tag)?),
                    "player" => database.players.push(attributes(tag)?),
                    "game" => database.games.push(attributes(tag)?),
                    name => is_in_moves = is_open && name == "move",
                }
            }
            Event::End(_) => (depth, is_in_moves) = (depth - 1, false),
            Event::Text(text) if is_in_moves => database.moves.push_str(text),
            Event::Eof => return (depth == 0).then_some(database),
            _ => {}
        }
    }
    Some(database)
}

/// Reads a file for which [`super::read`] gives [`super::OtherFormat::RenjuNet`].
pub fn read(text: &str, chosen_rule: Option<Rule>) -> Result<Imported, FileError> {
    let mut reader = Reader::from_str(text);
    let tables = read_tables(&mut reader);
    if text.len() > MAX_FILE_BYTES && tables.as_ref().is_none_or(|it| it.games.len() < 2) {
        return Err(FileError::TooLarge);
    }
    let Some(Database { rules, players, games, moves }) = tables else {
        let end = text.floor_char_boundary(reader.buffer_position() as usize);
        return Err(FileError::Syntax { line: line_and_column(&text[..end]).0 });
    };
    let game = match &games[..] {
        [game] if !moves.trim().is_empty() => game,
        [] | [_] => return Err(FileError::Empty),
        _ => return Err(FileError::SeveralGames),
    };
    let linked = |table: &[Attributes], key: &str| {
        game.get(key).and_then(|id| table.iter().find(|row| row.get("id") == Some(id)).cloned()).unwrap_or_default()
    };
    let name =
        |player: Attributes| ["name", "surname"].map(|key| player.get(key).cloned().unwrap_or_default()).join(" ");
    let written = |word: &str| WrittenMove { text: word.into(), point: named_point(word), stone: None };
    let mut transcript = Transcript {
        names: ["black", "white"].map(|key| name(linked(&players, key))),
        stated_rule: linked(&rules, "rule").remove("name"),
        usual_rule: Some(Rule::Renju),
        moves: moves.split_whitespace().map(written).collect(),
        ..Transcript::default()
    };
    match game.get("bresult").map(|result| result.trim()) {
        Some("1") => transcript.ending = Ending::Stated(Outcome::Resignation(Stone::Black)),
        Some("0") => transcript.ending = Ending::Stated(Outcome::Resignation(Stone::White)),
        Some("0.5") => transcript.ending = Ending::Stated(Outcome::Agreement),
        Some("") | None => {}
        Some(other) => transcript.warnings.push(Warning::Unread(excerpt(other))),
    }
    transcript.replay(chosen_rule)
}
