//! Saves the game that one screen plays, and finds out when that game has gone on elsewhere.

use std::cell::RefCell;
use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{now, page, random_id};
use tessera_app::storage::journal::{JournalEntry, Unstored};
use tessera_app::storage::{self, Records};
use tessera_core::record::{Body, Content, Key, PlayedLine, Visibility};
use tessera_core::sync::client::{ClientError, GameSave, StoredCopy};
use tessera_engine::KINDS;

use super::actions;
use super::progress::body_of;
use crate::kit::model::saved_games::{GameRecord, SavedGame};
use crate::kit::session::state::{self, SPACE};

/// A saver makes its saves one after another, and they all go to the records that the game began in.
#[derive(Clone)]
pub struct GameSaver(Rc<RefCell<State>>);

struct State {
    journal_id: String,
    kind: &'static str,
    space: String,
    /// The record that holds just what the screen shows, or showed at its last save.
    loaded: Option<StoredCopy>,
    waiting: Option<(GameSave, JournalEntry)>,
    running: Option<Shared<LocalBoxFuture<'static, ()>>>,
}

impl PartialEq for GameSaver {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub fn device_id() -> String {
    let device = WebStorage::Device.get("device").unwrap_or_else(random_id);
    WebStorage::Device.set("device", Some(&device));
    device
}

impl GameSaver {
    /// `from` is the record that the game goes on from, or `None` for a new game.
    pub fn new<H: GameRecord>(from: Option<&SavedGame<H>>) -> Self {
        let (space, loaded) = (SPACE.peek().id.clone(), from.map(SavedGame::copy));
        let state =
            State { journal_id: random_id(), kind: H::IN_PROGRESS, space, loaded, waiting: None, running: None };
        Self(Rc::new(RefCell::new(state)))
    }

    fn journal(&self, body: Body, title: String, result: Option<(Key, Visibility)>) -> (GameSave, JournalEntry) {
        let State { journal_id, kind, space, loaded, .. } = &*self.0.borrow();
        let save = GameSave { kind: (*kind).into(), device: device_id(), body, title, result, loaded: loaded.clone() };
        (save.clone(), JournalEntry::write(space, journal_id, &Unstored::Game(save)))
    }

    /// Keeps the game from being lost with the page, at less cost than a save. A save must follow.
    pub fn note(&self, body: Body, title: String) {
        self.journal(body, title, None);
    }

    /// Saves the game in progress, or with `result` as a finished one.
    pub fn save(&self, body: Body, title: String, result: Option<(Key, Visibility)>) {
        let waiting = self.journal(body, title, result);
        let mut state = self.0.borrow_mut();
        state.waiting = Some(waiting);
        if state.running.is_none() {
            let records = storage::records(&state.space);
            spawn_forever(state.running.insert(self.clone().store_waiting(records).boxed_local().shared()).clone());
        }
    }

    async fn store_waiting(self, mut records: Records) {
        let next = || self.0.borrow_mut().waiting.take();
        while let Some((save, entry)) = next() {
            let save = GameSave { loaded: self.0.borrow().loaded.clone(), ..save };
            let mut stored = page::measure("save", records.save_game(save.clone(), now())).await;
            // The guest has logged in meanwhile, in another tab.
            if stored == Err(ClientError::LoggedIn) {
                state::reload().await;
                records = state::records();
                stored = records.save_game(save.clone(), now()).await;
            }
            match stored {
                Ok(copy) => {
                    entry.remove();
                    actions::ask_to_keep_storage();
                    // Any other record has got further than this screen, whose player must not cut it back unseen.
                    if copy.fingerprint == save.body.fingerprint() {
                        self.0.borrow_mut().loaded = Some(copy);
                    }
                }
                Err(ClientError::LoggedOut) => entry.remove(),
                Err(error) => {
                    let key = save.result.map_or_else(|| Key { kind: save.kind, name: random_id() }, |result| result.0);
                    actions::offer_export(&error, key, Content::new(save.body, Some(save.title), now()));
                }
            }
        }
        self.0.borrow_mut().running = None;
    }

    /// The record of the screen's game, once all saves are through.
    pub async fn settled(&self) -> Option<StoredCopy> {
        let running = self.0.borrow().running.clone();
        if let Some(running) = running {
            running.await;
        }
        self.0.borrow().loaded.clone()
    }

    /// Finds among the game's `records` the one in which another tab or device has continued or ended the screen's
    /// line.
    pub async fn successor<H: GameRecord>(&self, records: Vec<SavedGame<H>>, own: &PlayedLine) -> Option<SavedGame<H>> {
        let (loaded, line_of) = (self.settled().await?, KINDS.get(H::RESULT)?.line);
        for other in records.iter().filter(|other| other.copy() != loaded) {
            let Some(line) = body_of(&other.entry).await.as_ref().and_then(line_of) else { continue };
            if line.continues(own) && (line != *own || other.is_result()) {
                return Some(other.clone());
            } else if line.effort > own.effort && !other.is_result() {
                // Moves were taken back elsewhere, if that has replaced this screen's record.
                let stored = state::records().get(&loaded.key).await.ok()?.content;
                if stored.is_none_or(|content| content.body.fingerprint() != loaded.fingerprint) {
                    return Some(other.clone());
                }
            }
        }
        None
    }
}
