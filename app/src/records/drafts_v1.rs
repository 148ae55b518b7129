//! Moves unsaved work from the places that format 1 kept it in, into the draft store. `docs/formats.md` describes them.

use serde::Deserialize;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::{now, random_id};
use tessera_app::storage::{Records, drafts_v1};
use tessera_engine::Millis;
use tessera_engine::record::piano::{Links, SKIN, SONG, Song};
use tessera_engine::record::{Body, blocks, gomoku, life};
use tessera_engine::sync::client::{ClientError, Draft, DraftSummary, GameSave};

use super::drafts::tab_memo;
use super::game_saver::device_id;
use super::save::Label;

#[derive(Deserialize)]
struct FreeBoard {
    rle: String,
    generation: u64,
    label: Label,
}

#[derive(Deserialize)]
struct LabBoard {
    board: String,
    note: String,
}

#[derive(Deserialize)]
struct Score {
    text: String,
    label: Label,
    links: Links,
    replaced: Option<(String, Option<(Label, Links)>)>,
}

#[derive(Deserialize)]
struct Skin {
    body: Body,
    label: Label,
    replaced: Option<(Body, Label)>,
}

/// A body, with its save form and its view.
type Document = (Body, Label, String);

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
    for (body, Label { name, loaded }, view) in documents {
        // A version of 0 stood for a name that was free.
        let loaded = loaded.filter(|(_, version)| version.0 != 0).map(|(key, version)| (key.name, version));
        let (id, fingerprint) = (random_id(), body.fingerprint());
        let is_empty = life::decode(&body).is_ok_and(|rle| rle.trim_end().ends_with("\n!"));
        let is_unsaved = !is_empty && loaded.as_ref().is_none_or(|(_, version)| *version != fingerprint);
        is_this_tabs.then(|| Memo::Tab.set(&tab_memo(editor), Some(&id)));
        let (editor, kind) = (editor.into(), kind.into());
        let summary = DraftSummary { id, count: 1, editor, kind, name, fingerprint, updated, is_unsaved };
        records.save_draft(&Draft { summary, body, loaded, view, continues: None }).await?;
    }
    Ok(())
}

/// Each source is erased only once all that it held is stored.
pub async fn move_into(records: &Records, space: &str) -> Result<(), ClientError> {
    if let Some(rows) = drafts_v1::read_all().await {
        let tab = Memo::Tab.get("tab");
        for (key, json) in rows {
            let mut parts = key.split('/');
            let (editor, time) = (parts.next().unwrap_or_default(), parts.next().and_then(|time| time.parse().ok()));
            let is_this_tabs = tab.as_ref().is_some_and(|tab| key.ends_with(tab));
            store(records, editor, &json, time.unwrap_or_else(now), is_this_tabs).await?;
        }
        drafts_v1::erase().await;
    }
    for (editor, memo) in [("life", "life-draft"), ("piano", "piano-draft")] {
        if let Some(json) = Memo::Tab.get(memo) {
            store(records, editor, json.as_bytes(), now(), true).await?;
            Memo::Tab.set(memo, None);
        }
    }
    for (kind, memo) in [(blocks::IN_PROGRESS.id, "blocks-unsaved"), (gomoku::IN_PROGRESS.id, "gomoku-unsaved")] {
        let game =
            Memo::Tab.get(memo).and_then(|json| serde_json::from_str::<(String, String, String, Body)>(&json).ok());
        if let Some((_, _, title, body)) = game.filter(|game| game.0 == space) {
            let save = GameSave { kind: kind.into(), device: device_id(), body, title, result: None, loaded: None };
            records.save_game(save, now()).await?;
            Memo::Tab.set(memo, None);
        }
    }
    Ok(())
}
