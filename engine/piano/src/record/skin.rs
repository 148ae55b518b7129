//! A `piano-skin` record stores a style with the player's own colours and images.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use tessera_core::record::gallery::{Card, Origin};
use tessera_core::record::{Body, BodyError, Kind, Policy};
use tessera_core::text::excerpt;

use crate::skin::{Colour, Skin, Sprite, Style, Tint};

pub const SKIN: Kind =
    Kind { card: Some(card), ..Kind::new("piano-skin", VERSION, Policy::Document, |body| decode_skin(body).map(drop)) };
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SkinBody {
    v: u32,
    style: String,
    #[serde(default)]
    colours: BTreeMap<String, String>,
    #[serde(default)]
    images: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    origins: Vec<Origin>,
}

pub fn encode_skin(skin: &Skin, origins: &[Origin]) -> Body {
    Body::encode(&SkinBody {
        v: VERSION,
        style: skin.style.id().into(),
        colours: skin.colours.iter().map(|(tint, colour)| (tint.id().into(), colour.to_string())).collect(),
        images: skin.images.iter().map(|(sprite, png)| (sprite.id().into(), STANDARD.encode(png))).collect(),
        origins: origins.into(),
    })
}

/// Returns the skin, and the skins that it was made from.
pub fn decode_skin(body: &Body) -> Result<(Skin, Vec<Origin>), BodyError> {
    let SkinBody { style, colours, images, origins, .. } = body.decode(VERSION)?;
    let invalid = |name: &str, cause: &str| BodyError::Invalid(format!("skin: \"{}\" {cause}", excerpt(name)));
    let mut skin = Skin::new(Style::named(&style).ok_or_else(|| invalid(&style, "is not a style"))?);
    for (id, text) in &colours {
        let tint = Tint::ALL.into_iter().find(|it| it.id() == id).ok_or_else(|| invalid(id, "has no colour"))?;
        let colour = Colour::parse(text).filter(|_| text.len() == 7);
        skin.colours.insert(tint, colour.ok_or_else(|| invalid(text, "is not a colour like #7b53e6"))?);
    }
    for (id, text) in &images {
        let sprite = Sprite::all().find(|it| it.id() == id).ok_or_else(|| invalid(id, "has no image"))?;
        let png = STANDARD.decode(text).map_err(|_| invalid(id, "is not base 64"))?;
        let (width, height) = sprite.largest();
        if !sprite.admits(&png) {
            return Err(invalid(id, &format!("is not a plain PNG of at most {width} x {height}")));
        }
        skin.images.insert(sprite, png.into());
    }
    Origin::check(&origins).map(|()| (skin, origins))
}

/// The card's preview has the skin's style and colours, but not its images.
fn card(body: &Body) -> Option<Card> {
    let plain = Skin { images: BTreeMap::new(), ..decode_skin(body).ok()?.0 };
    Some(Card {
        title: String::new(),
        by: String::new(),
        difficulty: None,
        duration_ms: None,
        sketch: encode_skin(&plain, &[]),
    })
}
