//! Moves unsaved work from the places that format 1 kept it in, into the draft store.
//! `docs/contributors/formats.md` describes them.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use serde::Deserialize;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{now, random_id};
use tessera_app::storage::{Records, drafts_v1};
use tessera_blocks::record as blocks;
use tessera_core::Millis;
use tessera_core::record::Body;
use tessera_core::sync::client::{ClientError, Draft, DraftSummary, GameSave};
use tessera_gomoku::record as gomoku;
use tessera_life::record as life;
use tessera_piano::record::{Links, SKIN, SONG, Song};

use crate::kit::model::save_form::SaveFormState;
use crate::kit::records::drafts::tab_note;
use crate::kit::records::game_saver::device_id;
use crate::kit::session::state;

#[derive(Deserialize)]
struct FreeBoard {
    rle: String,
    generation: u64,
    label: SaveFormState,
}

#[derive(Deserialize)]
struct LabBoard {
    board: String,
    note: String,
}

#[derive(Deserialize)]
struct Score {
    text: String,
    label: SaveFormState,
    links: Links,
    replaced: Option<(String, Option<(SaveFormState, Links)>)>,
}

#[derive(Deserialize)]
struct Skin {
    body: Body,
    label: SaveFormState,
    replaced: Option<(Body, SaveFormState)>,
}

/// A body, with its save form and its view.
type Document = (Body, SaveFormState, String);

/// The kind of record that an editor makes, and the documents in one of its drafts. The one that was open is last.
fn documents(editor: &str, json: &[u8]) -> Option<(&'static str, Vec<Document>)> {
    let song = |text, label, links| (Song { text, links }.encode(), label, String::new());
    Some(match editor {
        "life" => {
            let FreeBoard { rle, generation, label } = serde_json::from_slice(json).ok()?;
            (life::KIND.id, vec![(life::encode(rle), label, generation.to_string())])
        }
        "life-lab" => {
            let LabBoard { board, note } = serde_json::from_slice(json).ok()?;
            let (label, view) = (serde_json::from_str(&note).unwrap_or_default(), String::from_utf8_lossy(json));
            (life::KIND.id, vec![(life::encode_macrocell(board, "!".into()), label, view.into())])
        }
        "piano" => {
            let Score { text, label, links, replaced } = serde_json::from_slice(json).ok()?;
            let replaced = replaced.and_then(|(text, rest)| rest.map(|(label, links)| song(text, label, links)));
            (SONG.id, replaced.into_iter().chain([song(text, label, links)]).collect())
        }
        _ => {
            let Skin { body, label, replaced } = serde_json::from_slice(json).ok()?;
            let skins = replaced.into_iter().chain([(body, label)]);
            (SKIN.id, skins.map(|(body, label)| (body, label, String::new())).collect())
        }
    })
}

async fn store(
    records: &Records,
    editor: &str,
    json: &[u8],
    updated: Millis,
    is_this_tabs: bool,
) -> Result<(), ClientError> {
    let (kind, documents) = documents(editor, json).unwrap_or_default();
    for (body, SaveFormState { name, loaded }, view) in documents {
        // A version of 0 stood for a name that was free.
        let loaded = loaded.filter(|(_, version)| version.0 != 0).map(|(key, version)| (key.name, version));
        let (id, fingerprint) = (random_id(), body.fingerprint());
        let is_empty = life::decode(&body).is_ok_and(|rle| rle.trim_end().ends_with("\n!"));
        let is_unsaved = !is_empty && loaded.as_ref().is_none_or(|(_, version)| *version != fingerprint);
        if is_this_tabs {
            WebStorage::Tab.set(&tab_note(editor), Some(&id));
        }
        let (editor, kind) = (editor.into(), kind.into());
        let summary = DraftSummary { id, count: 1, editor, kind, name, fingerprint, updated, is_unsaved };
        records.save_draft(&Draft { summary, body, loaded, view, continues: None }).await?;
    }
    Ok(())
}

/// Whatever cannot be stored now stays where it is, for the next page to try.
pub async fn migrate() {
    let records = state::records();
    let space = state::SPACE.peek().id.clone();
    let _ = move_into(&records, &space).await;
}

/// Each source is erased only once all that it held is stored.
async fn move_into(records: &Records, space: &str) -> Result<(), ClientError> {
    if let Some(rows) = drafts_v1::read_all().await {
        let tab = WebStorage::Tab.get("tab");
        for (key, json) in rows {
            let mut parts = key.split('/');
            let (editor, time) = (parts.next().unwrap_or_default(), parts.next().and_then(|time| time.parse().ok()));
            let is_this_tabs = tab.as_ref().is_some_and(|tab| key.ends_with(tab));
            store(records, editor, &json, time.unwrap_or_else(now), is_this_tabs).await?;
        }
        drafts_v1::erase().await;
    }
    for (editor, note) in [("life", "life-draft"), ("piano", "piano-draft")] {
        if let Some(json) = WebStorage::Tab.get(note) {
            store(records, editor, json.as_bytes(), now(), true).await?;
            WebStorage::Tab.set(note, None);
        }
    }
    for (kind, note) in [(blocks::IN_PROGRESS.id, "blocks-unsaved"), (gomoku::IN_PROGRESS.id, "gomoku-unsaved")] {
        let game = WebStorage::Tab
            .get(note)
            .and_then(|json| serde_json::from_str::<(String, String, String, Body)>(&json).ok());
        if let Some((_, _, title, body)) = game.filter(|game| game.0 == space) {
            let save = GameSave { kind: kind.into(), device: device_id(), body, title, result: None, loaded: None };
            records.save_game(save, now()).await?;
            WebStorage::Tab.set(note, None);
        }
    }
    Ok(())
}
