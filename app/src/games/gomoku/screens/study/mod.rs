//! The analysis board's screens.

mod dialogs;
mod document;
mod panels;
mod screen;

pub use document::{EDITOR, analyse_game};
pub use screen::{GomokuAnalysis, StudyOpener};
