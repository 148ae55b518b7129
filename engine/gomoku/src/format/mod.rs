//! Game files: Piskvork's `.psq`, SGF, and move strings such as `h8i9`.

mod json;
pub mod moves;
mod psq;
mod sgf;

use tessera_core::text::{decode, excerpt};

use super::{Game, Point, Refusal, Rule};

/// This is enough for a whole board of moves, each with a page of comments.
pub const MAX_FILE_BYTES: usize = 1 << 20;
pub const MAX_NAME_CHARS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Psq,
    Sgf,
    Moves,
}

/// What is wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    #[error("that is not a move")]
    Unreadable,
    #[error("passing is not allowed")]
    Pass,
    #[error(transparent)]
    Refused(#[from] Refusal),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error("the file is larger than the limit of 1 MiB")]
    TooLarge,
    #[error("there are no moves in it")]
    Empty,
    #[error("move {number} ({text}): {flaw}")]
    Move { number: usize, text: String, flaw: MoveError },
    #[error("the board is {0}, and only 15x15 is played")]
    Size(String),
    #[error("it is an SGF file of another game, GM[{0}]")]
    OtherGame(String),
    #[error("it holds more than one game")]
    SeveralGames,
    #[error("its set-up stones are no position that alternating moves lead to")]
    Setup,
    #[error("line {line}: the SGF is broken or cut short there")]
    Syntax { line: usize },
    #[error("the stated result is not what the moves come to")]
    Result,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GameFile {
    pub game: Game,
    /// These are Black's name and White's. A name is empty if the file has none.
    pub names: [String; 2],
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Psq, Self::Sgf, Self::Moves];

    pub fn extension(self) -> &'static str {
        ["psq", "sgf", "txt"][self as usize]
    }

    pub fn write(self, file: &GameFile) -> String {
        let names = file.names.each_ref().map(|name| clean_name(name));
        match self {
            Self::Psq => psq::write(&file.game, &names),
            Self::Sgf => sgf::write(&file.game, &names),
            Self::Moves => moves::write(file.game.moves()) + "\n",
        }
    }
}

/// Reads a game file, whose format is recognised by its contents. `rule` applies if the file states none.
pub fn read(bytes: &[u8], rule: Rule) -> Result<GameFile, FileError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(FileError::TooLarge);
    }
    let text = decode(bytes, sgf::declared_encoding(bytes)).text;
    let file = match (sgf::start(&text), psq::is_psq(&text)) {
        (_, true) => psq::read(&text, rule)?,
        (Some(start), _) => sgf::read(&text, start, rule)?,
        (None, false) => GameFile { game: moves::read(&text, rule)?, ..GameFile::default() },
    };
    let names = file
        .names
        .map(|name| if name.contains(char::REPLACEMENT_CHARACTER) { String::new() } else { clean_name(&name) });
    if file.game.moves().is_empty() { Err(FileError::Empty) } else { Ok(GameFile { game: file.game, names }) }
}

/// Puts a name on one line, and cuts it to the longest allowed length.
fn clean_name(name: &str) -> String {
    let words =
        name.split(|letter: char| letter.is_whitespace() || letter.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect::<String>().trim_end().into()
}

/// Plays the next move of a file. An error quotes `text`, which is the move as the file has it.
fn play(game: &mut Game, text: &str, point: Result<Point, MoveError>) -> Result<(), FileError> {
    let number = game.moves().len() + 1;
    point.and_then(|point| Ok(game.play(point)?)).map_err(|flaw| FileError::Move { number, text: excerpt(text), flaw })
}

fn on_board(point: Option<Point>) -> Result<Point, MoveError> {
    point.ok_or(MoveError::Refused(Refusal::OffBoard))
}
