//! Choosing a skin: the built-in styles, and the player's own.

use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use tessera_core::record::gallery::Origin;
use tessera_piano::record::SKIN;
use tessera_piano::skin::{Skin, Style};

use super::dress::{DecodedSkin, own_id, worn_id};
use super::preview::Still;
use super::{draft, names};
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_route};
use crate::games::piano::screens::preferences::PIANO_SKIN;
use crate::kit::model::listing::{Entry, Row};
use crate::kit::records::actions;
use crate::kit::records::catalogue::use_catalogue;
use crate::kit::records::publishing::Publishing;
use crate::kit::records::row::{Badges, Thumbnail};
use crate::kit::records::save::SaveFormState;
use crate::kit::records::transfer::ImportButton;
use crate::kit::ui::{Glyph, Icon, IconButton, IconLink, Menu, Pager, go, page_of, use_title};

const PAGE_SIZE: usize = 12;

fn use_own_skins() -> Vec<Rc<Entry>> {
    use_catalogue().read().iter().flat_map(|it| it.entries()).filter(|it| it.key.kind == SKIN.id).cloned().collect()
}

#[component]
pub fn SkinMenu() -> Element {
    let styles = Style::ALL.map(|style| (style.id().to_owned(), names::style(style).to_owned()));
    let own = use_own_skins().into_iter().map(|entry| (own_id(&entry.key.name), entry.label.clone()));
    let (ids, labels): (Vec<String>, Vec<String>) = styles.into_iter().chain(own).unzip();
    let chosen = ids.iter().position(|id| *id == worn_id());
    rsx! { Menu { label: msg::piano_skin(), labels, chosen, onchoose: move |index: usize| PIANO_SKIN.choose(&ids[index]) } }
}

#[component]
pub fn PianoSkins() -> Element {
    use_title(msg::piano_skins());
    let (own, mut page) = (use_own_skins(), use_signal(|| 0));
    let (shown, shown_page) = page_of(&own, page(), PAGE_SIZE);
    let is_unfinished = use_resource(|| async { (draft::EDITOR.restored().await, draft::EDITOR.has_unsaved_work()).1 });
    let begin = |_| {
        spawn_forever(async {
            draft::open(
                (Skin::new(Style::named(&worn_id()).unwrap_or_default()), Vec::new()),
                SaveFormState::default(),
            )
            .await;
            go(Route::PianoSkinEditor);
        });
    };
    rsx! {
        div { class: "page piano",
            Link { class: "button quiet back", to: Route::Piano, Icon { glyph: Glyph::BACK } {msg::piano()} }
            div { class: "page-head",
                h1 { {msg::piano_skins()} }
                Link { class: "button", to: Route::PianoSkinGallery, Icon { glyph: Glyph::GLOBE } {msg::piano_gallery()} }
            }
            ul { class: "piano-skins",
                for style in Style::ALL {
                    li { Still { dress: DecodedSkin::plain(style) } Wear { id: style.id(), name: names::style(style) } }
                }
            }
            div { class: "page-head",
                h2 { {msg::skin_yours()} }
                div { class: "actions", ImportButton {} button { class: "button primary", onclick: begin, Icon { glyph: Glyph::PLUS } {msg::skin_new()} } }
            }
            if is_unfinished() == Some(true) {
                Link { class: "button", to: Route::PianoSkinEditor, Icon { glyph: Glyph::EDIT } {msg::skin_unfinished()} }
            }
            if own.is_empty() { p { class: "muted", {msg::skin_none()} } }
            ul { class: "piano-skins", for entry in shown { OwnSkin { key: "{entry.key.name}", entry: entry.clone() } } }
            Pager { page: shown_page, pages: own.len().div_ceil(PAGE_SIZE), onturn: move |turned| page.set(turned) }
        }
    }
}

#[component]
fn Wear(id: String, name: String) -> Element {
    rsx! {
        label { class: "check",
            input { r#type: "radio", name: "skin", checked: id == worn_id(), onchange: move |_| PIANO_SKIN.choose(&id) }
            bdi { "{name}" }
        }
    }
}

#[component]
fn OwnSkin(entry: ReadSignal<Rc<Entry>>) -> Element {
    let (mut is_sharing, key) = (use_signal(|| false), entry.read().key.clone());
    rsx! {
        li { "data-testid": "record-row",
            Thumbnail { row: Row::Own(entry()) }
            Wear { id: own_id(&key.name), name: key.name.clone() }
            div { class: "row-actions",
                div { class: "badges", Badges { entry: entry() } }
                IconLink { glyph: Glyph::EDIT, label: msg::edit(), to: Route::PianoSkinEdit { name: key.name.as_str().into() } }
                IconButton { glyph: Glyph::GLOBE, label: msg::share(), onclick: move |()| is_sharing.set(true) }
                IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&entry()) }
            }
            if is_sharing() {
                Publishing { record: key.clone(), hint: msg::skin_publish_hint(), route: move |owner| shared_route(Origin { owner, name: entry.peek().key.name.clone() }), onclose: move |()| is_sharing.set(false) }
            }
        }
    }
}
