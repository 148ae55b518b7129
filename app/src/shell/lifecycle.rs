//! Starts the app, and keeps the shared state in step with storage, sync and the browser.
#![cfg(target_arch = "wasm32")]

use std::cell::OnceCell;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_util::StreamExt;
use futures_util::future::join;
use tessera_app::platform::offline::{self, OfflineEvent};
use tessera_app::platform::page::{self, listen, window};
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{install, now, property, within};
use tessera_app::storage::{self, StorageEvent, journal};
use tessera_app::sync::Driver;
use tessera_app::sync::status::Activity;
use tessera_core::record::Key;
use tessera_core::sync::client::{ClientError, GUEST, LoginStatus, Space};

use super::{games, lazy_screens, visits};
use crate::kit::lazy_chunk::{self, in_lazy_chunk};
use crate::kit::model::routes::AppRoute;
use crate::kit::preferences;
use crate::kit::records::{catalogue, leftovers};
use crate::kit::session::events::{self, Event, send};
use crate::kit::session::scope::Scope;
use crate::kit::session::state::{
    ACTIVITY, INSTALL, LAST_SYNC, LAST_SYNC_NOTE, LOADED, LOGIN, NETWORK_CHANGES, OFFLINE_READY, SPACE, STORAGE_ERROR,
    UPDATE_READY,
};
use crate::kit::text::msg;
use crate::kit::ui::{go, place, toast};

/// The app shows itself after this long even if storage has not answered.
const FIRST_PAINT_PATIENCE_MS: u32 = 1_000;

thread_local! {
    static DRIVER: OnceCell<Driver> = const { OnceCell::new() };
    /// This is [`Driver::observe`] once the driver runs. Calling it by name would bring sync into the first chunk.
    static OBSERVE: OnceCell<fn(&Driver, &Space, bool) -> bool> = const { OnceCell::new() };
}

/// Starts what goes on whichever screen is open. The home screen can be shown without any of it.
fn start_services() {
    DRIVER.with(|driver| drop(driver.set(Driver::start(|activity| send(Event::Sync(activity))))));
    OBSERVE.with(|observe| _ = observe.set(Driver::observe));
    tell_driver(&SPACE.peek(), false);
    for game in games::GAMES {
        (game.resume)();
    }
    spawn_forever(leftovers::stored());
    let keep_work = Callback::new(|()| games::keep_work());
    listen(&window(), "pagehide", move |_| keep_work(()));
    listen(&page::document(), "visibilitychange", move |_| {
        if !page::is_visible() {
            keep_work(());
        }
    });
}

pub fn start() {
    let mut events = events::open();
    lazy_chunk::set_downloader(lazy_screens::download);
    storage::subscribe(|event| send(Event::Storage(event.clone())));
    install::watch(|state| send(Event::Install(state)));
    for name in ["online", "offline"] {
        listen(&window(), name, |_| send(Event::Network));
    }
    // A page that was frozen, or kept for the Back button, has missed what other tabs announced.
    listen(&page::document(), "resume", |_| send(Event::Storage(StorageEvent::Reconnect)));
    listen(&window(), "pageshow", |event| {
        if property(event, "persisted").is_some_and(|kept| kept.is_truthy()) {
            send(Event::Storage(StorageEvent::Reconnect));
        }
    });
    place::watch_navigation();
    preferences::start(games::HOME_PARTS.iter().flat_map(|game| game.preferences).copied());
    catalogue::start();

    spawn_forever(async move {
        // Home can do with the copy of the preferences in web storage. A game reads some of them only once.
        let is_home = window().location().pathname().is_ok_and(|path| path == "/");
        let mut first_read = std::pin::pin!(async {
            read_space().await;
            if is_home { catalogue::reload() } else { refresh_all().await }
        });
        let first_screen = async { is_home || lazy_chunk::load().await.is_some() };
        let (in_time, _) = join(within(FIRST_PAINT_PATIENCE_MS, first_read.as_mut()), first_screen).await;
        *LOADED.write() = true;
        if let Some(splash) = page::document().get_element_by_id("splash") {
            splash.remove();
        }
        // The service worker checks its cache and looks for an update, which would hold the first frame back.
        page::painted().await;
        if !offline::start(|event| send(Event::Offline(event))) {
            lazy_chunk::preload();
        }
        if in_time.is_none() {
            first_read.await;
        }
        if is_home {
            preferences::reload().await;
        }
        while let Some(event) = events.next().await {
            handle(event).await;
        }
    });
}

