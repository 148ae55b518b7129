//! Nudges: a WebSocket that tells a device when its account has changed.
//!
//! It uses tungstenite directly, because Warp's wrapper gives every socket a 128 KiB buffer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hyper_util::rt::TokioIo;
use tessera_engine::sync::to_json;
use tessera_engine::sync::wire::{LiveHello, Nudge};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use warp::Reply;
use warp::http::{HeaderValue, StatusCode, header};

use super::App;
use super::call::Call;
use super::error::{Answer, Failure};
use crate::auth::Token;
use crate::store::AccountId;

const MAX_MESSAGE_BYTES: usize = 4 << 10;
/// Below the minute after which proxies commonly close a quiet connection.
const HEARTBEAT: Duration = Duration::from_secs(25);
/// A burst of writes makes one nudge.
const PAUSE: Duration = Duration::from_millis(50);

type Socket = WebSocketStream<TokioIo<hyper::upgrade::Upgraded>>;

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

pub async fn connect(mut call: Call) -> Answer {
    let wants_socket = call.header(header::UPGRADE).is_some_and(|protocol| protocol.eq_ignore_ascii_case("websocket"))
        && call.header(header::SEC_WEBSOCKET_VERSION) == Some("13");
    let key = call.headers.get(header::SEC_WEBSOCKET_KEY).filter(|_| wants_socket);
    let accept = key.and_then(|key| HeaderValue::try_from(derive_accept_key(key.as_bytes())).ok());
    let (accept, upgrade) =
        accept.zip(call.upgrade.take()).ok_or_else(|| Failure::invalid("this address is a WebSocket"))?;

    let (app, place) = (call.app.clone(), call.peer.place.clone());
    tokio::spawn(async move {
        let Ok(stream) = upgrade.await else { return };
        let config = WebSocketConfig::default()
            .read_buffer_size(512)
            .write_buffer_size(0)
            .max_write_buffer_size(MAX_MESSAGE_BYTES)
            .max_message_size(Some(MAX_MESSAGE_BYTES))
            .max_frame_size(Some(MAX_MESSAGE_BYTES));
        let mut socket = WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(config)).await;
        attend(&app, &mut socket).await;
        let _ = timeout(Duration::from_secs(1), socket.close(None)).await;
        drop(place);
    });

    let mut response = StatusCode::SWITCHING_PROTOCOLS.into_response();
    response.headers_mut().extend([
        (header::CONNECTION, HeaderValue::from_static("upgrade")),
        (header::UPGRADE, HeaderValue::from_static("websocket")),
        (header::SEC_WEBSOCKET_ACCEPT, accept),
    ]);
    Ok(response)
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
