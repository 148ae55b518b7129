//! The form that saves a document, such as a board or a song, as a record, and publishes it.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use serde::{Deserialize, Serialize};
use tessera_app::platform::{now, page};
use tessera_core::record::{Content, Fingerprint, Key};
use tessera_core::sync::client::{ClientError, SaveKind, SaveRequest};
use wasm_bindgen::JsCast;

use super::drafts::Editor;
use super::{actions, publishing};
use crate::kit::change::change;
use crate::kit::session::scope::{Scope, Scoped};
use crate::kit::session::state::{self, LOGIN, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Dialog, Glyph, Icon, is_single_click, toast};

static IS_SAVING: Scoped<bool> = Scoped::new(|| false);
static QUESTION: Scoped<Option<Question>> = Scoped::new(|| None);

/// What the form holds.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SaveFormState {
    pub name: String,
    /// The record that this document was last saved as or opened from.
    pub loaded: Option<(Key, Fingerprint)>,
}

impl SaveFormState {
    /// For editing one version of a record.
    pub fn of(key: Key, version: Fingerprint) -> Self {
        Self { name: key.name.clone(), loaded: Some((key, version)) }
    }
}

/// A save that waits for the player, because another record has its name.
#[derive(Clone)]
struct Question {
    editor: &'static Editor,
    request: SaveRequest,
    other: Content,
}

fn save(editor: &'static Editor, key: Key, publishes: bool) {
    // A second click must build on the first one's result, or it would conflict with it.
    if std::mem::replace(&mut IS_SAVING.write(), true) {
        return;
    }
    let loaded = editor.label.peek().loaded.clone().filter(|loaded| loaded.0 == key).map(|loaded| loaded.1);
    let body = (editor.body)();
    spawn_forever(async move {
        let _open = page::hold_open();
        if let Some(body) = body.await {
            store(editor, SaveRequest { publishes, loaded, ..SaveRequest::new(key, body) }).await;
        }
        *IS_SAVING.write() = false;
    });
}

async fn store(editor: &'static Editor, request: SaveRequest) {
    let (before, space) = (editor.label.peek().clone(), SPACE.peek().id.clone());
    let (saved, records) = match actions::try_store(&request).await {
        Ok(stored) => stored,
        Err(ClientError::NameTaken) => {
            let other = state::records().get(&request.key).await.ok().and_then(|record| record.content);
            return *QUESTION.write() = other.map(|other| Question { editor, request, other });
        }
        Err(ClientError::NotPresentable) if request.publishes => return toast::failure(msg::not_presentable()).show(),
        Err(ClientError::NotPresentable) => return offer_to_save_privately(editor, request),
        Err(error) => return actions::offer_export(&error, request.key, Content::new(request.body, None, now())),
    };
    let loaded = (saved.key.clone(), saved.content.body.fingerprint());
    // Another document may have come into the editor meanwhile.
    if SPACE.peek().id == space && editor.label.peek().loaded == before.loaded {
        let name = Some(editor.label.peek().name.clone()).filter(|name| *name != before.name);
        *editor.label.write() =
            SaveFormState { name: name.unwrap_or_else(|| saved.key.name.clone()), loaded: Some(loaded.clone()) };
        (editor.note_saved)(&saved.content.body);
        editor.keep();
    }
    if request.publishes && saved.kind != SaveKind::Copied && saved.content.is_public() {
        return actions::announce_published(
            msg::saved_and_published(&saved.key.name),
            saved.key.clone(),
            saved.key.name,
        );
    }
    // The next save builds on the version that Undo has put back.
    actions::announce_saved(&saved, records, move |restored| {
        let earlier = restored.iter().find(|(key, _)| *key == loaded.0);
        if let Some((key, content)) = earlier.filter(|_| editor.label.peek().loaded.as_ref() == Some(&loaded)) {
            editor.label.write().loaded = Some((key.clone(), content.body.fingerprint()));
            editor.keep();
        }
    });
}

