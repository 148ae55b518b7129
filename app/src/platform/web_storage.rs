//! Small notes in web storage. Nothing is kept only here for long, so storage that fails is ignored.

use super::page::window;

const PREFIX: &str = "tessera.";

#[derive(Clone, Copy)]
pub enum WebStorage {
    /// These notes are shared by all tabs, and are kept.
    Device,
    /// These notes belong to one tab, and go when it closes.
    Tab,
}

impl WebStorage {
    fn storage(self) -> Option<web_sys::Storage> {
        match self {
            Self::Device => window().local_storage().ok()?,
            Self::Tab => window().session_storage().ok()?,
        }
    }

    pub fn get(self, name: &str) -> Option<String> {
        self.storage()?.get_item(&format!("{PREFIX}{name}")).ok()?
    }

    /// `None` removes the note.
    pub fn set(self, name: &str, value: Option<&str>) {
        let (Some(storage), name) = (self.storage(), format!("{PREFIX}{name}")) else { return };
        let _ = match value {
            Some(value) => storage.set_item(&name, value),
            None => storage.remove_item(&name),
        };
    }

    /// The names of the notes that begin with `start`.
    pub fn names(self, start: &str) -> Vec<String> {
        let Some(storage) = self.storage() else { return Vec::new() };
        let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
        keys.filter_map(|key| key.strip_prefix(PREFIX).filter(|name| name.starts_with(start)).map(String::from))
            .collect()
    }

    pub fn take(self, name: &str) -> Option<String> {
        self.get(name).inspect(|_| self.set(name, None))
    }
}
