//! The events that a session takes and the effects that it returns.

use tessera_blocks::record::Heading;
use tessera_blocks::{Handling, Input, Mode, Replay, ReplayError};
use tessera_core::Millis;
use tessera_core::record::{Body, PlayedLine};

use crate::games::blocks::model::action::Action;
use crate::games::blocks::model::held_actions::Source;
use crate::games::blocks::model::ranking::Comparison;
use crate::games::blocks::model::saved_games::SavedGame;

/// This is what a new game needs from the browser. The id and the seed are random.
pub struct NewGame {
    pub id: String,
    pub seed: u64,
    pub today: u64,
    pub handling: Handling,
    pub at: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RivalName {
    OwnBest,
    /// A guest's own replay has no user name.
    You,
    Player(String),
}

/// A rival is a replay that runs beside the player's game, with the same pieces.
#[derive(Clone)]
pub struct Rival {
    pub name: RivalName,
    pub replay: Replay,
}

/// A snapshot holds all that is needed to put a game on the screen.
#[derive(Clone)]
pub struct GameSnapshot {
    pub id: String,
    pub replay: Replay,
    pub rival: Option<Rival>,
    /// See [`Heading::began_on_its_day`].
    pub began_on_its_day: bool,
}

/// This identifies a paused game and how far it had got, while its records from elsewhere are being read.
#[derive(PartialEq)]
pub struct PausedGame {
    pub(super) number: u32,
    pub line: PlayedLine,
}

/// This says why a stored game is opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Continue,
    /// A game that is given up from the menu still counts, as far as it got.
    End,
    Race,
}

pub enum Event {
    Start(Mode, NewGame),
    Race(Rival, NewGame),
    Open(SavedGame, Purpose),
    /// This answers [`Effect::LoadReplay`].
    ReplayLoaded {
        record: SavedGame,
        replay: Option<Replay>,
        new: NewGame,
    },
    Restart(NewGame),
    /// The player goes back to the game that was last restarted.
    GoBack {
        at: f64,
    },
    /// The player has pressed Undo in a notice.
    Restore {
        game: GameSnapshot,
        at: f64,
    },
    /// Another tab or device has continued or finished the paused game.
    Overtaken {
        paused: PausedGame,
        successor: SavedGame,
        replay: Replay,
        at: f64,
    },
    /// This answers [`Effect::Finish`].
    Compared {
        game_id: String,
        record_name: Option<String>,
        comparison: Comparison,
        ended: Millis,
    },
    /// The player goes to the menu or to another screen.
    Leave {
        at: f64,
    },
    Play(PlayEvent),
}

/// These events concern only the game that is on the screen.
pub enum PlayEvent {
    Press {
        source: Source,
        action: Action,
        at: f64,
    },
    Release {
        source: Source,
        at: f64,
    },
    Swipe {
        inputs: Vec<Input>,
        at: f64,
    },
    Frame {
        at: f64,
    },
    Pause {
        at: f64,
    },
    /// The player may have changed the handling during the pause.
    PauseOrResume {
        handling: Handling,
        at: f64,
    },
    End,
}

/// The effects on records all concern the game of the last [`Effect::OpenSaver`].
pub enum Effect {
    /// A game has been opened, which continues this record if it has one.
    OpenSaver(Option<SavedGame>),
    Save {
        body: Body,
        mode: Mode,
    },
    /// The journal keeps the game from being lost with the page, and costs less than a save.
    WriteJournal {
        body: Body,
        mode: Mode,
    },
    /// The game has ended, and is to be compared with the stored ones. It has a body to store unless it is empty.
    Finish {
        heading: Heading,
        body: Option<Body>,
    },
    DiscardRecord,
    TrashRecord,
    LoadReplay(SavedGame),
    ShowPlayScreen,
    Sound(Cue),
    Notify(Notice),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    Go,
    Turn,
    Land,
    Rows { combo: u32 },
    SpecialClear,
    Win,
    Lose,
}

/// A notice that holds a game offers Undo, which restores that game.
pub enum Notice {
    LeftToContinue(GameSnapshot),
    LeftInTrash(GameSnapshot),
    Ended(GameSnapshot),
    ContinuedElsewhere,
    EndedElsewhere { record_name: String },
    ReplayMissing,
    ReplayInvalid(ReplayError),
}
