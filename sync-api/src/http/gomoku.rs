//! Online Gomoku over HTTP: the WebSocket to the rooms, and the ratings, which anyone may read.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tessera_engine::account::Username;
use tessera_engine::gomoku::online::{Event, Hello, MAX_MESSAGE_BYTES, PULSE_MS, Problem, Request};
use tessera_engine::json::to_json;
use tokio::time::Instant;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::answers::{self, AnswerSize};
use super::call::ApiCall;
use super::error::{ApiError, ApiResult};
use super::websocket::{self, WebSocket};
use crate::connections::PlayerPort;
use crate::rooms::{self, Transport, read_json};
use crate::system;

const LISTED_PLAYERS: usize = 100;
/// Each pulse is sent with a ping. A connection that has answered neither of two pings counts as dead.
const MAX_SILENCE: Duration = Duration::from_millis(PULSE_MS as u64 * 5 / 2);

struct WebSocketTransport {
    socket: WebSocket,
    last_heard: Instant,
}

impl WebSocketTransport {
    async fn next<T: DeserializeOwned>(&mut self) -> Option<Result<T, Event>> {
        loop {
            let message = self.socket.next().await?;
            self.last_heard = Instant::now();
            match message {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => return Some(read_json(&message.into_data())),
                Ok(Message::Ping(_) | Message::Pong(_)) => {}
                // The socket cannot go on after this, and ends at the next read.
                Err(Error::Capacity(_)) => {
                    return Some(Err(Event::Error {
                        code: Problem::Invalid,
                        message: format!("a message has at most {MAX_MESSAGE_BYTES} bytes"),
                    }));
                }
                _ => return None,
            }
        }
    }
}

impl Transport for WebSocketTransport {
    const TAKES_TOKENS: bool = true;

    async fn read_hello(&mut self) -> Option<Result<Hello, Event>> {
        self.next().await
    }

    async fn read_request(&mut self) -> Option<Result<Request, Event>> {
        self.next().await
    }

    async fn write(&mut self, event: &Event) -> Option<()> {
        if *event == Event::Pulse {
            if self.last_heard.elapsed() >= MAX_SILENCE {
                return None;
            }
            self.socket.feed(Message::Ping(Default::default())).await.ok()?;
        }
        self.socket.send(Message::text(to_json(event))).await.ok()
    }
}

pub async fn connect(call: ApiCall) -> ApiResult {
    let service = call.http.rooms.clone();
    let server = call.server.clone();
    let address = call.client_address();
    websocket::upgrade(call, async move |socket| {
        let mut transport = WebSocketTransport { socket, last_heard: Instant::now() };
        match server.connections.admit_player(PlayerPort::WebSocket, address) {
            Some(admission) => rooms::serve_connection(&service, &mut transport, &admission).await,
            None => _ = transport.write(&Problem::Crowded.into()).await,
        }
        transport.socket
    })
}

pub async fn ratings(call: ApiCall) -> ApiResult {
    let party = call.anonymous_party();
    answers::read(&call.http, party, AnswerSize::Small, |tables| tables.ratings(LISTED_PLAYERS, system::now()).map(Ok))
        .await
}

pub async fn profile(mut call: ApiCall) -> ApiResult {
    #[derive(Deserialize)]
    struct Query {
        user: String,
    }
    let user =
        Username::new(&call.query::<Query>()?.user).map_err(|error| ApiError::invalid(format!("user: {error}")))?;
    let viewer = call.caller().await.ok().map(|caller| caller.id);
    let answer = answers::read(&call.http, call.anonymous_party(), AnswerSize::Small, move |tables| {
        let profile = tables.profile(&user, viewer, system::now())?;
        Ok(profile.ok_or_else(|| ApiError::not_found("there is no such public profile")))
    });
    answer.await
}
