//! Who is logged in and how sync is doing, as signals. One root task keeps them up to date, since
//! the browser's callbacks run outside Dioxus.

use std::cell::OnceCell;

use dioxus::core::spawn_forever;
use dioxus::prelude::*;
use futures_channel::mpsc::{UnboundedSender, unbounded};
use futures_util::StreamExt;
use futures_util::future::join;
use tessera_app::platform::install::{self, Install};
use tessera_app::platform::memo::Memo;
use tessera_app::platform::offline::{self, OfflineEvent};
use tessera_app::platform::page::{self, listen, window};
use tessera_app::platform::{now, within};
use tessera_app::status::{Activity, SyncState};
use tessera_app::storage::{self, News, Records, journal};
use tessera_app::sync::Driver;
use tessera_engine::Millis;
use tessera_engine::record::Key;
use tessera_engine::sync::client::{ClientError, GUEST, Login, Space, Standing, StorageError};

use super::rest::{self, later};
use super::scope::Scope;
use super::{games, visits};
use crate::records::{catalogue, leftovers};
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
pub static IS_HELD: GlobalMemo<bool> = Signal::global_memo(|| SPACE.read().is_held);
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
    static EVENTS: OnceCell<UnboundedSender<Event>> = const { OnceCell::new() };
}

enum Event {
    Storage(News),
    Sync(Activity),
    Offline(OfflineEvent),
    Install(Install),
    Network,
    RestArrived,
}

fn send(event: Event) {
    EVENTS.with(|events| events.get().map(|events| events.unbounded_send(event)));
}

/// The records of whoever is using the app now.
pub fn records() -> Records {
    storage::records(&SPACE.peek().id)
}

/// The same, for code of the home screen, which only reads.
pub fn reader() -> Records {
    storage::reader(&SPACE.peek().id)
}

pub fn username() -> Option<String> {
    LOGIN.read().as_ref().map(|login| login.username.clone())
}

pub fn sync_state() -> SyncState {
    SyncState::of(&SPACE.read(), &ACTIVITY.read(), STORAGE_ERROR.read().is_none())
}

pub fn sync_now() {
    later!(=> _ = DRIVER.with(|driver| driver.get().map(Driver::sync_now)));
}

pub(super) fn rest_has_arrived() {
    send(Event::RestArrived);
}

/// What goes on whichever screen is open, and that the home screen can be shown without.
fn start_services() {
    DRIVER.with(|driver| drop(driver.set(Driver::start(|activity| send(Event::Sync(activity))))));
    tell_driver(&SPACE.peek(), false);
    games::GAMES.iter().for_each(|game| (game.resume)());
    spawn_forever(leftovers::stored());
    let keep_work = Callback::new(|()| games::keep_work());
    listen(&window(), "pagehide", move |_| keep_work(()));
    listen(&page::document(), "visibilitychange", move |_| _ = (!page::is_visible()).then(|| keep_work(())));
}

pub(super) fn start() {
    let (sender, mut events) = unbounded();
    EVENTS.with(|events| drop(events.set(sender)));
    storage::subscribe(|news| send(Event::Storage(news.clone())));
    install::watch(|state| send(Event::Install(state)));
    for name in ["online", "offline"] {
        listen(&window(), name, |_| send(Event::Network));
    }
    // A page that was frozen, or kept for the Back button, has missed what other tabs announced.
    listen(&page::document(), "resume", |_| send(Event::Storage(News::Reconnect)));
    listen(&window(), "pageshow", |event| {
        if tessera_app::platform::property(event, "persisted").is_some_and(|kept| kept.is_truthy()) {
            send(Event::Storage(News::Reconnect));
        }
    });
    crate::ui::place::watch_navigation();
    preferences::start();
    catalogue::start();

    spawn_forever(async move {
        // Home can do with the copy of the preferences in web storage. A game reads some of them only once.
        let is_home = window().location().pathname().is_ok_and(|path| path == "/");
        let mut first_read = std::pin::pin!(async {
            read_space().await;
            if is_home { catalogue::reload() } else { refresh_all().await }
        });
        let first_screen = async { is_home || rest::load().await };
        let (in_time, _) = join(within(FIRST_PAINT_PATIENCE_MS, first_read.as_mut()), first_screen).await;
        *LOADED.write() = true;
        page::document().get_element_by_id("splash").inspect(|splash| splash.remove());
        // The service worker checks its cache and looks for an update, which would hold the first frame back.
        page::painted().await;
        if !offline::start(|event| send(Event::Offline(event))) {
            rest::preload();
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
            // It costs no download now, and the first tap need not wait for it.
            rest::preload();
        }
        Event::Offline(OfflineEvent::UpdateReady) => *UPDATE_READY.write() = true,
        Event::Install(state) => *INSTALL.write() = state,
        Event::Network => {
            *NETWORK_CHANGES.write() += 1;
            LOGIN.peek().is_some().then(rest::preload);
        }
        Event::RestArrived => later!(=> start_services()),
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
    match DRIVER.with(|driver| driver.get().map(|driver| driver.observe(space, own_commit))) {
        Some(true) => *ACTIVITY.write() = Activity::Working,
        None if space.login.is_some() => rest::preload(),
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
    Memo::Tab.names("").iter().filter(|name| *name != visits::MEMO).for_each(|name| Memo::Tab.set(name, None));
    Memo::Device.set(LAST_SYNC_MEMO, None);
    *LAST_SYNC.write() = None;
    catalogue::reload();
    toast::clear();
    toast::notice(msg::logged_out()).show();
    // A list of public records would put this user's name straight back into storage.
    super::go(super::Route::Home {});
}
