//! What a round needs from the world: a clock, randomness and the network.

use serde::de::DeserializeOwned;

use crate::Millis;
use crate::sync::wire::{ErrorReply, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Get,
    Post,
    Delete,
}

#[derive(Clone)]
pub struct Request {
    pub method: Method,
    /// The path and query after `/api/v1`.
    pub path: String,
    pub token: Option<String>,
    pub json: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ApiError {
    #[error("the server cannot be reached")]
    Unreachable,
    #[error("the server took too long to answer")]
    TimedOut,
    /// Something other than a Tessera server answered, such as a proxy or a Wi-Fi login page.
    #[error("an answer with status {0} did not come from a Tessera server")]
    Foreign(u16),
    #[error("{}", .problem.message)]
    Refused { status: u16, problem: Problem, has_expired: bool },
}

impl ApiError {
    /// Returns the server's own code for the failure. A bare status, which a proxy may have set, has no code.
    pub fn code(&self) -> Option<&str> {
        match self {
            Self::Refused { problem, .. } => Some(&problem.code),
            _ => None,
        }
    }

    /// Whether the answer is one that a host gives which only serves files and has no Tessera server.
    pub fn is_no_server(&self) -> bool {
        matches!(self, Self::Foreign(404 | 405 | 501))
    }

    /// Whether a smaller request might have got through. Some proxies drop the connection instead
    /// of answering 413, and a busy server has room only for small bodies.
    pub(super) fn may_be_due_to_size(&self) -> bool {
        matches!(self, Self::TimedOut | Self::Unreachable | Self::Refused { status: 408 | 503, .. })
    }

    pub(super) fn is_too_large(&self) -> bool {
        matches!(self, Self::Foreign(413) | Self::Refused { status: 413, .. })
    }
}

impl Response {
    /// Reads the expected JSON, or else what went wrong. A status of 200 proves nothing by itself.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, ApiError> {
        match self.status {
            200 => serde_json::from_str(&self.body).map_err(|_| ApiError::Foreign(200)),
            _ => Err(self.error()),
        }
    }

    /// Checks the answer to a call that should give "204 No Content".
    pub fn read_empty(&self) -> Result<(), ApiError> {
        if self.status == 204 { Ok(()) } else { Err(self.error()) }
    }

    fn error(&self) -> ApiError {
        match serde_json::from_str::<ErrorReply>(&self.body) {
            Ok(reply) => ApiError::Refused { status: self.status, problem: reply.error, has_expired: reply.expired },
            Err(_) => ApiError::Foreign(self.status),
        }
    }
}

// Browsers run these futures on one thread, so they need not be `Send`.
#[allow(async_fn_in_trait)]
pub trait Host {
    fn now(&self) -> Millis;

    /// Returns 128 unpredictable bits, as text.
    fn random_id(&self) -> String;

    /// Sends a request. This must never hang: without an answer, it fails with `Unreachable` or `TimedOut`.
    async fn send(&self, request: Request) -> Result<Response, ApiError>;
}
