//! The app's lower layers: the browser's APIs, storage and sync. The page and the service worker both use them.
//!
//! Nothing here uses Dioxus, which keeps the service worker's bundle small. The upper layers are in `main.rs`.

pub mod platform;
pub mod storage;
pub mod sync;
