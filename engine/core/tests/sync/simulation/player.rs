//! What players do with documents, results and settings.

use std::collections::BTreeMap;

use tessera_core::record::{Content, Key};
use tessera_core::sync::client::{Host, Keep, SaveKind, SaveRequest, Undo};

use super::Simulation;
use crate::device::{Device, doc, id_of, padded_body};
use crate::games::{FINISHED, IN_PROGRESS};
use crate::network::run;

/// A version on a screen. It may have been replaced long ago.
#[derive(Clone)]
pub struct Editor {
    key: Key,
    content: Content,
}

/// The Undo of a notice that is still showing.
pub struct OfferedUndo {
    space: String,
    undo: Undo,
    /// The operation removed these versions, and Undo must bring them back.
    removed: Vec<u64>,
    /// The operation made this version, and Undo gives it up.
    made: Option<u64>,
}

type Records = BTreeMap<Key, Content>;

fn records_but_games(device: &Device) -> Records {
    device.live().into_iter().filter(|(key, _)| ![IN_PROGRESS, FINISHED].contains(&&*key.kind)).collect()
}

impl Simulation {
    pub(super) fn edit_a_record(&mut self, tab: usize) {
        let device = self.devices[self.tabs[tab].device].clone();
        let before = records_but_games(&device);
        if self.conditions.one_writer || self.random.chance(50) {
            let live: Vec<_> = before.clone().into_iter().collect();
            self.tabs[tab].editor = self.random.pick(&live).cloned().map(|(key, content)| Editor { key, content });
        }
        let replica = device.replica();
        let now = device.network.now();
        let last_id = self.expectations.last_id;
        let editor = self.tabs[tab].editor.clone().filter(|editor| editor.key.kind != "setting");
        let undo = match (editor, self.random.below(30)) {
            (Some(Editor { key, content }), 0..7) if key.kind == "doc" => self.save(tab, &device, key, Some(content)),
            (Some(Editor { key, content }), 7..10) => {
                let undo = run(replica.delete(&key, content.body.fingerprint(), now)).ok();
                if undo.is_some() {
                    self.expectations.given_up.insert(id_of(&content));
                }
                undo
            }
            (Some(editor), 10..13) => {
                self.rename(&device, &editor.key);
                return;
            }
            (Some(Editor { key, content }), 13..17) if self.conditions.publishing => {
                run(replica.publish(&key, content.body.fingerprint())).ok()
            }
            (Some(editor), 17..19) => {
                let _ = run(replica.withdraw(&editor.key));
                None
            }
            (Some(editor), 19..22) if editor.content.conflict_of.is_some() => self.resolve(&device, editor),
            (_, 22..24) => {
                self.undo(tab, &device);
                None
            }
            (_, 24) => {
                self.use_the_trash(&device);
                None
            }
            (_, 25) => {
                let key = Key::new("result", &self.expectations.new_id().to_string()).unwrap();
                self.save(tab, &device, key, None)
            }
            (_, 26) => self.save(tab, &device, Key::new("setting", "theme").unwrap(), None),
            _ => {
                let key = self.any_name();
                self.save(tab, &device, key.clone(), before.get(&key).cloned())
            }
        };
        let removed = self.note_what_the_player_saw(tab, &before, &records_but_games(&device));
        if let Some(undo) = undo {
            let made = (self.expectations.last_id > last_id).then_some(self.expectations.last_id);
            self.tabs[tab].undo = Some(OfferedUndo { space: device.space().id, undo, removed, made });
        }
    }

    /// Notes how the records have changed, and returns the versions that have gone from the screen.
    fn note_what_the_player_saw(&mut self, tab: usize, before: &Records, after: &Records) -> Vec<u64> {
        let keys: std::collections::BTreeSet<&Key> = before.keys().chain(after.keys()).collect();
        let mut removed = Vec::new();
        for key in keys.into_iter().filter(|key| before.get(key) != after.get(key)) {
            let (old, new) = (before.get(key), after.get(key));
            let describe = |content: Option<&Content>| content.map(|it| (id_of(it), it.visibility));
            self.trace(format_args!("tab {tab} turns {key:?} from {:?} into {:?}", describe(old), describe(new)));
            self.expectations.note_visibility(key, old, new);
            removed.extend(old.map(id_of).filter(|&id| Some(id) != new.map(id_of)));
            match new {
                Some(new) => self.expectations.of_lone_writer.insert(key.clone(), id_of(new)),
                None => self.expectations.of_lone_writer.remove(key),
            };
        }
        removed
    }

