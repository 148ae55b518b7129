//! Runs the [`GameSaving`] model for the game that one screen plays.

use std::cell::RefCell;
use std::rc::Rc;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_channel::oneshot;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{now, page, random_id};
use tessera_app::storage::journal::{JournalEntry, Unstored};
use tessera_app::storage::{self, Records};
use tessera_core::record::{Body, Content, Key, PlayedLine};
use tessera_core::sync::client::{GameSave, StoredCopy};
use tessera_engine::KINDS;

use super::actions;
use super::progress::body_of;
use crate::kit::model::Model;
use crate::kit::model::game_saving::{Effect, Event, GameSaving, Succession};
use crate::kit::model::saved_games::{GameRecord, SavedGame};
use crate::kit::session::state::{self, SPACE};

/// A saver makes its saves one after another, and they all go to the records that the game began in.
#[derive(Clone)]
pub struct GameSaver(Rc<RefCell<State>>);

struct State {
    journal_id: String,
    kind: &'static str,
    space: String,
    model: GameSaving<JournalEntry>,
    /// These are dropped when all saves are through, which wakes whoever waits for that.
    waiting_to_settle: Vec<oneshot::Sender<()>>,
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
        Self(Rc::new(RefCell::new(State {
            journal_id: random_id(),
            kind: H::IN_PROGRESS,
            space: SPACE.peek().id.clone(),
            model: GameSaving::new(from.map(SavedGame::copy)),
            waiting_to_settle: Vec::new(),
        })))
    }

    fn journal(&self, body: Body, title: String, result: Option<Key>) -> (GameSave, JournalEntry) {
        let State { journal_id, kind, space, model, .. } = &*self.0.borrow();
        let save = GameSave { kind: (*kind).into(), device: device_id(), body, title, result, loaded: model.loaded() };
        (save.clone(), JournalEntry::write(space, journal_id, &Unstored::Game(save)))
    }

    /// Keeps the game from being lost with the page, at less cost than a save. A save must follow.
    pub fn note(&self, body: Body, title: String) {
        self.journal(body, title, None);
    }

    /// Saves the game in progress, or with `result` as a finished one.
    pub fn save(&self, body: Body, title: String, result: Option<Key>) {
        let (save, journal_entry) = self.journal(body, title, result);
        self.send(Event::Requested(Box::new(save), journal_entry));
    }

    fn send(&self, event: Event<JournalEntry>) {
        let effects = self.0.borrow_mut().model.update(event);
        for effect in effects {
            self.perform(effect);
        }
    }

    fn perform(&self, effect: Effect<JournalEntry>) {
        match effect {
            Effect::Store(save) => {
                let records = storage::records(&self.0.borrow().space);
                spawn_forever(self.clone().store(records, save));
            }
            Effect::StoreInAccount(save) => {
                let saver = self.clone();
                spawn_forever(async move {
                    state::reload().await;
                    saver.store(state::records(), save).await;
                });
            }
            Effect::RemoveFromJournal(entry) => entry.remove(),
            Effect::AskToKeepStorage => actions::ask_to_keep_storage(),
            Effect::OfferExport(save, error) => {
                let key = save.result.unwrap_or_else(|| Key { kind: save.kind, name: random_id() });
                actions::offer_export(&error, key, Content::new(save.body, Some(save.title), now()));
            }
            Effect::Settle => self.0.borrow_mut().waiting_to_settle.clear(),
        }
    }

    async fn store(self, records: Records, save: GameSave) {
        self.send(Event::Answered(page::measure("save", records.save_game(save, now())).await));
    }

    /// The record of the screen's game, once all saves are through.
    pub async fn settled(&self) -> Option<StoredCopy> {
        if !self.0.borrow().model.is_settled() {
            let (waiter, settled) = oneshot::channel();
            self.0.borrow_mut().waiting_to_settle.push(waiter);
            let _ = settled.await;
        }
        self.0.borrow().model.loaded()
    }

    /// Finds among the game's `records` the one in which another tab or device has continued or ended the screen's
    /// line.
    pub async fn successor<H: GameRecord>(&self, records: Vec<SavedGame<H>>, own: &PlayedLine) -> Option<SavedGame<H>> {
        let (loaded, line_of) = (self.settled().await?, KINDS.get(H::RESULT)?.line);
        for other in records.iter().filter(|other| other.copy() != loaded) {
            let Some(line) = body_of(&other.entry).await.as_ref().and_then(line_of) else { continue };
            let is_successor = match Succession::of(own, &line, other.is_result()) {
                Succession::Follow => true,
                Succession::FollowIfReplaced => {
                    let stored = state::records().get(&loaded.key).await.ok()?.content;
                    stored.is_none_or(|content| content.body.fingerprint() != loaded.fingerprint)
                }
                Succession::Stay => false,
            };
            if is_successor {
                return Some(other.clone());
            }
        }
        None
    }
}
