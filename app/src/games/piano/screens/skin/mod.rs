//! The screens about skins: the list of them, their editor, and other people's skins.

mod editor;
mod images;
mod list;
mod preview;
mod shared;
mod wording;

pub use editor::{PianoSkinEdit, PianoSkinEditor};
pub use list::{PianoSkins, SkinMenu};
pub use preview::thumbnail;
pub use shared::PianoSharedSkin;
