//! What the screen and the Lab say to each other. Both are always of one release, so none of this is versioned.

use serde::{Deserialize, Serialize};
use tessera_core::record::Body;

use crate::format::Format;
use crate::identify::Identity;
use crate::raster::Colours;
use crate::{Algorithm, Turn};

/// Generations a second at the speeds below 0. From 0 up, a speed is the power of two of generations a frame.
pub const SLOW_RATES: [u8; 6] = [1, 2, 4, 8, 15, 30];
pub const SPEEDS: std::ops::RangeInclusive<i8> = -6..=64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Pan,
    Select,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Density {
    Sparse,
    Medium,
    Dense,
}

/// What to do with a pattern that comes from outside.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Placing {
    Board,
    /// As the board, under Conway's rule whatever it says.
    BoardAsLife,
    /// To be placed any number of times.
    Stamp,
    /// To be placed once; on an empty board it becomes the board.
    Paste,
}

/// CSS pixels from the top left of the board.
pub type Pixel = (f64, f64);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// CSS pixels, and device pixels to one of them.
    Resize(Pixel, f64),
    Look(Colours, bool),
    /// A pointer's number and place, a tool that its button or keys ask for, and whether it is a finger.
    Press(i32, Pixel, Option<Tool>, bool),
    Move(i32, Pixel),
    Release(i32),
    /// The pointer has left, or the browser has taken it over.
    Abandon(i32),
    /// By a factor, about a place or else the centre.
    Zoom(f64, Option<Pixel>),
    Pan(Pixel),
    Fit,
    Follow(bool),
    /// Moves the keyboard's cursor, and whether that selects.
    Cursor(i32, i32, bool),
    /// Toggles the cell under the keyboard's cursor, or places the stamp.
    Apply,
    Tool(Tool),
    Run(bool),
    Step,
    Back,
    Reset,
    GoTo(String),
    Speed(i8),
    /// Ends the first of these that there is: long work, a stamp, a selection.
    Escape,
    Undo,
    Redo,
    SelectAll,
    Copy,
    Cut,
    /// Pastes what was last copied here, for when the system's clipboard cannot be read.
    PasteOwn,
    /// The selection, or else the board.
    Clear,
    /// The stamp, or else the selection, or else the board.
    Turn(Turn),
    /// With a seed.
    Fill(Density, u32),
    Rule(String),
    Algorithm(Option<Algorithm>),
    Identify,
    /// Comes with a file's bytes.
    Open(Placing),
    /// Comes with the JSON of a record's body, and may have a note to go with it.
    OpenRecord(Option<String>),
    /// Of the selection, or of the board.
    Export(Format, bool),
    Save,
    /// The body that answered the last `Save` is now a record.
    NoteSaved,
    /// The screen's own state, to be kept in drafts.
    Note(String),
    /// Comes with a draft, or with nothing if there is none. No draft is made before this.
    Restore,
    /// The page may go away soon.
    Flush,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StampView {
    /// A small picture, as RLE.
    pub preview: String,
    /// Unless it is too long to be worth showing.
    pub rle: Option<String>,
}

/// The board as it is, to come back to after a reload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LabDraft {
    pub body: Body,
    pub note: String,
    pub is_unsaved: bool,
    /// The view, the speed and what Reset goes to. Only the Lab reads this.
    pub view: String,
}

/// What changes when the player does something.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Controls {
    pub is_running: bool,
    /// Going to a generation, or identifying.
    pub is_busy: bool,
    pub speed: i8,
    pub tool: Tool,
    pub follows: bool,
    /// Whether the board has been edited since it was opened or saved.
    pub is_unsaved: bool,
    pub can_undo: bool,
    pub can_redo: bool,
    pub can_go_back: bool,
    pub rule: String,
    pub is_bounded: bool,
    pub algorithm: Option<Algorithm>,
    /// Width and height.
    pub selection: Option<(String, String)>,
    pub stamp: Option<StampView>,
}

/// What changes with every frame. Large numbers are decimal digits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    pub generation: String,
    pub population: String,
    pub is_hashlife: bool,
    pub scale: String,
    /// The recent populations, from 0 for the least to 100 for the most.
    pub graph: Vec<u8>,
    /// Of going to a generation, in percent.
    pub progress: Option<u8>,
    /// Column, row and whether that cell is alive, while the keyboard's cursor shows.
    pub cursor: Option<(String, String, bool)>,
    /// Filled in by whoever has a clock.
    pub compute_us: u32,
    pub draw_us: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Problem {
    Unreadable(String),
    /// The file could be opened under another rule.
    UnknownRule(String),
    BadRule(String),
    BadGeneration,
    BeforeStart(String),
    Unwritable(String),
    TooLargeToSave,
    TooLargeToKeep,
    TooLargeToFill,
    Memory,
    TooFar,
    /// Some cells did not fit the rule or its grid.
    Clipped,
    ZoomInToDraw,
    NothingToPaste,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    Controls(Controls),
    Figures(Figures),
    Problem(Problem),
    /// A file has become the board. It may have a name.
    Opened(Option<String>),
    Placed,
    Copied(String),
    Identified(Identity),
    /// Comes with the file's bytes.
    Exported(Format),
    /// The answer to `Save`: a record's body, unless there was a problem.
    Saved(Option<Body>),
    Draft(LabDraft),
    /// A draft has become the board. This is its note.
    Restored(String),
    /// A record or an earlier pattern has become the board. This is its note.
    Switched(String),
}
