//! Free Mode and Replay Mode share the classic board with its controls and drafts.

mod canvas;
mod editors;
pub mod painter;
mod stage;

pub use editors::{BoardHandle, FREE_MODE_BOARD, FREE_MODE_EDITOR, FREE_MODE_EDITOR_ID, REPLAY_EDITOR};
pub use editors::{open_in_free_mode, open_replay};
pub use stage::Stage;
