//! The form that saves a document, such as a board or a song, as a record.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use serde::{Deserialize, Serialize};
use tessera_app::platform::page;
use tessera_engine::record::{Body, Fingerprint, KINDS, Key, Kind, Visibility};
use tessera_engine::sync::client::Draft;

use super::actions;
use crate::shell::state;
use crate::text::{self, msg};
use crate::ui::{Glyph, Icon, toast};

static SAVING: GlobalSignal<bool> = Signal::global(|| false);

/// What the form holds.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    pub visibility: Visibility,
    /// Whether the player has set the visibility since the last save.
    pub chosen: bool,
    /// The record that this document was last saved as or opened from.
    pub loaded: Option<(Key, Fingerprint)>,
}

impl Label {
    pub fn new(kind: &Kind) -> Self {
        Self { name: String::new(), visibility: kind.visibility, chosen: false, loaded: None }
    }

    /// For editing a record as it is stored now.
    pub async fn of(kind: &Kind, key: Key) -> Self {
        let stored = state::records().get(&key).await.ok().and_then(|record| record.content);
        let visibility = stored.as_ref().map_or(kind.visibility, |it| it.visibility);
        Self {
            name: key.name.clone(),
            visibility,
            chosen: false,
            loaded: stored.map(|it| (key, it.body.fingerprint())),
        }
    }
}

/// `label` must outlive the screen. Without a body nothing is saved.
pub fn save(mut label: Signal<Label>, key: Key, body: impl Future<Output = Option<Body>> + 'static) {
    let Label { name, visibility, chosen, loaded } = label.peek().clone();
    let visibility = (chosen || visibility == Visibility::Private).then_some(visibility);
    // A second click must build on the first one's result, or it would conflict with it.
    if std::mem::replace(&mut SAVING.write(), true) {
        return;
    }
    let loaded = loaded.filter(|(loaded_key, _)| *loaded_key == key).map(|(_, fingerprint)| fingerprint);
    spawn_forever(async move {
        let _open = page::hold_open();
        if let Some(body) = body.await
            && let Some(saved) = actions::save(Draft { key: key.clone(), body, visibility, title: None, loaded }).await
        {
            let mut label = label.write();
            if saved.key != key && label.name == name {
                label.name = saved.key.name.clone();
            }
            (label.visibility, label.chosen) = (saved.content.visibility, false);
            label.loaded = Some((saved.key, saved.content.body.fingerprint()));
        }
        *SAVING.write() = false;
    });
}

/// `stash` is called for a change only, or a tab that was left open would make its old draft the newest.
pub fn use_stashed(label: Signal<Label>, stash: fn()) {
    let mut last = use_hook(|| CopyValue::new(label.peek().clone()));
    use_effect(move || {
        if last.replace(label()) != label() {
            stash();
        }
    });
}

#[component]
pub fn SaveForm(
    kind: &'static str,
    hint: &'static str,
    label: Signal<Label>,
    disabled: bool,
    onsave: EventHandler<Key>,
) -> Element {
    use wasm_bindgen::JsCast;
    let mut field = use_signal(|| None::<web_sys::HtmlInputElement>);
    // The field is written to only when the name changes by itself, which keeps input methods working.
    use_effect(move || {
        let name = &label.read().name;
        field().filter(|field| field.value() != *name).inspect(|field| field.set_value(name));
    });
    // Unless the player says otherwise, a private record of this name stays private.
    let stored = use_resource(move || async move {
        let key = Key::new(kind, &label.read().name).ok()?;
        let stored = state::records().get(&key).await.ok()?.content?;
        // This very document may have been published since it was opened, and saving must not take that back.
        let is_same = label.peek().loaded == Some((key, stored.body.fingerprint()));
        if is_same && label.with_peek(|it| !it.chosen && it.visibility != stored.visibility) {
            label.write().visibility = stored.visibility;
        }
        Some(stored.visibility)
    });
    let is_private = label.read().visibility == Visibility::Private
        || !label.read().chosen
            && stored().flatten().or(KINDS.get(kind).map(|it| it.visibility)) == Some(Visibility::Private);
    let toggle = move |_| {
        let mut label = label.write();
        (label.visibility, label.chosen) = (if is_private { Visibility::Public } else { Visibility::Private }, true);
    };
    let submit = move |event: FormEvent| {
        event.prevent_default();
        let key = Key::new(kind, &label.peek().name);
        match key {
            Ok(key) => onsave(key),
            Err(error) => {
                toast::failure(msg::save_failed(&text::name_error(&error))).show();
                field().inspect(|field| page::focus(field));
            }
        }
    };
    rsx! {
        form { class: "save", onsubmit: submit,
            input {
                r#type: "text",
                aria_label: msg::record_name(),
                placeholder: hint,
                autocomplete: "off",
                enterkeyhint: "done",
                disabled,
                onmounted: move |event| field.set(Some(event.as_web_event().unchecked_into())),
                oninput: move |event| label.write().name = event.value(),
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
