//! Reads the device's copy of the mailbox, and queues the player's acts.

use std::rc::Rc;

use dioxus::prelude::*;
use tessera_app::platform::{now, page, random_id, sleep};
use tessera_app::storage::Records;
use tessera_core::Millis;
use tessera_core::sync::client::Mailbox;
use tessera_core::together::{Act, Action};

use crate::kit::change::change;
use crate::kit::session::state::{self, LOGIN, SPACE};

const CLOCK_REFRESH_MS: u32 = 20_000;

/// Gives `None` until the mailbox has been read.
pub fn use_mailbox() -> Resource<Rc<Mailbox>> {
    let changes = use_memo(|| SPACE.read().mail.changes);
    use_resource(move || async move {
        changes();
        Rc::new(state::reader().mailbox().await.unwrap_or_default())
    })
}

/// Gives the time, often enough for a deadline that is hours away.
pub fn use_now() -> Millis {
    let mut ticks = use_signal(|| 0);
    let tick = use_callback(move |()| ticks += 1);
    use_hook(|| Rc::new(page::listen_to(&page::document(), ["visibilitychange"], move |_| tick(()))));
    use_future(move || async move {
        loop {
            sleep(CLOCK_REFRESH_MS).await;
            tick(());
        }
    });
    ticks();
    now()
}

pub fn own_account() -> String {
    LOGIN.read().as_ref().map(|login| login.account.clone()).unwrap_or_default()
}

/// Saves an act in the outbox. `answers` is the item that then no longer awaits the player, and `done` runs once the act
/// is safe on the device.
pub fn act_then(action: &Action, answers: Option<String>, done: impl FnOnce() + 'static) {
    let act = Act { answers, ..Act::new(random_id() + &random_id(), action) };
    change(async |records: &Records| records.act(act).await, |(), _| done());
}

pub fn act(action: &Action, answers: Option<String>) {
    act_then(action, answers, || {});
}

pub fn dismiss_notice(id: String) {
    change(async move |records: &Records| records.dismiss_notice(&id).await, |(), _| {});
}
