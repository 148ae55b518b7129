//! Game files: SGF, Piskvork's `.psq`, PlayOK's text, RenLib, RenjuNet, and move strings such as `h8i9`.

mod error;
mod json;
pub mod moves;
mod playok;
mod psq;
pub mod renjunet;
mod renlib;
mod renlib_tree;
mod rule_names;
mod sgf;
mod sgf_syntax;
mod sgf_tree;
pub mod study;
mod transcript;
mod tree_builder;

use tessera_core::text::{decode, excerpt, plain_line};

use super::{Game, Point, Refusal, Rule, Size};

pub use error::{FileError, MoveError, OtherFormat, Warning};
pub(crate) use json::with_set_up;

/// This is enough for a whole board of moves, each with a page of comments.
pub const MAX_FILE_BYTES: usize = 1 << 20;
pub const MAX_NAME_CHARS: usize = 60;

/// The default format holds all of a [`GameFile`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Sgf,
    Psq,
    Moves,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameFile {
    pub game: Game,
    /// These are Black's name and White's. A name is empty if the file has none.
    pub names: [String; 2],
}

/// A game that has been read, with whatever its reader should be told about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Imported {
    pub file: GameFile,
    pub warnings: Vec<Warning>,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Sgf, Self::Psq, Self::Moves];

    pub fn extension(self) -> &'static str {
        ["sgf", "psq", "txt"][self as usize]
    }

    pub fn write(self, file: &GameFile) -> String {
        let names = file.names.each_ref().map(|name| clean_name(name));
        match self {
            Self::Sgf => sgf::write(&file.game, &names),
            Self::Psq => psq::write(&file.game, &names),
            Self::Moves => moves::write_game(&file.game) + "\n",
        }
    }

    /// Tells whether a game comes back from this format with its rules and its result.
    pub fn holds(self, game: &Game) -> bool {
        let written = self.write(&GameFile { game: game.clone(), ..GameFile::default() });
        read_text(&written, None).is_ok_and(|imported| imported.file.game == *game)
    }
}

/// Reads a game file, whose format is recognised by its contents.
///
/// `chosen_rule` applies if the file states no rule, or an unknown one. Without it an unknown rule is an error.
pub fn read(bytes: &[u8], chosen_rule: Option<Rule>) -> Result<Imported, FileError> {
    read_decoded(bytes, &text_of_file(bytes), chosen_rule)
}

/// Decodes a file. Of a RenLib library, which is binary, this gives only the comments and the labels.
pub fn text_of_file(bytes: &[u8]) -> String {
    if renlib::is_library(bytes) {
        return renlib_tree::decoded_texts(bytes);
    }
    decode(bytes, sgf_syntax::declared_encoding(bytes)).text.into()
}

/// Is like [`read`], for a caller that has had [`text_of_file`] run elsewhere.
pub fn read_decoded(bytes: &[u8], text: &str, chosen_rule: Option<Rule>) -> Result<Imported, FileError> {
    match bytes {
        _ if renlib::is_library(bytes) && bytes.len() > MAX_FILE_BYTES => Err(FileError::TooLarge),
        _ if renlib::is_library(bytes) => with_moves(renlib::read(bytes)?.replay(chosen_rule)?),
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => Err(FileError::OtherFormat(OtherFormat::Archive)),
        _ => parse(text, bytes.len(), chosen_rule),
    }
}

/// Reads a game that is text already, as a pasted one is. An encoding that it declares no longer applies.
pub fn read_text(text: &str, chosen_rule: Option<Rule>) -> Result<Imported, FileError> {
    parse(text.trim_start_matches('\u{feff}'), text.len(), chosen_rule)
}

fn parse(text: &str, file_bytes: usize, chosen_rule: Option<Rule>) -> Result<Imported, FileError> {
    if text.trim_start().starts_with('<') && ["<database", "<game ", "<move>"].iter().any(|tag| text.contains(tag)) {
        return Err(FileError::OtherFormat(OtherFormat::RenjuNet));
    } else if file_bytes > MAX_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    let imported = if psq::is_psq(text) {
        psq::read(text)?.replay(chosen_rule)?
    } else if playok::is_playok(text) {
        playok::read(text)?.replay(chosen_rule)?
    } else if let Some(start) = sgf_syntax::start(text) {
        sgf::read(text, start)?.replay(chosen_rule)?
    } else {
        let game = moves::read(text, chosen_rule.unwrap_or_default())?;
        Imported { file: GameFile { game, ..GameFile::default() }, warnings: Vec::new() }
    };
    with_moves(imported)
}

fn with_moves(imported: Imported) -> Result<Imported, FileError> {
    if imported.file.game.moves().is_empty() { Err(FileError::Empty) } else { Ok(imported) }
}

/// Makes a name safe to show on one line, and cuts it to the longest allowed length.
pub fn clean_name(name: &str) -> String {
    let line = plain_line(name).split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().take(MAX_NAME_CHARS).collect::<String>().trim_end().into()
}

/// Plays the next move of a file. An error quotes `text`, which is the move as the file has it.
fn play(game: &mut Game, text: &str, point: Result<Point, MoveError>) -> Result<(), FileError> {
    let number = game.moves().len() + 1;
    point.and_then(|point| Ok(game.play(point)?)).map_err(|flaw| FileError::Move { number, text: excerpt(text), flaw })
}

fn size_named(name: &str) -> Result<Size, FileError> {
    Size::named(name).ok_or_else(|| FileError::Size(excerpt(name)))
}

fn on_board(point: Option<Point>) -> Result<Point, MoveError> {
    point.ok_or(MoveError::Refused(Refusal::OffBoard))
}

/// Reads a point that is written as a letter and a number, such as `h8`.
fn named_point(name: &str) -> Result<Point, MoveError> {
    match name.as_bytes() {
        [letter, digits @ ..]
            if letter.is_ascii_alphabetic() && !digits.is_empty() && digits.iter().all(u8::is_ascii_digit) =>
        {
            on_board(Point::named(name))
        }
        _ if name.eq_ignore_ascii_case("pass") => Err(MoveError::Pass),
        _ => Err(MoveError::Unreadable),
    }
}
