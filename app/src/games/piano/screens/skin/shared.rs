//! Someone's public skin.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_core::record::gallery::Origin;
use tessera_piano::record::{SKIN, decode_skin, encode_skin};

use super::draft::Work;
use super::dress;
use super::preview::{Preview, use_dress};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_route};
use crate::games::piano::screens::preferences::PIANO_SKIN;
use crate::kit::model::address::Segment;
use crate::kit::records::lookup::{Found, Opened};
use crate::kit::records::publishing::{self, Credits};
use crate::kit::ui::{DeadEnd, Glyph, Icon, go, use_title};

#[component]
pub fn PianoSharedSkin(user: Segment, name: Segment) -> Element {
    use_title(&name.0);
    let origin = Origin { owner: user.0.clone(), name: name.0.clone() };
    let show =
        move |found: Found| Ok(rsx! { Offer { origin: origin.clone(), work: decode_skin(&found.body)?, found } });
    let failed = |hint| rsx! { DeadEnd { game: "piano", title: msg::skin_failed(), hint, to: Route::PianoSkins, link: msg::piano_skins() } };
    rsx! { Opened { kind: SKIN.id, user: user.0, name: name.0, show, failed } }
}

#[component]
fn Offer(origin: ReadSignal<Origin>, work: ReadSignal<Work>, found: ReadSignal<Found>) -> Element {
    let dress = use_dress(use_memo(move || found.read().body.clone()).into());
    let wear = move |_| {
        let (origin, (skin, origins), own) = (origin(), work(), found().own.map(|own| own.0));
        spawn_forever(async move {
            let copy = encode_skin(&skin, &origin.clone().before(&origins));
            let key = if own.is_some() { own } else { publishing::keep_copy(SKIN.id, &origin.name, copy).await };
            if let Some(key) = key {
                PIANO_SKIN.choose(&dress::own_id(&key.name));
                go(Route::PianoSkins);
            }
        });
    };
    rsx! {
        div { class: "page piano",
            Link { class: "button quiet back", to: Route::PianoSkinGallery, Icon { glyph: Glyph::BACK } {msg::piano_gallery()} }
            div { class: "page-head",
                div {
                    h1 { bdi { "{origin.read().name}" } }
                    p { class: "muted", {msg::piano_shared_by()} " " bdi { "{origin.read().owner}" } }
                    Credits { origins: work.read().1.clone(), route: shared_route }
                }
                button { class: "button primary", onclick: wear, Icon { glyph: Glyph::DOWNLOAD } if found.read().own.is_some() { {msg::skin_wear()} } else { {msg::skin_keep_and_wear()} } }
            }
            if let Some(dress) = dress { Preview { dress, at: None } }
        }
    }
}
