//! Web Push in the browser, and the number on the installed app's icon.

use wasm_bindgen::JsValue;

use super::offline::registration;
use super::{call, object, property};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    /// An iPhone has push only in an app on its Home Screen.
    Unsupported,
    NotAsked,
    Granted,
    Denied,
}

pub fn permission() -> Permission {
    let global = js_sys::global();
    let notification = property(&global, "PushManager").and(property(&global, "Notification"));
    match notification.and_then(|it| property(&it, "permission")?.as_string()).as_deref() {
        None => Permission::Unsupported,
        Some("granted") => Permission::Granted,
        Some("denied") => Permission::Denied,
        Some(_) => Permission::NotAsked,
    }
}

/// Safari asks only if this is called from a tap.
pub async fn ask_permission() -> Permission {
    if let Some(notification) = property(&js_sys::global(), "Notification") {
        call(&notification, "requestPermission", &[]).await;
    }
    permission()
}

async fn push_manager() -> Option<JsValue> {
    property(registration().await?.as_ref(), "pushManager")
}

/// Returns the browser's subscription for a server's key as JSON, and makes one if need be.
pub async fn subscribe(server_key: &str) -> Option<String> {
    let manager = push_manager().await?;
    let options = [object(&[("userVisibleOnly", true.into()), ("applicationServerKey", server_key.into())]).into()];
    let subscription = match call(&manager, "subscribe", &options).await {
        Some(subscription) => subscription,
        // A subscription for another key stands in the way of a new one.
        None => {
            unsubscribe().await;
            call(&manager, "subscribe", &options).await?
        }
    };
    js_sys::JSON::stringify(&subscription).ok()?.as_string()
}

/// Ends the browser's subscription, which needs no network.
pub async fn unsubscribe() {
    if let Some(manager) = push_manager().await
        && let Some(subscription) = call(&manager, "getSubscription", &[]).await
    {
        call(&subscription, "unsubscribe", &[]).await;
    }
}

/// Closes the notifications that lead to an address. The empty address stands for all.
pub async fn close(path: &str) {
    let Some(registration) = registration().await else { return };
    let shown = call(&registration, "getNotifications", &[object(&[("tag", path.into())]).into()]).await;
    for notification in shown.iter().flat_map(|shown| js_sys::Array::from(shown).to_vec()) {
        call(&notification, "close", &[]).await;
    }
}

/// The number 0 takes the badge away.
pub async fn set_badge(count: u64) {
    if let Some(navigator) = property(&js_sys::global(), "navigator") {
        call(&navigator, "setAppBadge", &[(count as f64).into()]).await;
    }
}
