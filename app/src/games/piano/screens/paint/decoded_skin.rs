//! A skin with its images decoded, and the skin that the player has chosen.

use std::collections::BTreeMap;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::picture;
use tessera_core::record::Key;
use tessera_piano::record::{SKIN, decode_skin};
use tessera_piano::skin::{Skin, Sprite, Style};
use web_sys::ImageBitmap;

use crate::games::piano::model::skin::own_name;
use crate::games::piano::screens::preferences::chosen_skin_id;
use crate::games::piano::screens::records::worn_skin::use_own_skins;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state;

#[derive(Default)]
pub struct DecodedSkin {
    pub skin: Skin,
    bitmaps: BTreeMap<Sprite, ImageBitmap>,
}

impl PartialEq for DecodedSkin {
    fn eq(&self, other: &Self) -> bool {
        self.skin == other.skin
    }
}

impl DecodedSkin {
    pub fn of_style(style: Style) -> Rc<Self> {
        Rc::new(Self { skin: Skin::new(style), ..Self::default() })
    }

    /// Images that the previous skin has are not decoded again. An image that cannot be decoded is left out, so the
    /// built-in drawing shows in its place.
    pub async fn decode(skin: Skin, previous: &Self) -> Rc<Self> {
        let mut bitmaps = BTreeMap::new();
        for (&sprite, png) in &skin.images {
            let bitmap = match previous.image(sprite).filter(|_| previous.skin.images.get(&sprite) == Some(png)) {
                Some(known) => Some(known.clone()),
                None => picture::decode_bytes(png).await,
            };
            bitmaps.extend(bitmap.map(|bitmap| (sprite, bitmap)));
        }
        Rc::new(Self { skin, bitmaps })
    }

    pub fn image(&self, sprite: Sprite) -> Option<&ImageBitmap> {
        self.bitmaps.get(&sprite)
    }
}

static CHOSEN_OWN_SKIN: Scoped<Rc<DecodedSkin>> = Scoped::new(Rc::default);

/// A built-in style is there at once. A skin of the player's own is there once [`use_chosen_skin`] has read it.
pub fn chosen_skin() -> Rc<DecodedSkin> {
    Style::named(&chosen_skin_id()).map_or_else(|| CHOSEN_OWN_SKIN.cloned(), DecodedSkin::of_style)
}

async fn read_own_skin(name: &str) -> Option<Skin> {
    let body = state::reader().get(&Key { kind: SKIN.id.into(), name: name.into() }).await.ok()?.content?.body;
    decode_skin(&body).ok().map(|(skin, _)| skin)
}

/// Reads the chosen skin, and reads it again whenever its record arrives, changes or goes.
pub fn use_chosen_skin() {
    let own = use_own_skins();
    let chosen = use_memo(move || {
        let name = own_name(&chosen_skin_id())?.to_owned();
        let version = own.read().as_ref().and_then(|own| Some(own.named(&name)?.fingerprint));
        Some((name, version))
    });
    use_resource(move || async move {
        let Some((name, _)) = chosen() else { return };
        let skin = read_own_skin(&name).await;
        let previous = CHOSEN_OWN_SKIN.peek().clone();
        let decoded = DecodedSkin::decode(skin.unwrap_or_default(), &previous).await;
        if decoded != previous {
            *CHOSEN_OWN_SKIN.write() = decoded;
        }
    });
}
