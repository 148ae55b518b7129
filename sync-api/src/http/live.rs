//! Nudges: a WebSocket that tells a device when its account has changed.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tessera_engine::json::to_json;
use tessera_engine::sync::wire::{LiveHello, Nudge};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::App;
use super::call::Call;
use super::error::Answer;
use super::socket::{self, Socket};
use crate::auth::Token;
use crate::store::AccountId;

/// Below the minute after which proxies commonly close a quiet connection.
const HEARTBEAT: Duration = Duration::from_secs(25);
/// A burst of writes makes one nudge.
const PAUSE: Duration = Duration::from_millis(50);

/// Wakes the sockets of an account, which then look for themselves what has changed.
#[derive(Default)]
pub struct Hub {
    accounts: Mutex<HashMap<AccountId, watch::Sender<()>>>,
}

impl Hub {
    fn accounts(&self) -> std::sync::MutexGuard<'_, HashMap<AccountId, watch::Sender<()>>> {
        self.accounts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn nudge(&self, account: AccountId) {
        if let Some(sockets) = self.accounts().get(&account) {
            sockets.send_replace(());
        }
    }

    pub(super) fn sockets(&self) -> usize {
        self.accounts().values().map(watch::Sender::receiver_count).sum()
    }

    fn join(&self, account: AccountId) -> watch::Receiver<()> {
        self.accounts().entry(account).or_default().subscribe()
    }

    fn leave(&self, account: AccountId, receiver: watch::Receiver<()>) {
        let mut accounts = self.accounts();
        drop(receiver);
        if accounts.get(&account).is_some_and(watch::Sender::is_closed) {
            accounts.remove(&account);
        }
    }
}

pub async fn connect(call: Call) -> Answer {
    socket::upgrade(call, async |app, mut socket| {
        attend(&app, &mut socket).await;
        socket
    })
}

/// The token comes as the first message: a browser cannot set a header, and an address gets logged.
async fn attend(app: &Arc<App>, socket: &mut Socket) -> Option<()> {
    let hello = tokio::select! {
        hello = timeout(app.options.client_timeout, socket.next()) => hello.ok()??.ok()?,
        () = app.stopped() => return None,
    };
    let token = Token::parse(&serde_json::from_slice::<LiveHello>(&hello.into_data()).ok()?.token)?;
    let mut changes = app.hub.join(token.account);
    // Checking the token each time closes the socket of a device that has been signed out.
    while let Ok(caller) = app.authenticate(token).await {
        if socket.send(Message::text(to_json(&Nudge { head: caller.account.state.head() }))).await.is_err() {
            break;
        }
        sleep(PAUSE).await;
        tokio::select! {
            _ = timeout(HEARTBEAT, changes.changed()) => {}
            () = hang_up(socket) => break,
            () = app.stopped() => break,
        }
    }
    app.hub.leave(token.account, changes);
    None
}

/// Reads, which answers pings, until the client goes.
async fn hang_up(socket: &mut Socket) {
    while socket.next().await.is_some_and(|message| message.is_ok_and(|message| !message.is_close())) {}
}