    fn any_name(&mut self) -> Key {
        doc(self.random.pick(&["a", "b", "c", "ｚ", "🎹"]).unwrap())
    }

    fn save(&mut self, tab: usize, device: &Device, key: Key, loaded: Option<Content>) -> Option<Undo> {
        let id = self.expectations.new_id();
        let is_setting = key.kind == "setting";
        self.expectations.note_version(id, loaded.as_ref());
        // Now and then a body is over the tight limits.
        let largest = if self.conditions.large_bodies { 9_000 } else { 0 };
        let body = padded_body(id, *self.random.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 400, 1_000, largest]).unwrap());
        let request = SaveRequest {
            publishes: !is_setting && self.conditions.publishing && self.random.chance(20),
            loaded: loaded.as_ref().map(|content| content.body.fingerprint()),
            ..SaveRequest::new(key, body)
        };
        let saved = run(device.replica().save(request, device.network.now())).ok()?;
        if !is_setting {
            self.expectations.saved.insert(id);
            self.expectations.recoverable.insert(id);
        }
        self.expectations.given_up.extend(loaded.as_ref().map(id_of));
        self.tabs[tab].editor = Some(Editor { key: saved.key, content: saved.content });
        match saved.kind {
            SaveKind::Updated(undo) if !is_setting => Some(undo),
            _ => None,
        }
    }

    fn rename(&mut self, device: &Device, key: &Key) {
        let name = self.any_name().name;
        if let Ok(target) = run(device.replica().rename(key, &name)) {
            self.trace(format_args!("{} renames {key:?} to {name}", device.name));
            if let Some(id) = self.expectations.of_lone_writer.remove(key) {
                self.expectations.of_lone_writer.insert(target, id);
            }
        }
    }

    fn resolve(&mut self, device: &Device, Editor { key, content }: Editor) -> Option<Undo> {
        let original = device.get(&key.sibling(content.conflict_of.as_ref().unwrap())).content;
        let keep = *self.random.pick(&[Keep::Original, Keep::Copy, Keep::Both]).unwrap();
        let shown = original.as_ref().map(|original| original.body.fingerprint());
        let now = device.network.now();
        let undo = run(device.replica().resolve((&key, content.body.fingerprint()), shown, keep, now)).ok()?;
        self.expectations.given_up.extend(match keep {
            Keep::Original => Some(id_of(&content)),
            Keep::Copy => original.as_ref().map(id_of),
            Keep::Both => None,
        });
        Some(undo)
    }

    fn undo(&mut self, tab: usize, device: &Device) {
        let offered = self.tabs[tab].undo.take().filter(|it| it.space == device.space().id);
        let Some(OfferedUndo { undo, removed, made, .. }) = offered else { return };
        if run(device.replica().undo(undo, device.network.now())).is_err() {
            return;
        }
        self.expectations.given_up.extend(made);
        let live: Vec<u64> = records_but_games(device).values().map(id_of).collect();
        assert!(removed.iter().all(|id| live.contains(id)), "Undo has not brought back {removed:?}");
    }

    /// Restores a deleted record, or deletes it for good.
    fn use_the_trash(&mut self, device: &Device) {
        let on_server = self.server.data.ledger.earlier.values().filter(|version| version.deleted).cloned();
        let mut trash: Vec<_> = run(device.replica().trash(device.network.now())).unwrap();
        trash.extend(on_server.filter(|_| device.has_working_login()));
        trash.retain(|version| ["doc", "result"].contains(&&*version.kind));
        let Some(version) = self.random.pick(&trash) else { return };
        // Either can fail on a full disk, and then changes nothing.
        if self.conditions.erasures && self.random.chance(50) {
            let _ = run(device.replica().erase_history(&version.key()));
        } else {
            let _ = run(device.replica().import(vec![(version.key(), version.content())]));
        }
    }
}
