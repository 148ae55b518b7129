//! Keeps a WebSocket open for the server's nudges.
#![cfg(target_arch = "wasm32")]

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures_util::future::{AbortHandle, abortable};
use tessera_core::sync::client::Backoff;
use tessera_core::sync::wire::{LiveHello, Nudge};
use wasm_bindgen_futures::spawn_local;

use crate::platform::socket::Socket;
use crate::platform::{random_bytes, sleep};

/// The connection counts as dead after two missed heartbeats of the server, and a little more.
const SILENCE_MS: u32 = 60_000;
/// After so many failures in a row something is in the way, and polling does the job.
const EAGER_TRIES: u32 = 8;

pub(super) enum LiveEvent {
    Opened,
    Head(Nudge),
    Closed,
}

#[derive(Clone)]
pub(super) struct Live(Rc<Shared>);

struct Shared {
    report: Box<dyn Fn(LiveEvent)>,
    task: RefCell<Option<(String, AbortHandle)>>,
    open: Cell<bool>,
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
        if let Some((_, running)) = task.take() {
            running.abort();
        }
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
                backoff = Backoff::default();
                failures = 0;
                (self.0.report)(LiveEvent::Closed);
            }
            failures += 1;
            let delay_ms = backoff.next_delay_ms(u32::from_le_bytes(random_bytes()));
            sleep(if failures > EAGER_TRIES { SILENCE_MS } else { delay_ms }).await;
        }
    }

    /// Reports the server's nudges until the socket closes.
    async fn listen(&self, token: &str) -> Option<()> {
        let mut socket = Socket::open("/sync/live", SILENCE_MS).await?;
        socket.sender().send(&LiveHello { token: token.into() });
        loop {
            // A later server may send other things too.
            if let Ok(head) = serde_json::from_str(&socket.next().await?) {
                if !self.0.open.replace(true) {
                    (self.0.report)(LiveEvent::Opened);
                }
                (self.0.report)(LiveEvent::Head(head));
            }
        }
    }
}
