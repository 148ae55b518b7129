//! An open connection to the rooms: JSON lines on the TCP port, or a WebSocket.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde::Serialize;
use tessera_engine::gomoku::online::{Event, PULSE_MS};
use tessera_engine::json::to_json;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

pub const ANSWER_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_SILENCE: Duration = Duration::from_millis(3 * PULSE_MS as u64);
pub const MAX_REPLY_BYTES: usize = 1 << 20;

pub trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

pub enum Transport {
    Tcp { stream: BufReader<Box<dyn Stream>>, partial_line: Vec<u8> },
    WebSocket(Box<WebSocketStream<Box<dyn Stream>>>),
}

pub struct Connection {
    transport: Transport,
    /// The connection counts as dead if it stays silent until this moment. Pulses begin with the welcome, so before
    /// that there is a deadline only while an answer is due.
    deadline: Option<Instant>,
    is_welcomed: bool,
}

impl Transport {
    async fn next(&mut self) -> Option<Vec<u8>> {
        match self {
            Self::Tcp { stream, partial_line } => {
                let limit = MAX_REPLY_BYTES.saturating_sub(partial_line.len()) as u64;
                stream.take(limit).read_until(b'\n', partial_line).await.ok()?;
                Some(std::mem::take(partial_line)).filter(|line| line.ends_with(b"\n"))
            }
            Self::WebSocket(socket) => Some(socket.next().await?.ok()?.into_data().into()),
        }
    }
}

impl Connection {
    pub fn new(transport: Transport) -> Self {
        Self { transport, deadline: None, is_welcomed: false }
    }

    /// Sets a deadline for the server's next message, unless there already is one.
    pub fn expect_more(&mut self) {
        self.deadline.get_or_insert(Instant::now() + ANSWER_TIMEOUT);
    }

    /// A failure to send is ignored here, because the next read notices it.
    pub async fn send(&mut self, message: &impl Serialize) {
        self.expect_more();
        match &mut self.transport {
            Transport::Tcp { stream, .. } => {
                let _ = stream.write_all((to_json(message) + "\n").as_bytes()).await;
            }
            Transport::WebSocket(socket) => {
                let _ = socket.send(Message::text(to_json(message))).await;
            }
        }
    }

    /// Returns `None` once the connection is closed or dead. Nothing is lost if the wait is cancelled.
    pub async fn next(&mut self) -> Option<Event> {
        let bytes = match self.deadline {
            Some(deadline) => timeout_at(deadline, self.transport.next()).await.ok()??,
            None => self.transport.next().await?,
        };
        let event = serde_json::from_slice(&bytes).unwrap_or(Event::Unknown);
        self.is_welcomed |= matches!(event, Event::Welcome { .. });
        self.deadline = self.is_welcomed.then(|| Instant::now() + MAX_SILENCE);
        Some(event)
    }
}
