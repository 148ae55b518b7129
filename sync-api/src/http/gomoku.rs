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

use super::call::Call;
use super::error::{Answer, Failure, json};
use super::socket::{self, Socket};
use crate::rooms::{self, Wire, read_json};
use crate::system;

const LISTED_PLAYERS: usize = 100;
/// Each pulse goes with a ping. A line that has answered neither of two is dead.
const SILENCE: Duration = Duration::from_millis(PULSE_MS as u64 * 5 / 2);

struct Messages {
    socket: Socket,
    last_heard: Instant,
}

impl Messages {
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

impl Wire for Messages {
    const TAKES_TOKENS: bool = true;

    async fn hello(&mut self) -> Option<Result<Hello, Event>> {
        self.next().await
    }

    async fn request(&mut self) -> Option<Result<Request, Event>> {
        self.next().await
    }

    async fn write(&mut self, event: &Event) -> Option<()> {
        if *event == Event::Pulse {
            (self.last_heard.elapsed() < SILENCE).then_some(())?;
            self.socket.feed(Message::Ping(Default::default())).await.ok()?;
        }
        self.socket.send(Message::text(to_json(event))).await.ok()
    }
}

pub async fn connect(call: Call) -> Answer {
    socket::upgrade(call, async |app, socket| {
        let mut messages = Messages { socket, last_heard: Instant::now() };
        rooms::attend(&app, &mut messages).await;
        messages.socket
    })
}

pub async fn ratings(call: Call) -> Answer {
    json(&call.app.store.read(|tables| tables.ratings(LISTED_PLAYERS, system::now())).await?)
}

pub async fn profile(mut call: Call) -> Answer {
    #[derive(Deserialize)]
    struct Query {
        user: String,
    }
    let user =
        Username::new(&call.query::<Query>()?.user).map_err(|error| Failure::invalid(format!("user: {error}")))?;
    let viewer = call.caller().await.ok().map(|caller| caller.id);
    let profile = call.app.store.read(move |tables| tables.profile(&user, viewer, system::now())).await?;
    json(&profile.ok_or_else(|| Failure::not_found("there is no such public profile"))?)
}
