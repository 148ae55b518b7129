//! Who is logged in and how sync is doing, as signals. One root task keeps them up to date, since
//! the browser's callbacks run outside Dioxus.

use std::cell::OnceCell;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_channel::mpsc::unbounded;
use futures_util::StreamExt;
use tessera_app::platform::install::{self, Install};
use tessera_app::platform::memo::Memo;
use tessera_app::platform::offline::{self, OfflineEvent};
use tessera_app::platform::page::{self, listen, window};
use tessera_app::platform::{now, within};
use tessera_app::status::{Activity, SyncState};
use tessera_app::storage::{self, News, Records};
use tessera_app::sync::Driver;
use tessera_engine::Millis;
use tessera_engine::record::Key;
use tessera_engine::sync::client::{ClientError, Login, Space, Standing, StorageError};

use crate::records::catalogue;
use crate::settings::preferences;
use crate::text::msg;
use crate::ui::toast;

/// The app shows itself after this long even if storage has not answered.
const FIRST_PAINT_PATIENCE_MS: u32 = 1_000;
pub const LAST_SYNC_MEMO: &str = "last-sync";

pub static LOADED: GlobalSignal<bool> = Signal::global(|| false);
pub static SPACE: GlobalSignal<Space> = Signal::global(Space::default);
/// The parts of the space that rarely change, for screens that need no more.
pub static LOGIN: GlobalMemo<Option<Login>> = Signal::global_memo(|| SPACE.read().login.clone());
pub static ACTIVITY: GlobalSignal<Activity> = Signal::global(Activity::default);
pub static LAST_SYNC: GlobalSignal<Option<Millis>> = Signal::global(|| Memo::Device.get(LAST_SYNC_MEMO)?.parse().ok());
pub static STORAGE_ERROR: GlobalSignal<Option<StorageError>> = Signal::global(|| None);
/// Counts the times the network has come or gone, so that lists can look again.
pub static NETWORK_CHANGES: GlobalSignal<u32> = Signal::global(|| 0);
pub static OFFLINE_READY: GlobalSignal<bool> = Signal::global(|| false);
pub static UPDATE_READY: GlobalSignal<bool> = Signal::global(|| false);
pub static INSTALL: GlobalSignal<Install> = Signal::global(install::state);

thread_local! {
    static DRIVER: OnceCell<Driver> = const { OnceCell::new() };
}

enum Event {
    Storage(News),
    Sync(Activity),
    Offline(OfflineEvent),
    Install(Install),
    Network,
}

/// The records of whoever is using the app now.
pub fn records() -> Records {
    storage::records(&SPACE.peek().id)
}

pub fn username() -> Option<String> {
    LOGIN.read().as_ref().map(|login| login.username.clone())
}

pub fn sync_state() -> SyncState {
    SyncState::of(&SPACE.read(), &ACTIVITY.read(), STORAGE_ERROR.read().is_none())
}

pub fn sync_now() {
    DRIVER.with(|driver| driver.get().map(Driver::sync_now));
}

pub(super) fn start() {
    let (sender, mut events) = unbounded();
    let send = move |event| drop(sender.unbounded_send(event));
    let [storage, sync, offline, install] = [(); 4].map(|()| send.clone());
    storage::subscribe(move |news| storage(Event::Storage(news.clone())));
    DRIVER.with(|driver| drop(driver.set(Driver::start(move |activity| sync(Event::Sync(activity))))));
    offline::start(move |event| offline(Event::Offline(event)));
    install::watch(move |state| install(Event::Install(state)));
    for name in ["online", "offline"] {
        let send = send.clone();
        listen(&window(), name, move |_| send(Event::Network));
    }
    // A page that was frozen, or kept for the Back button, has missed what other tabs announced.
    let thawed = send.clone();
    listen(&page::document(), "resume", move |_| thawed(Event::Storage(News::Reconnect)));
    listen(&window(), "pageshow", move |event| {
        if tessera_app::platform::property(event, "persisted").is_some_and(|kept| kept.is_truthy()) {
            send(Event::Storage(News::Reconnect));
        }
    });
    crate::ui::place::watch_navigation();
    preferences::start();
    catalogue::start();

    spawn_forever(async move {
        let mut first_read = std::pin::pin!(reload());
        let in_time = within(FIRST_PAINT_PATIENCE_MS, first_read.as_mut()).await.is_some();
        *LOADED.write() = true;
        page::document().get_element_by_id("splash").inspect(|splash| splash.remove());
        if !in_time {
            first_read.await;
        }
        super::games::GAMES.iter().for_each(|game| (game.resume)());
        while let Some(event) = events.next().await {
            handle(event).await;
        }
    });
}

async fn handle(event: Event) {
    match event {
        Event::Storage(News::Committed { space, keys }) if space.id == SPACE.peek().id => {
            enter(*space, true);
            changed(&keys).await;
        }
        Event::Storage(News::Committed { .. }) => reload().await,
        Event::Storage(News::Elsewhere { space, keys }) => {
            if read_space().await {
                refresh_all().await;
            } else if space == SPACE.peek().id {
                changed(&keys).await;
            }
        }
        Event::Storage(News::Reconnect) => reload().await,
        Event::Sync(activity) => {
            if activity == Activity::Resting
                && SPACE.peek().login.as_ref().is_some_and(|it| it.standing == Standing::Active)
            {
                Memo::Device.set(LAST_SYNC_MEMO, Some(&now().to_string()));
                *LAST_SYNC.write() = Some(now());
            }
            *ACTIVITY.write() = activity;
        }
        Event::Offline(OfflineEvent::Ready) => {
            page::set_root_attribute("data-offline-ready", "");
            *OFFLINE_READY.write() = true;
        }
        Event::Offline(OfflineEvent::UpdateReady) => *UPDATE_READY.write() = true,
        Event::Install(state) => *INSTALL.write() = state,
        Event::Network => *NETWORK_CHANGES.write() += 1,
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

pub async fn reload() {
    read_space().await;
    refresh_all().await;
}

/// Returns whether another space has become the active one.
async fn read_space() -> bool {
    let result = storage::guest_records().active_space().await;
    let error = match &result {
        Err(ClientError::Storage(error)) => Some(error.clone()),
        _ => None,
    };
    if *STORAGE_ERROR.peek() != error {
        *STORAGE_ERROR.write() = error;
    }
    result.is_ok_and(|space| enter(space, false))
}

/// Makes `space` the one on screen. Returns whether it is another than before.
fn enter(space: Space, own_commit: bool) -> bool {
    if DRIVER.with(|driver| driver.get().is_some_and(|driver| driver.observe(&space, own_commit))) {
        *ACTIVITY.write() = Activity::Working;
    }
    let before = SPACE.peek().clone();
    if before == space {
        return false;
    }
    let is_other = before.id != space.id;
    *SPACE.write() = space;
    if is_other && before.login.is_some() {
        leave();
    }
    is_other
}

/// Takes an account off the screen, whichever tab logged it out.
fn leave() {
    Memo::Device.set(LAST_SYNC_MEMO, None);
    *LAST_SYNC.write() = None;
    catalogue::reload();
    super::games::forget_drafts();
    toast::clear();
    toast::notice(msg::logged_out()).show();
    // A list of public records would put this user's name straight back into storage.
    super::go(super::Route::Home {});
}
