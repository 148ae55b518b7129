//! The record kinds of Gomoku: `gomoku`, a finished or imported game; `gomoku-game`, one in progress on one device;
//! `gomoku-puzzle`, a win that the player missed; and `gomoku-study`, the work of an analysis board. Reading a body plays
//! its moves, so only legal games are valid.

use serde::{Deserialize, Serialize};
use tessera_core::record::{Body, BodyError, Kind, PlayedLine, Policy};

use crate::format::{self, MAX_NAME_CHARS};
use crate::opening::{Choice, OpeningRule, Step};
use crate::point::SLOTS;
use crate::puzzle::Puzzle;
use crate::search::MAX_LENGTH;
use crate::study::Study;
use crate::{Game, Level, Refusal, Stone};

pub const RESULT: Kind = Kind {
    line: |body| decode(body).ok().map(|sheet| sheet.line()),
    ..Kind::new("gomoku", VERSION, Policy::Result, |body| decode(body).map(drop))
};
pub const IN_PROGRESS: Kind = Kind { id: "gomoku-game", policy: Policy::GameInProgress, ..RESULT };
/// A puzzle's record is named by [`Puzzle::id`], so two devices that find the same puzzle make one record.
pub const PUZZLE: Kind =
    Kind { id: "gomoku-puzzle", line: |_| None, validate: |body| decode_puzzle(body).map(drop), ..RESULT };
pub const STUDY: Kind = Kind::new("gomoku-study", STUDY_VERSION, Policy::Document, |body| decode_study(body).map(drop));
const STUDY_VERSION: u32 = 1;
const VERSION: u32 = 2;
const MAX_GAME_ID_BYTES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Player {
    /// This is the person who uses the device.
    Person,
    Engine(Level),
    /// This is a player from an imported file, or an opponent online. The name may be empty.
    Named(String),
}

/// A game, with who played it and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGame {
    /// The id is the same in a game's result and in each of its records in progress.
    pub id: String,
    pub game: Game,
    /// Black comes first, and White second. When colours change hands in an opening, so do the places here.
    pub players: [Player; 2],
    /// This counts the moves and the undos so far.
    #[serde(default)]
    pub steps: u32,
    /// Whether there was a hint or an undo, the engine was hurried, or the game began from a given position.
    #[serde(default)]
    pub helped: bool,
}

#[derive(Serialize, Deserialize)]
struct PuzzleBody {
    v: u32,
    game: Game,
    length: u32,
}

impl StoredGame {
    /// The end counts as a move, so that a game that went on does not continue one that was resigned.
    pub fn line(&self) -> PlayedLine {
        let end = self.game.outcome().map(|_| u64::MAX);
        let code = |step| match step {
            Step::Point(point) => point.index(),
            Step::Choice(Choice::Colour(stone)) => SLOTS + stone as usize,
            Step::Choice(Choice::AddTwo | Choice::OfferTen) => SLOTS + 2,
            Step::Choice(Choice::Number(number)) => SLOTS + usize::from(number),
        };
        let moves = self.game.steps().into_iter().map(|(step, _)| code(step) as u64).chain(end).collect();
        PlayedLine { game: self.id.clone(), moves, effort: self.steps }
    }

    pub fn player(&self, stone: Stone) -> &Player {
        &self.players[stone as usize]
    }

    /// Returns the person's colour and the engine's level, if the game is between those two.
    pub fn against_engine(&self) -> Option<(Stone, Level)> {
        let own = self.own()?;
        if let Player::Engine(level) = self.player(!own) { Some((own, *level)) } else { None }
    }

    /// Returns the person's colour, unless both players or neither are the person at the device.
    pub fn own(&self) -> Option<Stone> {
        Stone::BOTH
            .into_iter()
            .find(|&stone| *self.player(stone) == Player::Person && *self.player(!stone) != Player::Person)
    }

    /// Returns the colour that would resign now. If two people share the device, it is the one whose turn it is.
    pub fn resigner(&self) -> Stone {
        self.own().unwrap_or(self.game.actor())
    }