/// For a change that would take a published record out of the gallery.
fn offer_to_save_privately(editor: &'static Editor, request: SaveRequest) {
    let withdraw_and_save = move || {
        let (key, request) = (request.key.clone(), request.clone());
        let then_save = move |(), _| _ = Scope::Records.spawn(store(editor, request));
        change(async move |records| records.withdraw(&key).await, then_save);
    };
    toast::failure(msg::published_with_mistake()).offering(msg::unpublish_and_save(), withdraw_and_save).show();
}

#[component]
pub fn ReplaceQuestion() -> Element {
    let Some(Question { request, other, .. }) = QUESTION() else { return rsx! {} };
    let answer = |replaces: bool| {
        let Some(Question { editor, mut request, other }) = QUESTION.write().take() else { return };
        Scope::Records.spawn(async move {
            if replaces {
                request.loaded = Some(other.body.fingerprint());
            } else if let Some(key) = publishing::free_key(editor.kind, &request.key.name, None).await {
                request.key = key;
            }
            store(editor, request).await;
        });
    };
    let cancel = |()| *QUESTION.write() = None;
    rsx! {
        Dialog { title: msg::replace_title(), onclose: cancel,
            p { {msg::replace_hint(&request.key.name)} }
            if other.is_public() {
                p { class: "note warn", Icon { glyph: Glyph::GLOBE } span { {msg::replace_public()} } }
            }
            div { class: "actions stacked",
                button { class: "button primary", onclick: move |_| answer(false), {msg::keep_both()} }
                button { class: "button danger", onclick: move |_| answer(true), {msg::replace()} }
                button { class: "button", onclick: move |_| cancel(()), {msg::cancel()} }
            }
        }
    }
}

#[component]
pub fn SaveForm(
    editor: &'static Editor,
    hint: &'static str,
    #[props(default)] disabled: bool,
    #[props(default)] onsave: EventHandler<()>,
) -> Element {
    let (mut label, mut field) = (editor.label.signal(), use_signal(|| None::<web_sys::HtmlInputElement>));
    // The field is written to only when the name changes by itself, which keeps input methods working.
    use_effect(move || {
        let name = &label.read().name;
        field().filter(|field| field.value() != *name).inspect(|field| field.set_value(name));
        editor.keep_soon();
    });
    // Who can see the record is read from the records, whichever tab or device has chosen it.
    let stored = use_resource(move || async move {
        let (SaveFormState { name, loaded }, _) = (label(), SPACE.read().edits);
        let key = Key::new(editor.kind, &name).ok().filter(|key| loaded.is_some_and(|loaded| loaded.0 == *key))?;
        state::records().get(&key).await.ok()
    });
    let record = stored().flatten();
    let public_key = record.clone().filter(|it| it.content.as_ref().is_some_and(Content::is_public)).map(|it| it.key);
    let (glyph, state, explanation) = match &record {
        _ if public_key.is_some() => (Glyph::GLOBE, msg::public(), msg::public_hint()),
        Some(record) if record.is_being_withdrawn => (Glyph::SYNC, msg::still_public(), msg::publish_private_unsent()),
        _ => (Glyph::LOCK, msg::private(), msg::private_hint()),
    };
    let submit = move |publishes: bool| {
        let key = Key::new(editor.kind, &label.peek().name);
        match key {
            Ok(key) => {
                save(editor, key, publishes);
                onsave(());
            }
            Err(error) => {
                toast::failure(msg::save_failed(&text::name_error(&error))).show();
                field().inspect(|field| page::focus(field));
            }
        }
    };
    let action = if public_key.is_some() { msg::unpublish() } else { msg::publish() };
    let choose_visibility = move |event: MouseEvent| match public_key.clone() {
        _ if !is_single_click(&event) => {}
        Some(key) => actions::withdraw(key.clone(), key.name),
        None if LOGIN.peek().is_none() => actions::ask_to_log_in(msg::publish_needs_login()),
        None => submit(true),
    };
    rsx! {
        form { class: "save", onsubmit: move |event| { event.prevent_default(); submit(false) },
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
            button { class: "button visibility", r#type: "button", title: explanation, disabled, onclick: choose_visibility,
                small { aria_hidden: "true", "data-testid": "visibility", Icon { glyph } "{state}" }
                "{action}"
            }
            button { class: "button strong", r#type: "submit", disabled, {msg::save()} }
        }
    }
}
