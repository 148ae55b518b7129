//! How much the browser stores for the app, and whether it promises to keep it.

use super::page::window;
use super::{call, property};

async fn ask(method: &str) -> Option<wasm_bindgen::JsValue> {
    call(&property(&window().navigator(), "storage")?, method, &[]).await
}

/// Whether the browser has promised not to clear the app's storage by itself.
pub async fn is_persistent() -> bool {
    ask("persisted").await.is_some_and(|answer| answer.is_truthy())
}

pub async fn request_persistence() -> bool {
    ask("persist").await.is_some_and(|answer| answer.is_truthy())
}

/// The bytes used, and the bytes allowed.
pub async fn usage() -> Option<(u64, u64)> {
    let estimate = ask("estimate").await?;
    let bytes = |name| property(&estimate, name)?.as_f64().map(|bytes| bytes as u64);
    bytes("usage").zip(bytes("quota"))
}
