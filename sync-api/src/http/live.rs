//! The WebSocket that sends a device a nudge whenever its account has changed.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tessera_engine::json::to_json;
use tessera_engine::sync::wire::{LiveHello, Nudge};
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::call::ApiCall;
use super::error::{ApiError, ApiResult};
use super::websocket::{self, WebSocket};
use crate::auth::Token;
use crate::state::ServerState;

/// Proxies commonly close a connection that has been quiet for a minute, so a nudge is sent at least this often.
const HEARTBEAT: Duration = Duration::from_secs(25);
/// This pause after each nudge turns a burst of writes into one further nudge.
const PAUSE_AFTER_NUDGE: Duration = Duration::from_millis(50);

pub async fn connect(call: ApiCall) -> ApiResult {
    let server = call.server.clone();
    websocket::upgrade(call, async move |mut socket| {
        if let Some(token) = read_token(&server, &mut socket).await {
            send_nudges(&server, &mut socket, token).await;
        }
        socket
    })
}

/// The token comes as the first message, because a browser cannot set a header on a WebSocket and addresses get logged.
async fn read_token(server: &ServerState, socket: &mut WebSocket) -> Option<Token> {
    let hello = tokio::select! {
        hello = timeout(server.options.client_timeout, socket.next()) => hello.ok()??.ok()?,
        () = server.stopped() => return None,
    };
    Token::parse(&serde_json::from_slice::<LiveHello>(&hello.into_data()).ok()?.token)
}

async fn send_nudges(server: &ServerState, socket: &mut WebSocket, token: Token) {
    let mut changes = server.notifier.subscribe(token.account);
    // Checking the token each time closes the socket of a device that has been signed out. The conversion of the error
    // logs a failure of the database.
    while let Ok(caller) = server.authenticate(token).await.map_err(ApiError::from) {
        if socket
            .send(Message::text(to_json(&Nudge { head: caller.account.state.head(), mail: caller.account.state.mail })))
            .await
            .is_err()
        {
            break;
        }
        sleep(PAUSE_AFTER_NUDGE).await;
        tokio::select! {
            _ = timeout(HEARTBEAT, changes.changed()) => {}
            () = read_until_closed(socket) => break,
            () = server.stopped() => break,
        }
    }
    server.notifier.unsubscribe(token.account, changes);
}

/// Discards what the client sends until it disconnects. Reading is what makes the socket answer pings.
async fn read_until_closed(socket: &mut WebSocket) {
    while socket.next().await.is_some_and(|message| message.is_ok_and(|message| !message.is_close())) {}
}
