//! What the page and the service worker share: storage, sync and the browser's APIs.
//!
//! Nothing here uses Dioxus, which keeps the background bundle small. The screens are in the
//! `page` binary. Modules that need no browser also build natively, where their tests run.

pub mod address;
pub mod calendar;
#[cfg(target_arch = "wasm32")]
pub mod export;
pub mod listing;
#[cfg(target_arch = "wasm32")]
pub mod platform;
pub mod status;
#[cfg(target_arch = "wasm32")]
pub mod storage;
pub mod swipe;
#[cfg(target_arch = "wasm32")]
pub mod sync;
