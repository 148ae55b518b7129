//! A network that holds each message until the test decides its fate.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use tessera_core::sync::client::{ApiError, Host, Request, Response};

use crate::server::NOW;

type Mailbox = Rc<RefCell<Option<Result<Response, ApiError>>>>;

pub struct Message {
    pub request: Request,
    /// This is set once the server has handled the request and the answer is on its way back.
    pub response: Option<Response>,
    mailbox: Mailbox,
}

impl Message {
    pub fn finish(self, result: Result<Response, ApiError>) {
        *self.mailbox.borrow_mut() = Some(result);
    }

    /// Makes a repeat of the request, whose answer nobody waits for.
    pub fn duplicate(&self) -> Self {
        Self { request: self.request.clone(), response: None, mailbox: Mailbox::default() }
    }
}

#[derive(Clone, Default)]
pub struct Network {
    pub messages: Rc<RefCell<Vec<Message>>>,
    ids: Rc<Cell<u64>>,
    /// This device's clock is off by this much.
    pub skew_ms: i64,
}

impl Host for Network {
    fn now(&self) -> u64 {
        NOW.saturating_add_signed(self.skew_ms)
    }

    fn random_id(&self) -> String {
        self.ids.set(self.ids.get() + 1);
        format!("client{}", self.ids.get())
    }

    async fn send(&self, request: Request) -> Result<Response, ApiError> {
        let mailbox = Mailbox::default();
        self.messages.borrow_mut().push(Message { request, response: None, mailbox: mailbox.clone() });
        std::future::poll_fn(|_| mailbox.take().map_or(Poll::Pending, Poll::Ready)).await
    }
}

pub fn poll<T>(future: std::pin::Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    future.poll(&mut Context::from_waker(Waker::noop()))
}

/// Runs a future to its end, calling `between` whenever it waits.
pub fn drive<T>(future: impl Future<Output = T>, mut between: impl FnMut()) -> T {
    let mut future = pin!(future);
    for _ in 0..1_000_000 {
        match poll(future.as_mut()) {
            Poll::Ready(value) => return value,
            Poll::Pending => between(),
        }
    }
    panic!("an operation does not end");
}

/// Runs an operation that needs no network.
pub fn run<T>(future: impl Future<Output = T>) -> T {
    drive(future, || {})
}
