//! A device that holds a WebSocket open.

use std::net::TcpStream;

use anyhow::{Context, bail};
use serde_json::Value;
use tokio_tungstenite::tungstenite::client::client_with_config;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Message, Utf8Bytes, WebSocket};

use crate::server::Server;

/// This holds one event of a room. With tungstenite's default of 128 KiB, 2,000 sockets would take 250 MiB.
const READ_BUFFER_BYTES: usize = 2 << 10;

pub struct SocketClient(WebSocket<TcpStream>);

impl SocketClient {
    /// Connects, sends a hello, and waits for the server's first message.
    pub fn open(server: &Server, path: &str, hello: &Value) -> anyhow::Result<Self> {
        let stream = TcpStream::connect(&server.address).context("cannot connect; `ulimit -n` must be above 2,100")?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES).write_buffer_size(0);
        let (socket, _) = client_with_config(format!("ws://{}/api/v1{path}", server.address), stream, Some(config))?;
        let mut client = Self(socket);
        client.send(hello)?;
        client.receive().context("the socket was refused")?;
        Ok(client)
    }

    pub fn send(&mut self, message: &Value) -> anyhow::Result<()> {
        Ok(self.0.send(Message::text(message.to_string()))?)
    }

    /// Returns the next text message. Pings that come before it are answered.
    pub fn receive(&mut self) -> anyhow::Result<Utf8Bytes> {
        loop {
            match self.0.read()? {
                Message::Text(text) => return Ok(text),
                Message::Close(_) => bail!("the server closed the socket"),
                _ => {}
            }
        }
    }
}
