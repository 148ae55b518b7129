//! A WebSocket to the API, for text. Dropping it closes it.

use futures_channel::mpsc::{UnboundedReceiver, unbounded};
use futures_util::StreamExt;
use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{MessageEvent, WebSocket};

use super::net::api_address;
use super::page::window;
use super::within;

pub struct Socket {
    socket: WebSocket,
    events: UnboundedReceiver<web_sys::Event>,
    /// After so long without a message, the connection counts as dead.
    silence_ms: u32,
    _listeners: [EventListener; 3],
}

/// Writes to a socket that something else reads.
#[derive(Clone)]
pub struct Sender(WebSocket);

impl Socket {
    /// `path` is under `/api/v1`.
    pub async fn open(path: &str, silence_ms: u32) -> Option<Self> {
        let address =
            web_sys::Url::new_with_base(&api_address(path).await.ok()?, &window().location().href().ok()?).ok()?.href();
        let (socket, (sender, events)) = (WebSocket::new(&address.replacen("http", "ws", 1)).ok()?, unbounded());
        let _listeners = ["open", "message", "close"].map(|name| {
            let sender = sender.clone();
            EventListener::new(&socket, name, move |event| drop(sender.unbounded_send(event.clone())))
        });
        let mut socket = Self { socket, events, silence_ms, _listeners };
        socket.next_event("open").await.map(|_| socket)
    }

    async fn next_event(&mut self, name: &str) -> Option<web_sys::Event> {
        within(self.silence_ms, self.events.next()).await?.filter(|event| event.type_() == name)
    }

    /// The next message, or `None` once the connection is closed or dead.
    pub async fn next(&mut self) -> Option<String> {
        self.next_event("message").await?.unchecked_into::<MessageEvent>().data().as_string()
    }

    pub fn sender(&self) -> Sender {
        Sender(self.socket.clone())
    }
}

impl Sender {
    /// A failure shows at the next read.
    pub fn send(&self, message: &impl serde::Serialize) {
        let _ = self.0.send_with_str(&tessera_core::json::to_json(message));
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        let _ = self.socket.close();
    }
}
