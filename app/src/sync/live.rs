//! Keeps a WebSocket open for the server's nudges.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_channel::mpsc::unbounded;
use futures_util::StreamExt;
use futures_util::future::{AbortHandle, abortable};
use gloo_events::EventListener;
use tessera_engine::sync::client::Backoff;
use tessera_engine::sync::wire::{LiveHello, Nudge};
use tessera_engine::sync::{Rev, to_json};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, WebSocket};

use crate::platform::net::api_address;
use crate::platform::page::window;
use crate::platform::{random_bytes, sleep, within};

/// Two of the server's heartbeats, and a little more.
const SILENCE_MS: u32 = 60_000;
/// After so many failures in a row something is in the way, and polling does the job.
const EAGER_TRIES: u32 = 8;

pub(super) enum LiveEvent {
    Opened,
    Head(Rev),
    Closed,
}

#[derive(Clone)]
pub(super) struct Live(Rc<Shared>);

struct Shared {
    report: Box<dyn Fn(LiveEvent)>,
    task: RefCell<Option<(String, AbortHandle)>>,
    open: Cell<bool>,
}

struct CloseOnDrop(WebSocket);

impl Drop for CloseOnDrop {
    fn drop(&mut self) {
        let _ = self.0.close();
    }
}

impl Live {
    pub fn new(report: impl Fn(LiveEvent) + 'static) -> Self {
        Self(Rc::new(Shared { report: Box::new(report), task: RefCell::default(), open: Cell::new(false) }))
    }

    pub fn is_open(&self) -> bool {
        self.0.open.get()
    }

    /// Listens with this token, or stops listening.
    pub fn follow(&self, token: Option<&str>) {
        let mut task = self.0.task.borrow_mut();
        if task.as_ref().map(|(current, _)| current.as_str()) == token {
            return;
        }
        task.take().inspect(|(_, running)| running.abort());
        self.0.open.set(false);
        *task = token.map(|token| {
            let (future, handle) = abortable(self.clone().stay_connected(token.into()));
            spawn_local(async { future.await.unwrap_or_default() });
            (token.into(), handle)
        });
    }

    async fn stay_connected(self, token: String) {
        let (mut backoff, mut failures) = (Backoff::default(), 0);
        loop {
            self.listen(&token).await;
            if self.0.open.replace(false) {
                (backoff, failures) = (Backoff::default(), 0);
                (self.0.report)(LiveEvent::Closed);
            }
            failures += 1;
            let delay_ms = backoff.next_delay_ms(u32::from_le_bytes(random_bytes()));
            sleep(if failures > EAGER_TRIES { SILENCE_MS } else { delay_ms }).await;
        }
    }

    /// Ends when the socket does.
    async fn listen(&self, token: &str) -> Option<()> {
        let address = api_address("/sync/live").await.ok()?;
        let address = web_sys::Url::new_with_base(&address, &window().location().href().ok()?).ok()?.href();
        let socket = CloseOnDrop(WebSocket::new(&address.replacen("http", "ws", 1)).ok()?);
        let (sender, mut events) = unbounded();
        let _listeners = ["open", "message", "close"].map(|name| {
            let sender = sender.clone();
            EventListener::new(&socket.0, name, move |event| drop(sender.unbounded_send(event.clone())))
        });
        loop {
            let event = within(SILENCE_MS, events.next()).await??;
            match event.type_().as_str() {
                "open" => socket.0.send_with_str(&to_json(&LiveHello { token: token.into() })).ok()?,
                "message" => {
                    let text = event.unchecked_into::<MessageEvent>().data().as_string()?;
                    // A later server may send other things too.
                    if let Ok(Nudge { head }) = serde_json::from_str(&text) {
                        if !self.0.open.replace(true) {
                            (self.0.report)(LiveEvent::Opened);
                        }
                        (self.0.report)(LiveEvent::Head(head));
                    }
                }
                _ => return None,
            }
        }
    }
}
