//! Reads request bodies within limits of size, time and memory. Chunked ones too, as proxies send.

use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout, timeout_at};
use warp::http::StatusCode;

use super::App;
use super::error::Failure;

/// A body must keep up this pace, and may fall behind it by `--client-timeout`.
const SLOWEST_BYTES_PER_MS: u64 = 2;
const DRAIN_BYTES: usize = 64 << 20;
const DRAIN_TIME: Duration = Duration::from_secs(20);

pub struct Upload {
    chunks: Option<BoxStream<'static, Result<Bytes, warp::Error>>>,
    declared_bytes: Option<usize>,
    /// The memory that the body takes, held until its request ends.
    room: Vec<OwnedSemaphorePermit>,
}

impl Upload {
    pub fn new(
        chunks: BoxStream<'static, Result<Bytes, warp::Error>>,
        declared_bytes: Option<usize>,
        chunked: bool,
    ) -> Self {
        let has_body = chunked || declared_bytes.is_some_and(|bytes| bytes > 0);
        Self { chunks: has_body.then_some(chunks), declared_bytes, room: Vec::new() }
    }

    pub async fn read(&mut self, app: &App, max_bytes: usize) -> Result<Vec<u8>, Failure> {
        let too_large = || Failure::too_large(format!("the request is larger than the limit of {max_bytes} bytes"));
        if self.declared_bytes.is_some_and(|bytes| bytes > max_bytes) {
            return Err(too_large());
        }
        let (mut body, patience) = (Vec::new(), app.options.client_timeout);
        let mut deadline = Instant::now() + patience;
        while let Some(chunks) = &mut self.chunks {
            match timeout_at(deadline, chunks.next()).await {
                Ok(None) => self.chunks = None,
                Ok(Some(Ok(chunk))) if body.len() + chunk.len() > max_bytes => return Err(too_large()),
                Ok(Some(Ok(chunk))) => {
                    self.room.extend(app.upload_room.reserve(body.len(), body.len() + chunk.len())?);
                    body.extend_from_slice(&chunk);
                    let earned = Duration::from_millis(chunk.len() as u64 / SLOWEST_BYTES_PER_MS);
                    deadline = (deadline + earned).min(Instant::now() + patience);
                }
                Ok(Some(Err(_))) => return Err(Failure::invalid("the request's body broke off")),
                Err(_) => {
                    self.chunks = None;
                    return Err(Failure::new(
                        StatusCode::REQUEST_TIMEOUT,
                        "timeout",
                        "the request's body came too slowly",
                    ));
                }
            }
        }
        // Windows tools put a byte-order mark before JSON.
        if body.starts_with("\u{feff}".as_bytes()) {
            body.drain(..3);
        }
        Ok(body)
    }
}

/// A browser whose upload is cut off reports a network error and never shows the answer, such as
/// a 401 or a 413. So the answer goes out at once, and what is left of the body is read and dropped.
impl Drop for Upload {
    fn drop(&mut self) {
        if let Some(mut chunks) = self.chunks.take() {
            tokio::spawn(timeout(DRAIN_TIME, async move {
                let mut bytes = 0;
                while let (Some(Ok(chunk)), ..DRAIN_BYTES) = (chunks.next().await, bytes) {
                    bytes += chunk.len();
                }
            }));
        }
    }
}
