//! Sends a finished JSON answer, to one client or to many.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::stream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warp::Reply;
use warp::http::{HeaderValue, header};
use warp::reply::Response;

use super::spool::Spool;
use crate::fairness::Share;

/// A client that has stopped reading a file keeps this much of it in memory.
const CHUNK_BYTES: usize = 16 << 10;

pub struct Download {
    body: Spool,
    /// The answer counts against the party that asked for it, until it has been sent.
    _share: Option<Share>,
}

struct WholeBody(Arc<Download>);

impl AsRef<[u8]> for WholeBody {
    fn as_ref(&self) -> &[u8] {
        self.0.body.in_memory().unwrap_or_default()
    }
}

struct Chunk {
    bytes: Vec<u8>,
    /// The next chunk is not read until this one has been sent and dropped.
    _unsent: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Download {
    pub fn new(body: Spool, share: Share) -> Arc<Self> {
        Arc::new(Self { _share: (!body.is_free()).then_some(share), body })
    }

    pub fn is_free(&self) -> bool {
        self.body.is_free()
    }

    pub fn response(self: Arc<Self>) -> Response {
        let mut response = match self.body.in_memory() {
            Some(_) => Response::new(Bytes::from_owner(WholeBody(self)).into()),
            None => self.streamed(),
        };
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response
    }

    fn streamed(self: Arc<Self>) -> Response {
        let length = self.body.len();
        let one_chunk = Arc::new(Semaphore::new(1));
        let chunks = stream::try_unfold(0, move |offset| {
            let (download, one_chunk) = (self.clone(), one_chunk.clone());
            async move {
                if offset >= length {
                    return Ok::<_, io::Error>(None);
                }
                let unsent = one_chunk.acquire_owned().await.map_err(io::Error::other)?;
                let bytes = download.body.part(offset, CHUNK_BYTES)?.into_owned();
                Ok(Some((Bytes::from_owner(Chunk { bytes, _unsent: unsent }), offset + CHUNK_BYTES)))
            }
        });
        let mut response = warp::reply::stream(chunks).into_response();
        response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
        response
    }
}
