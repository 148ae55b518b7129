//! A skin with its images decoded, and the skin that the player has chosen.

use std::collections::BTreeMap;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::picture;
use tessera_core::record::{Body, Key};
use tessera_piano::record::{SKIN, decode_skin};
use tessera_piano::skin::{Skin, Sprite, Style};
use web_sys::ImageBitmap;

use crate::games::piano::model::skin::own_name;
use crate::games::piano::screens::preferences::chosen_skin_id;
use crate::kit::lazy_chunk::lazy_future;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state::{self, LAST_SYNC};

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
    lazy_future!(body: Body => Option<Skin>, decode_skin(&body).ok().map(|(skin, _)| skin)).await?
}

pub fn use_chosen_skin() {
    let id = use_memo(chosen_skin_id);
    use_resource(move || async move {
        let id = id();
        let Some(name) = own_name(&id) else { return };
        let skin = read_own_skin(name).await;
        if skin.is_none() {
            // The choice may have synced before the skin, so this runs again after the next sync.
            LAST_SYNC.read();
        }
        let previous = CHOSEN_OWN_SKIN.peek().clone();
        let decoded = DecodedSkin::decode(skin.unwrap_or_default(), &previous).await;
        if decoded != previous {
            *CHOSEN_OWN_SKIN.write() = decoded;
        }
    });
}
