//! A Web Lock that saves tabs from doing the same work. Correctness never depends on getting it.

use futures_channel::oneshot;
use futures_util::FutureExt;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};

use super::{call, object, property, within};

/// A frozen tab can hold a lock for ever, so nobody waits longer than this.
const PATIENCE_MS: u32 = 1_500;

/// Dropping this releases the lock.
pub struct Turn {
    _release: oneshot::Sender<()>,
}

/// Waits a little for the lock, and then goes on with it or without.
pub async fn take_turn(name: &'static str) -> Turn {
    let ((release, released), (grant, granted)) = (oneshot::channel::<()>(), oneshot::channel::<()>());
    let locks = property(&js_sys::global(), "navigator").and_then(|navigator| property(&navigator, "locks"));
    if let (Some(locks), Ok(abort)) = (locks, web_sys::AbortController::new()) {
        let options = object(&[("signal", abort.signal().into())]);
        spawn_local(async move {
            let hold = Closure::once(move |_: JsValue| {
                let _ = grant.send(());
                future_to_promise(released.map(|_| Ok(JsValue::UNDEFINED)))
            });
            call(&locks, "request", &[name.into(), options.into(), hold.as_ref().clone()]).await;
        });
        if within(PATIENCE_MS, granted).await.is_none() {
            abort.abort();
        }
    }
    Turn { _release: release }
}
