//! Bounds the memory that large bodies take while slow clients send or receive them.

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warp::http::{HeaderValue, header};
use warp::reply::Response;

use super::error::{Answer, Failure};

/// Room is counted in whole units, so a smaller body goes through however many large ones are under way.
const UNIT_BYTES: usize = 64 << 10;
/// How many of the largest bodies fit.
const LARGEST_BODIES: usize = 4;

pub struct Room(Arc<Semaphore>);

struct Held {
    bytes: Vec<u8>,
    _room: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for Held {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Room {
    pub fn new(largest_bytes: usize) -> Self {
        Self(Arc::new(Semaphore::new(largest_bytes / UNIT_BYTES * LARGEST_BODIES)))
    }

    /// Room for a body to grow from one size to another, until the result is dropped.
    pub fn reserve(&self, from_bytes: usize, to_bytes: usize) -> Result<Option<OwnedSemaphorePermit>, Failure> {
        let units = (to_bytes / UNIT_BYTES - from_bytes / UNIT_BYTES) as u32;
        let permit = (units > 0).then(|| self.0.clone().try_acquire_many_owned(units)).transpose();
        permit.map_err(|_| Failure::unavailable("too many large transfers are under way"))
    }

    /// A JSON answer that holds its room until it has been sent.
    pub fn json(&self, value: &impl serde::Serialize) -> Answer {
        let bytes = tessera_engine::json::to_json(value).into_bytes();
        let mut response =
            Response::new(Bytes::from_owner(Held { _room: self.reserve(0, bytes.len())?, bytes }).into());
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        Ok(response)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_answers_wait_for_room_and_small_ones_do_not() {
        let (room, large) = (Room::new(1 << 20), "x".repeat(1 << 20));
        let mut held: Vec<Response> = (0..LARGEST_BODIES).map(|_| room.json(&large).unwrap()).collect();
        assert!(room.json(&large).is_err() && room.json(&"small").is_ok());
        held.pop();
        assert!(room.json(&large).is_ok());
    }
}
