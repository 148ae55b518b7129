//! A skin with its images decoded, and the one that the player has chosen.

use std::collections::BTreeMap;
use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::picture;
use tessera_core::record::{Body, Key};
use tessera_piano::record::{SKIN, decode_skin};
use tessera_piano::skin::{Skin, Sprite, Style};
use web_sys::ImageBitmap;

use crate::games::piano::screens::preferences::PIANO_SKIN;
use crate::kit::lazy_chunk::lazy_future;
use crate::kit::session::scope::Scoped;
use crate::kit::session::state::{self, LAST_SYNC};

/// In the setting, before the name of one's own skin. Anything else there is a style.
const OWN: &str = "skin/";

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
    pub fn plain(style: Style) -> Rc<Self> {
        Rc::new(Self { skin: Skin::new(style), ..Self::default() })
    }

    /// Images that `before` has are not decoded again. One that cannot be decoded leaves the built-in drawing.
    pub async fn new(skin: Skin, before: &Self) -> Rc<Self> {
        let mut bitmaps = BTreeMap::new();
        for (&sprite, png) in &skin.images {
            let bitmap = match before.image(sprite).filter(|_| before.skin.images.get(&sprite) == Some(png)) {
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

static WORN: Scoped<Rc<DecodedSkin>> = Scoped::new(Rc::default);

pub fn own_id(name: &str) -> String {
    format!("{OWN}{name}")
}

pub fn worn_id() -> String {
    Some(PIANO_SKIN.text()).filter(|id| !id.is_empty()).unwrap_or(Style::default().id().into())
}

/// A style is there at once. One's own skin is, once [`use_worn`] has read it.
pub fn worn() -> Rc<DecodedSkin> {
    Style::named(&worn_id()).map_or_else(|| WORN.cloned(), DecodedSkin::plain)
}

async fn stored(name: &str) -> Option<Skin> {
    let body = state::reader().get(&Key { kind: SKIN.id.into(), name: name.into() }).await.ok()?.content?.body;
    lazy_future!(body: Body => Option<Skin>, decode_skin(&body).ok().map(|(skin, _)| skin)).await?
}

pub fn use_worn() {
    let id = use_memo(worn_id);
    use_resource(move || async move {
        let id = id();
        let Some(name) = id.strip_prefix(OWN) else { return };
        let skin = stored(name).await;
        // The choice may have synced before the skin.
        skin.is_none().then(|| LAST_SYNC.read());
        let before = WORN.peek().clone();
        let dress = DecodedSkin::new(skin.unwrap_or_default(), &before).await;
        if dress != before {
            *WORN.write() = dress;
        }
    });
}
