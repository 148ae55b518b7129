//! Skins: the one that is worn, the list of them, their editor, and other people's.

mod draft;
mod dress;
mod editor;
mod images;
mod list;
mod names;
mod preview;
mod shared;

pub use draft::EDITOR;
pub use dress::{DecodedSkin, use_worn, worn};
pub use editor::{PianoSkinEdit, PianoSkinEditor};
pub use list::{PianoSkins, SkinMenu};
pub use preview::thumbnail;
pub use shared::PianoSharedSkin;

use tessera_core::record::gallery::Origin;

use crate::games::piano::routes::Route;
use crate::kit::model::address::Address;

pub fn shared_route(Origin { owner, name }: Origin) -> Address {
    Route::PianoSharedSkin { user: owner.as_str().into(), name: name.as_str().into() }.into()
}