async fn handle(event: Event) {
    match event {
        Event::Storage(StorageEvent::Committed { space, keys }) if space.id == SPACE.peek().id => {
            enter(*space, true);
            changed(&keys).await;
        }
        Event::Storage(StorageEvent::Committed { .. }) => reload().await,
        Event::Storage(StorageEvent::Elsewhere { space, keys }) => {
            if read_space().await {
                refresh_all().await;
            } else if space == SPACE.peek().id {
                changed(&keys).await;
            }
        }
        Event::Storage(StorageEvent::Reconnect) => reload().await,
        Event::Sync(activity) => {
            if activity == Activity::Resting
                && SPACE.peek().login.as_ref().is_some_and(|it| it.standing == LoginStatus::Active)
            {
                WebStorage::Device.set(LAST_SYNC_NOTE, Some(&now().to_string()));
                *LAST_SYNC.write() = Some(now());
            }
            *ACTIVITY.write() = activity;
        }
        Event::Offline(OfflineEvent::Ready) => {
            page::set_root_attribute("data-offline-ready", "");
            *OFFLINE_READY.write() = true;
            // The chunk costs no download now, and the first tap need not wait for it.
            lazy_chunk::preload();
        }
        Event::Offline(OfflineEvent::UpdateReady) => *UPDATE_READY.write() = true,
        Event::Install(state) => *INSTALL.write() = state,
        Event::Network => {
            *NETWORK_CHANGES.write() += 1;
            if LOGIN.peek().is_some() {
                lazy_chunk::preload();
            }
        }
        Event::SyncRequested => in_lazy_chunk!(=> _ = DRIVER.with(|driver| driver.get().map(Driver::sync_now))),
        Event::ReloadRequested(done) => {
            reload().await;
            let _ = done.send(());
        }
        Event::LazyChunkArrived => in_lazy_chunk!(=> start_services()),
    }
}

async fn changed(keys: &[Key]) {
    catalogue::refresh(keys);
    preferences::refresh(keys).await;
}

async fn refresh_all() {
    catalogue::reload();
    preferences::reload().await;
}

async fn reload() {
    read_space().await;
    refresh_all().await;
}

/// Reads which space is active, and returns whether that is another one than before.
async fn read_space() -> bool {
    let result = storage::reader(GUEST).active_space().await;
    let error = match &result {
        Err(ClientError::Storage(error)) => Some(error.clone()),
        _ => None,
    };
    if *STORAGE_ERROR.peek() != error {
        *STORAGE_ERROR.write() = error;
    }
    result.is_ok_and(|space| enter(space, false))
}

fn tell_driver(space: &Space, own_commit: bool) {
    let observe = OBSERVE.with(|observe| observe.get().copied());
    match DRIVER.with(|driver| Some(observe?(driver.get()?, space, own_commit))) {
        Some(true) => *ACTIVITY.write() = Activity::Working,
        None if space.login.is_some() => lazy_chunk::preload(),
        _ => {}
    }
}

/// Makes `space` the one on screen. Returns whether it is another than before.
fn enter(space: Space, own_commit: bool) -> bool {
    tell_driver(&space, own_commit);
    let before = SPACE.peek().clone();
    if before == space {
        return false;
    }
    let is_other = before.id != space.id;
    *SPACE.write() = space;
    if is_other && *LOADED.peek() {
        Scope::Records.end();
    }
    if is_other && before.login.is_some() {
        leave(&before.id);
    }
    is_other
}

/// Takes an account off the screen, whichever tab logged it out.
fn leave(space: &str) {
    Scope::Player.end();
    journal::erase(space);
    for name in WebStorage::Tab.names("").iter().filter(|name| *name != visits::NOTE) {
        WebStorage::Tab.set(name, None);
    }
    WebStorage::Device.set(LAST_SYNC_NOTE, None);
    *LAST_SYNC.write() = None;
    catalogue::reload();
    toast::clear();
    toast::notice(msg::logged_out()).show();
    // A list of public records would put this user's name straight back into storage.
    go(AppRoute::Home);
}
