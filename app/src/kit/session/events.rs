//! The queue of events that change the shared state. The browser's callbacks run outside Dioxus, where signals cannot
//! be written, so they post here and one task of the shell takes each event in turn.

use std::cell::RefCell;

use futures_channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use futures_channel::oneshot;
use tessera_app::platform::install::Install;
use tessera_app::platform::offline::OfflineEvent;
use tessera_app::storage::StorageEvent;
use tessera_app::sync::status::Activity;

pub enum Event {
    Storage(StorageEvent),
    Sync(Activity),
    Offline(OfflineEvent),
    Install(Install),
    /// The network has come or gone.
    Network,
    LazyChunkArrived,
    SyncRequested,
    /// The sender is told when everything has been read again.
    ReloadRequested(oneshot::Sender<()>),
}

thread_local! {
    static QUEUE: RefCell<Option<UnboundedSender<Event>>> = const { RefCell::new(None) };
}

pub fn open() -> UnboundedReceiver<Event> {
    let (sender, events) = unbounded();
    QUEUE.set(Some(sender));
    events
}

pub fn send(event: Event) {
    QUEUE.with_borrow(|queue| {
        if let Some(queue) = queue {
            let _ = queue.unbounded_send(event);
        }
    });
}
