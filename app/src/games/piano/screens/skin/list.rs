//! Choosing a skin: a built-in style, or one of the player's own.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_core::record::gallery::Origin;
use tessera_piano::skin::{Skin, Style};

use super::preview::StillPicture;
use super::wording;
use crate::games::piano::model::skin::own_id;
use crate::games::piano::msg;
use crate::games::piano::routes::{Route, shared_skin_route};
use crate::games::piano::screens::paint::DecodedSkin;
use crate::games::piano::screens::preferences::{SKIN_CHOICE, chosen_skin_id};
use crate::games::piano::screens::records::skin_draft::{self, EDITOR};
use crate::games::piano::screens::records::worn_skin::{use_own_skins, worn_id};
use crate::kit::model::listing::{Entry, Row};
use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::actions;
use crate::kit::records::publishing::Publishing;
use crate::kit::records::row::{Badges, Thumbnail};
use crate::kit::records::transfer::ImportButton;
use crate::kit::session::scope::Scope;
use crate::kit::ui::{Glyph, Icon, IconButton, IconLink, Menu, Pager, go, page_of, use_title};

const PAGE_SIZE: usize = 12;

#[component]
pub fn SkinMenu() -> Element {
    let styles = Style::ALL.map(|style| (style.id().to_owned(), wording::style(style).to_owned()));
    let own = use_own_skins()();
    let worn = worn_id(own.as_ref());
    let own = own.unwrap_or_default().0.into_iter().map(|entry| (own_id(&entry.key.name), entry.label.clone()));
    let (ids, labels): (Vec<String>, Vec<String>) = styles.into_iter().chain(own).unzip();
    let chosen = ids.iter().position(|id| *id == worn);
    let onchoose = move |index: usize| SKIN_CHOICE.choose(&ids[index]);
    rsx! { Menu { label: msg::piano_skin(), labels, chosen, onchoose } }
}

/// A new skin starts from the built-in style that is in use.
async fn edit_new_skin() {
    let style = Style::named(&chosen_skin_id()).unwrap_or_default();
    skin_draft::open(Skin::new(style), Vec::new(), SaveFormState::default()).await;
    go(Route::PianoSkinEditor);
}

#[component]
pub fn PianoSkins() -> Element {
    use_title(msg::piano_skins());
    let own = use_own_skins()();
    let worn = worn_id(own.as_ref());
    let own = own.unwrap_or_default().0;
    let mut page = use_signal(|| 0);
    let (shown, shown_page) = page_of(&own, page(), PAGE_SIZE);
    let has_unsaved_skin = use_resource(|| async {
        EDITOR.restored().await;
        EDITOR.has_unsaved_work()
    });
    let new_skin = |_| {
        Scope::Records.spawn(edit_new_skin());
    };
    rsx! {
        div { class: "page piano",
            Link { class: "button quiet back", to: Route::Piano, Icon { glyph: Glyph::BACK } {msg::piano()} }
            div { class: "page-head",
                h1 { {msg::piano_skins()} }
                Link { class: "button", to: Route::PianoSkinGallery,
                    Icon { glyph: Glyph::GLOBE }
                    {msg::piano_gallery()}
                }
            }
            ul { class: "piano-skins",
                for style in Style::ALL {
                    li {
                        StillPicture { skin: DecodedSkin::of_style(style) }
                        SkinRadio { id: style.id(), name: wording::style(style), checked: worn == style.id() }
                    }
                }
            }
            div { class: "page-head",
                h2 { {msg::skin_yours()} }
                div { class: "actions",
                    ImportButton {}
                    button { class: "button primary", onclick: new_skin, Icon { glyph: Glyph::PLUS } {msg::skin_new()} }
                }
            }
            if has_unsaved_skin() == Some(true) {
                Link { class: "button", to: Route::PianoSkinEditor,
                    Icon { glyph: Glyph::EDIT }
                    {msg::skin_unfinished()}
                }
            }
            if own.is_empty() { p { class: "muted", {msg::skin_none()} } }
            ul { class: "piano-skins",
                for entry in shown {
                    OwnSkin { key: "{entry.key.name}", entry: entry.clone(), is_worn: worn == own_id(&entry.key.name) }
                }
            }
            Pager { page: shown_page, pages: own.len().div_ceil(PAGE_SIZE), onturn: move |turned| page.set(turned) }
        }
    }
}

#[component]
fn SkinRadio(id: String, name: String, checked: bool) -> Element {
    rsx! {
        label { class: "check",
            input { r#type: "radio", name: "skin", checked, onchange: move |_| SKIN_CHOICE.choose(&id) }
            bdi { "{name}" }
        }
    }
}

#[component]
fn OwnSkin(entry: ReadSignal<Rc<Entry>>, is_worn: bool) -> Element {
    let mut is_sharing = use_signal(|| false);
    let record = entry.read().key.clone();
    let editor = Route::PianoSkinEdit { name: record.name.as_str().into() };
    let route = move |owner| shared_skin_route(Origin { owner, name: entry.peek().key.name.clone() });
    rsx! {
        li { "data-testid": "record-row",
            Thumbnail { row: Row::Own(entry()) }
            SkinRadio { id: own_id(&record.name), name: entry.read().label.clone(), checked: is_worn }
            div { class: "piano-skin-actions",
                div { class: "badges", Badges { entry: entry() } }
                IconLink { glyph: Glyph::EDIT, label: msg::edit(), to: editor }
                IconButton { glyph: Glyph::GLOBE, label: msg::share(), onclick: move |()| is_sharing.set(true) }
                IconButton { glyph: Glyph::TRASH, label: msg::delete(), onclick: move |()| actions::delete(&entry()) }
            }
            if is_sharing() {
                Publishing { record, hint: msg::skin_publish_hint(), route, onclose: move |()| is_sharing.set(false) }
            }
        }
    }
}
