//! Free Mode. Its board outlives the screen, so it is still there after logging in or browsing.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use serde::{Deserialize, Serialize};
use tessera_app::platform::memo::Memo;
use tessera_app::platform::page;
use tessera_engine::life::classic::Board;
use tessera_engine::record::{Fingerprint, Key, Visibility, life};
use tessera_engine::sync::client::Draft;
use tessera_engine::sync::to_json;

use super::table::{Position, Stage, use_table};
use crate::records::actions;
use crate::shell::{Route, go, state};
use crate::text::{self, msg};
use crate::ui::{Glyph, Icon, toast, use_title};

const STASH_MEMO: &str = "life-draft";

/// The save form.
#[derive(Clone, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub visibility: Visibility,
    /// Whether the player has set the visibility since the last save.
    pub chosen: bool,
    /// The record that this board was last saved as or opened from.
    pub loaded: Option<(Key, Fingerprint)>,
}

impl Default for Label {
    fn default() -> Self {
        Self { name: String::new(), visibility: life::KIND.visibility, chosen: false, loaded: None }
    }
}

#[derive(Serialize, Deserialize)]
struct Stash {
    v: u32,
    rle: String,
    generation: u64,
    label: Label,
}

thread_local! {
    static STASHED: Option<(Position, Label)> = Memo::Tab.take(STASH_MEMO).and_then(|json| {
        let Stash { rle, generation, label, .. } = serde_json::from_str(&json).ok()?;
        Some((Position { board: Board::from_rle(&rle).ok()??, generation }, label))
    });
}

pub static POSITION: GlobalSignal<Position> = Signal::global(|| STASHED.with(Clone::clone).unwrap_or_default().0);
static LABEL: GlobalSignal<Label> = Signal::global(|| STASHED.with(Clone::clone).unwrap_or_default().1);
static SAVING: GlobalSignal<bool> = Signal::global(|| false);

pub fn stash_draft() {
    let Position { board, generation } = *POSITION.peek();
    Memo::Tab
        .set(STASH_MEMO, Some(&to_json(&Stash { v: 1, rle: board.to_rle(), generation, label: LABEL.peek().clone() })));
}

pub fn forget_draft() {
    (*POSITION.write(), *LABEL.write()) = Default::default();
}

/// Goes to Free Mode with this board. The one that was there can be had back with Undo.
pub fn open(position: Position, label: Label) {
    let before = (*POSITION.peek(), LABEL.peek().clone());
    let saved = before.1.loaded.as_ref().map(|(_, fingerprint)| *fingerprint);
    (*POSITION.write(), *LABEL.write()) = (position, label);
    if before.0.board.population() > 0 && saved != Some(life::encode(before.0.board.to_rle()).fingerprint()) {
        let undo = move || (*POSITION.write(), *LABEL.write()) = before.clone();
        toast::notice(msg::board_replaced()).offering(msg::undo(), undo).precious().show();
    }
    go(Route::FreeMode {});
}

/// False if the name is not one.
fn save() -> bool {
    let Label { name, visibility, chosen, loaded } = LABEL.peek().clone();
    let visibility = (chosen || visibility == Visibility::Private).then_some(visibility);
    let key = match Key::new(life::KIND.id, &name) {
        Ok(key) => key,
        Err(error) => {
            toast::failure(msg::save_failed(&text::name_error(&error))).show();
            return false;
        }
    };
    // A second click must build on the first one's result, or it would conflict with it.
    if std::mem::replace(&mut SAVING.write(), true) {
        return true;
    }
    let loaded = loaded.filter(|(loaded_key, _)| *loaded_key == key).map(|(_, fingerprint)| fingerprint);
    let draft =
        Draft { key: key.clone(), body: life::encode(POSITION.peek().board.to_rle()), visibility, title: None, loaded };
    spawn_forever(async move {
        if let Some(saved) = actions::save(draft).await {
            let mut label = LABEL.write();
            if saved.key != key && label.name == name {
                label.name = saved.key.name.clone();
            }
            (label.visibility, label.chosen) = (saved.content.visibility, false);
            label.loaded = Some((saved.key, saved.content.body.fingerprint()));
        }
        *SAVING.write() = false;
    });
    true
}

#[component]
pub fn FreeMode() -> Element {
    use_title(msg::life());
    let table = use_table(POSITION.signal());
    let heading = rsx! {
        h1 { {msg::free_mode()} }
        Link { class: "button quiet", to: Route::LifeRecords {}, Icon { glyph: Glyph::LIST } {msg::records()} }
    };
    rsx! {
        Stage { table, heading, SaveForm { disabled: table.is_playing() } }
    }
}

#[component]
fn SaveForm(disabled: bool) -> Element {
    use wasm_bindgen::JsCast;
    let mut field = use_signal(|| None::<web_sys::HtmlInputElement>);
    // The field is written to only when the name changes by itself, which keeps input methods working.
    use_effect(move || {
        let name = &LABEL.read().name;
        field().filter(|field| field.value() != *name).inspect(|field| field.set_value(name));
    });
    // Unless the player says otherwise, a private record of this name stays private.
    let stored = use_resource(|| async {
        let key = Key::new(life::KIND.id, &LABEL.read().name).ok()?;
        Some(state::records().get(&key).await.ok()?.content?.visibility)
    });
    let is_private = LABEL.read().visibility == Visibility::Private
        || !LABEL.read().chosen && stored().flatten() == Some(Visibility::Private);
    let toggle = move |_| {
        let mut label = LABEL.write();
        (label.visibility, label.chosen) = (if is_private { Visibility::Public } else { Visibility::Private }, true);
    };
    let submit = move |event: FormEvent| {
        event.prevent_default();
        if !save() {
            field().inspect(|field| page::focus(field));
        }
    };
    rsx! {
        form { class: "save", onsubmit: submit,
            input {
                r#type: "text",
                aria_label: msg::record_name(),
                placeholder: msg::record_name_hint(),
                autocomplete: "off",
                enterkeyhint: "done",
                disabled,
                onmounted: move |event| field.set(Some(event.as_web_event().unchecked_into())),
                oninput: move |event| LABEL.write().name = event.value(),
            }
            button {
                class: "button visibility",
                r#type: "button",
                title: if is_private { msg::private_hint() } else { msg::public_hint() },
                disabled,
                onclick: toggle,
                Icon { glyph: if is_private { Glyph::LOCK } else { Glyph::GLOBE } }
                if is_private { {msg::private()} } else { {msg::public()} }
            }
            button { class: "button strong", r#type: "submit", disabled, {msg::save()} }
        }
    }
}
