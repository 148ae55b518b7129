//! Saving and deleting, with their notices. Each runs as a root task, since Dioxus cancels a
//! screen's own tasks when the player leaves it.

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_util::FutureExt;
use tessera_app::export;
use tessera_app::listing::Entry;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::{now, page, quota};
use tessera_app::storage::Records;
use tessera_engine::record::{Content, Key, Visibility};
use tessera_engine::sync::client::{ClientError, Draft, SaveKind, Saved};

use crate::shell::state::{self, LOGIN};
use crate::shell::{Route, go};
use crate::text::{self, msg};
use crate::ui::sound::{self, Sound};
use crate::ui::toast;

/// Runs a change to the current space. A failure is shown; `done` gets anything else.
pub fn change<T: 'static>(
    work: impl AsyncFnOnce(&Records) -> Result<T, ClientError> + 'static,
    done: impl FnOnce(T, Records) + 'static,
) {
    let records = state::records();
    spawn_forever(async move {
        let _open = page::hold_open();
        match work(&records).await {
            Ok(value) => done(value, records),
            Err(error) => {
                if matches!(error, ClientError::LoggedIn | ClientError::LoggedOut) {
                    state::reload().await;
                }
                toast::failure(msg::not_done(&text::client_error(&error))).show();
            }
        }
    });
}

/// Saves without a word, unless that fails. Then the draft can be exported.
pub async fn store(draft: Draft) -> Option<(Saved, Records)> {
    let (mut records, _open) = (state::records(), page::hold_open());
    let mut result = page::measure("save", records.save(draft.clone(), now())).await;
    if result == Err(ClientError::LoggedIn) {
        state::reload().await;
        records = state::records();
        result = records.save(draft.clone(), now()).await;
    }
    let saved = match result {
        Ok(saved) => saved,
        Err(error) => {
            let (Draft { key, body, title, .. }, visibility) = (draft.clone(), draft.visibility.unwrap_or_default());
            let content = Content { body, visibility, title, conflict_of: None, created: now(), updated: now() };
            let failure = toast::failure(msg::save_failed(&text::client_error(&error)));
            failure.offering(msg::export_this(), move || export::one(key.clone(), content.clone())).show();
            return None;
        }
    };
    ask_to_keep_storage();
    Some((saved, records))
}

/// Saves, and says "saved" only once that is durable.
pub async fn save(draft: Draft) -> Option<Saved> {
    let (saved, records) = store(draft).await?;
    let (name, is_guest) = (&saved.key.name, LOGIN.peek().is_none());
    let notice = match saved.kind.clone() {
        SaveKind::Copied => toast::notice(msg::saved_as_copy(name)).offering(msg::review(), || go(Route::Library {})),
        SaveKind::Created if is_guest => toast::notice(msg::saved_on_device(name)),
        SaveKind::Created => toast::notice(msg::saved(name)),
        SaveKind::Updated { previous } => {
            let (key, loaded) = (saved.key.clone(), Some(saved.content.body.fingerprint()));
            let undo = Draft {
                key,
                body: previous.body,
                visibility: Some(previous.visibility),
                title: previous.title,
                loaded,
            };
            let text = if is_guest { msg::updated_on_device(name) } else { msg::updated(name) };
            toast::notice(text).offering(msg::undo(), move || {
                let (undo, records) = (undo.clone(), records.clone());
                change(
                    async move |_| records.save(undo, now()).await,
                    |saved, _| toast::notice(msg::restored(&saved.key.name)).show(),
                );
            })
        }
    };
    if is_guest { notice.offering(msg::log_in_to_sync(), || go(Route::LoginPage {})) } else { notice }.show();
    sound::play(Sound::Saved);
    Some(saved)
}

/// Some browsers put this question to the player, so it is asked once, when there is something to keep.
fn ask_to_keep_storage() {
    if Memo::Device.get("asked-to-persist").is_none() {
        Memo::Device.set("asked-to-persist", Some("1"));
        spawn_forever(quota::request_persistence().map(drop));
    }
}

pub fn publish(entry: &Entry) {
    let (key, shown) = (entry.key.clone(), entry.fingerprint);
    if entry.visibility == Visibility::Private {
        change(async move |records| records.set_visibility(&key, shown, Visibility::Public).await, |(), _| {});
    }
}

/// Deletes at once, and offers Undo.
pub fn delete(entry: &Entry) {
    let (key, shown, label) = (entry.key.clone(), entry.fingerprint, entry.label.clone());
    change(
        async move |records| records.delete(&key, shown).await.map(|content| (key, content)),
        move |(key, content), records| offer_undo(msg::deleted(&label), records, key, content),
    );
}

/// Shows a notice whose Undo puts `content` back, as a copy if its name has been taken meanwhile.
pub fn offer_undo(text: String, records: Records, key: Key, content: Content) {
    let undo = move || {
        let (records, key, content, name) = (records.clone(), key.clone(), content.clone(), key.name.clone());
        change(
            async move |_| records.import(vec![(key, content)]).await,
            move |_, _| toast::notice(msg::restored(&name)).show(),
        );
    };
    toast::notice(text).offering(msg::undo(), undo).precious().show();
}
