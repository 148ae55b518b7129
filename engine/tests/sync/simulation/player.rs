//! What players do, and what they know to have saved and to have given up.

use std::collections::{BTreeMap, BTreeSet};

use tessera_engine::record::{Content, Key, Visibility};
use tessera_engine::sync::client::Keep;

use super::World;
use crate::device::{Device, doc, id_of, padded_body};
use crate::network::run;

/// A version on a screen. It may have been replaced long ago.
#[derive(Clone)]
pub struct Editor {
    key: Key,
    content: Content,
}

#[derive(Default)]
pub struct Memory {
    last_id: u64,
    /// Versions of documents and results for which a screen said "saved".
    pub saved: BTreeSet<u64>,
    /// Versions that someone who had seen them replaced or deleted.
    pub given_up: BTreeSet<u64>,
    /// With one writer: exactly what must be left.
    pub expected: BTreeMap<Key, u64>,
}

impl World {
    pub(super) fn play(&mut self, tab: usize) {
        let device = self.devices[self.tabs[tab].device].clone();
        if self.weather.one_writer || self.random.chance(50) {
            let live: Vec<_> = device.live().into_iter().collect();
            self.tabs[tab].editor = self.random.pick(&live).cloned().map(|(key, content)| Editor { key, content });
        }
        match (self.tabs[tab].editor.clone(), self.random.below(20)) {
            (Some(editor), 0..7) if editor.key.kind == "doc" => {
                self.save(tab, &device, editor.key, Some(editor.content))
            }
            (Some(editor), 7..10) => self.delete(&device, editor),
            (Some(editor), 10..12) if editor.key.kind != "setting" => self.rename(&device, &editor.key),
            (Some(editor), 12) => {
                let _ = run(device.replica().set_visibility(
                    &editor.key,
                    editor.content.body.fingerprint(),
                    Visibility::Private,
                ));
            }
            (Some(editor), 13..16) if editor.content.conflict_of.is_some() => self.resolve(&device, editor),
            (_, 16) => self.save(tab, &device, Key::new("result", &self.memory.last_id.to_string()).unwrap(), None),
            (_, 17) => self.save(tab, &device, Key::new("setting", "theme").unwrap(), None),
            _ => {
                let key = self.any_name();
                self.save(tab, &device, key, None);
            }
        }
    }

    fn any_name(&mut self) -> Key {
        doc(self.random.pick(&["a", "b", "c", "ｚ", "🎹"]).unwrap())
    }

    fn save(&mut self, tab: usize, device: &Device, key: Key, loaded: Option<Content>) {
        self.memory.last_id += 1;
        let id = self.memory.last_id;
        // Now and then a body is over the tight limits, or large enough to split a page.
        let body = padded_body(id, *self.random.pick(&[0, 0, 0, 0, 0, 0, 0, 0, 400, 1_000, 9_000]).unwrap());
        let seen = loaded.clone().or_else(|| device.get(&key).content);
        let result = device.save_body(&key, body, loaded.map(|content| content.body.fingerprint()));
        self.trace(format_args!(
            "tab {tab} saves {id} as {key:?} over {:?}: {:?}",
            seen.as_ref().map(id_of),
            result.as_ref().map(|it| &it.key)
        ));
        let Ok(saved) = result else { return };
        self.memory.saved.extend((key.kind != "setting").then_some(id));
        self.memory.given_up.extend(seen.as_ref().map(id_of));
        self.memory.expected.insert(key, id);
        self.tabs[tab].editor = Some(Editor { key: saved.key, content: saved.content });
    }

    fn delete(&mut self, device: &Device, Editor { key, content }: Editor) {
        if run(device.replica().delete(&key, content.body.fingerprint())).is_ok() {
            self.trace(format_args!("deletes {} at {key:?}", id_of(&content)));
            self.memory.given_up.insert(id_of(&content));
            self.memory.expected.remove(&key);
        }
    }

    fn rename(&mut self, device: &Device, key: &Key) {
        let name = self.any_name().name;
        if let Ok(target) = run(device.replica().rename(key, &name)) {
            self.trace(format_args!("renames {key:?} to {name}"));
            if let Some(id) = self.memory.expected.remove(key) {
                self.memory.expected.insert(target, id);
            }
        }
    }

    fn resolve(&mut self, device: &Device, Editor { key, content }: Editor) {
        let original = device.get(&key.sibling(content.conflict_of.as_ref().unwrap())).content;
        let keep = *self.random.pick(&[Keep::Original, Keep::Copy, Keep::Both]).unwrap();
        let original_shown = original.as_ref().map(|original| original.body.fingerprint());
        if run(device.replica().resolve((&key, content.body.fingerprint()), original_shown, keep)).is_ok() {
            self.trace(format_args!("keeps {keep:?} of {key:?}"));
            self.memory.given_up.extend(match keep {
                Keep::Original => Some(id_of(&content)),
                Keep::Copy => original.as_ref().map(id_of),
                Keep::Both => None,
            });
        }
    }
}
