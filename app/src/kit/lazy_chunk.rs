//! The page's wasm comes in two chunks: what the home screen needs, and the lazy chunk with everything else.
//!
//! A release build cuts the wasm along its call graph. Code that can be reached only through [`LazyChunk`] or
//! [`lazy_future`] goes into the lazy chunk. Other builds are one piece, and behave alike.
#![cfg(target_arch = "wasm32")]

use std::cell::Cell;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_util::future::LocalBoxFuture;
use tessera_core::record::Body;

use super::model::address::Address;
use super::session::events::{Event, send};

/// The ways into the lazy chunk. The shell provides them, since only it knows every game and every screen.
pub struct LazyChunk {
    pub screen: fn(&Address) -> Element,
    /// Shows what lies over every screen: the shell's dialogs, and its guard against double taps.
    pub dialogs: fn() -> Element,
    /// Shows the games and the challenges that await the player, for the home screen.
    pub awaiting: fn() -> Element,
    /// Draws a small picture of a record, given its kind and its body.
    pub thumbnail: fn(&str, &Body) -> Option<Element>,
    /// Puts a title that a game made into the player's language, given the record's kind, body and stored title.
    pub translate_title: fn(&str, &Body, &str) -> Option<String>,
    pub keep_work: fn(),
    /// Moves drafts that an earlier format stored into the draft store of the active space.
    pub migrate_drafts: fn() -> LocalBoxFuture<'static, ()>,
}

type Downloader = fn() -> LocalBoxFuture<'static, Option<&'static LazyChunk>>;

static ARRIVED: GlobalSignal<Option<&'static LazyChunk>> = Signal::global(|| None);

thread_local! {
    static DOWNLOADER: Cell<Option<Downloader>> = const { Cell::new(None) };
}

pub fn set_downloader(downloader: Downloader) {
    DOWNLOADER.set(Some(downloader));
}

/// The chunk, if it has arrived. A component that calls this is drawn again when it does.
pub fn get() -> Option<&'static LazyChunk> {
    ARRIVED()
}

/// Stores whatever is unsaved, for a page that is about to go. Before the chunk has arrived, nothing can be unsaved.
pub fn keep_work() {
    if let Some(chunk) = get() {
        (chunk.keep_work)();
    }
}

/// Waits for the chunk. It is `None` if the chunk is neither cached nor within reach.
pub async fn load() -> Option<&'static LazyChunk> {
    let chunk = DOWNLOADER.get()?().await?;
    if ARRIVED.peek().is_none() {
        *ARRIVED.write() = Some(chunk);
        send(Event::LazyChunkArrived);
    }
    Some(chunk)
}

pub fn preload() {
    spawn_forever(async { _ = load().await });
}

/// `lazy_future!(name: Type, … => Result, work)` is a future that does the work once the chunk is there, and keeps its
/// code out of the first chunk. The names are variables that it takes along. It gives `None` if the chunk is out of
/// reach.
macro_rules! lazy_future {
    ($($name:ident: $type:ty),* => $result:ty, $work:expr) => {{
        #[cfg(split)]
        #[wasm_split_helpers::wasm_split(lazy)]
        fn run($($name: $type),*) -> $result {
            $work
        }
        #[cfg(not(split))]
        async fn run($($name: $type),*) -> $result {
            $work
        }
        async move { if $crate::kit::lazy_chunk::load().await.is_some() { Some(run($($name),*).await) } else { None } }
    }};
}
pub(crate) use lazy_future;

/// `in_lazy_chunk!(name: Type, … => work)` starts such work, and tells the player if it cannot be done.
macro_rules! in_lazy_chunk {
    ($($name:ident: $type:ty),* => $work:expr) => {{
        let work = $crate::kit::lazy_chunk::lazy_future!($($name: $type),* => (), $work);
        dioxus::core::spawn_forever(async move {
            if work.await.is_none() {
                $crate::kit::ui::toast::failure($crate::kit::text::msg::not_downloaded_hint()).show();
            }
        });
    }};
}
pub(crate) use in_lazy_chunk;