    /// Returns how many steps are left if the person's latest one is taken back, together with the engine's reply.
    pub fn undo_to(&self) -> Option<usize> {
        self.game.steps().iter().rposition(|&(_, colour)| *self.player(colour) == Player::Person)
    }

    /// Returns the players as they were at the start, when the first one had Black.
    pub fn first_and_second(&self) -> [Player; 2] {
        let first = if self.game.is_swapped() { Stone::White } else { Stone::Black };
        [first, !first].map(|stone| self.player(stone).clone())
    }

    /// Takes a step for the player who acts next.
    pub fn take(&mut self, step: Step) -> Result<(), Refusal> {
        let mut game = self.game.clone();
        game.take(step)?;
        self.replace_game(game);
        Ok(())
    }

    /// Goes back to where the game was after the given number of steps.
    pub fn go_back_to(&mut self, steps: usize) {
        self.replace_game(self.game.after_steps(steps));
    }

    fn replace_game(&mut self, game: Game) {
        if game.is_swapped() != self.game.is_swapped() {
            self.players.reverse();
        }
        self.game = game;
    }
}

/// A game is written in the oldest version that can hold it, so that installed apps of any age open as many as they can.
fn version_for(game: &Game) -> u32 {
    if game.size().is_standard() && game.opening_rule() == OpeningRule::Free { 1 } else { VERSION }
}

/// An older app would misread a game whose body claims too old a version.
fn check_version(body: &Body, game: &Game) -> Result<(), BodyError> {
    if body.version()? < version_for(game) {
        return Err(BodyError::Invalid(format!("a game with a size or an opening needs \"v\":{VERSION}")));
    }
    Ok(())
}

pub fn encode(sheet: &StoredGame) -> Body {
    #[derive(Serialize)]
    struct Versioned<'a> {
        v: u32,
        #[serde(flatten)]
        sheet: &'a StoredGame,
    }
    Body::encode(&Versioned { v: version_for(&sheet.game), sheet })
}

pub fn decode(body: &Body) -> Result<StoredGame, BodyError> {
    let sheet: StoredGame = body.decode(VERSION)?;
    check_version(body, &sheet.game)?;
    if sheet.id.len() > MAX_GAME_ID_BYTES {
        Err(BodyError::Invalid(format!("\"id\" is longer than {MAX_GAME_ID_BYTES} bytes")))
    } else if sheet.players.iter().any(|it| matches!(it, Player::Named(name) if name.chars().count() > MAX_NAME_CHARS))
    {
        Err(BodyError::Invalid(format!("a player's name is longer than {MAX_NAME_CHARS} characters")))
    } else {
        Ok(sheet)
    }
}

pub fn encode_puzzle(puzzle: &Puzzle) -> Body {
    Body::encode(&PuzzleBody { v: version_for(&puzzle.game), game: puzzle.game.clone(), length: puzzle.length })
}

pub fn decode_puzzle(body: &Body) -> Result<Puzzle, BodyError> {
    let PuzzleBody { game, length, .. } = body.decode(VERSION)?;
    check_version(body, &game)?;
    if game.outcome().is_some() || !(1..=MAX_LENGTH).contains(&length) {
        return Err(BodyError::Invalid(format!(
            "a puzzle is an unfinished game, with a length from 1 to {MAX_LENGTH}"
        )));
    }
    Ok(Puzzle { game, length })
}

#[derive(Serialize, Deserialize)]
struct StudyBody {
    v: u32,
    sgf: String,
}

pub fn encode_study(study: &Study) -> Body {
    Body::encode(&StudyBody { v: STUDY_VERSION, sgf: format::study::write_sgf(study) })
}

/// A body is valid only if all of it can be read.
pub fn decode_study(body: &Body) -> Result<Study, BodyError> {
    let StudyBody { sgf, .. } = body.decode(STUDY_VERSION)?;
    let (study, warnings) = format::study::read_sgf(&sgf).map_err(|error| BodyError::Invalid(error.to_string()))?;
    warnings.first().map_or(Ok(study), |warning| Err(BodyError::Invalid(warning.to_string())))
}
