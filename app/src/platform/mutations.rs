//! Notices changes to the document.

use wasm_bindgen::prelude::*;
use web_sys::{MutationObserver, MutationObserverInit};

use super::page::document;

/// Until it is dropped, this calls a function after each change to the document, before any further input arrives.
pub struct MutationWatch {
    observer: MutationObserver,
    _callback: Closure<dyn FnMut()>,
}

impl MutationWatch {
    pub fn new(on_change: impl FnMut() + 'static) -> Option<Self> {
        let callback = Closure::new(on_change);
        let observer = MutationObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        let changes = MutationObserverInit::new();
        changes.set_subtree(true);
        changes.set_child_list(true);
        changes.set_attributes(true);
        changes.set_character_data(true);
        observer.observe_with_options(&document(), &changes).ok()?;
        Some(Self { observer, _callback: callback })
    }
}

impl Drop for MutationWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}
