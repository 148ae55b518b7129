//! Keeping the screen on, where the browser can.

use std::cell::RefCell;
use std::rc::Rc;

use gloo_events::EventListener;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::page::{document, is_visible, window};
use super::{call, property};

/// The browser's lock, which is let go when this is dropped.
struct Sentinel(JsValue);

impl Drop for Sentinel {
    fn drop(&mut self) {
        let sentinel = std::mem::take(&mut self.0);
        spawn_local(async move { drop(call(&sentinel, "release", &[]).await) });
    }
}

/// The screen stays on until this is dropped.
pub struct WakeLock {
    _held: Rc<RefCell<Option<Sentinel>>>,
    /// The browser takes the lock away when the page is hidden.
    _on_return: EventListener,
}

impl WakeLock {
    pub fn keep() -> Self {
        let held = Rc::new(RefCell::new(None));
        let place = Rc::downgrade(&held);
        let request = move || {
            let place = place.clone();
            spawn_local(async move {
                let Some(locks) = property(&window().navigator(), "wakeLock").filter(|_| is_visible()) else { return };
                let sentinel = call(&locks, "request", &["screen".into()]).await.map(Sentinel);
                if let Some(place) = place.upgrade() {
                    place.replace(sentinel);
                }
            });
        };
        request();
        Self { _held: held, _on_return: EventListener::new(&document(), "visibilitychange", move |_| request()) }
    }
}
