//! Reads request bodies within limits of size, time and memory. A body may be chunked, as those from proxies often are.

use std::time::Duration;

use bytes::Bytes;
use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout, timeout_at};
use warp::http::StatusCode;

use super::HttpState;
use super::error::ApiError;

/// A body must arrive at least this fast, and may fall behind it by `--client-timeout`.
const SLOWEST_BYTES_PER_MS: u64 = 2;
const DRAIN_BYTES: usize = 64 << 20;
const DRAIN_TIME: Duration = Duration::from_secs(20);

pub struct RequestBody {
    chunks: Option<BoxStream<'static, Result<Bytes, warp::Error>>>,
    declared_bytes: Option<usize>,
    /// The body's memory stays reserved until its request ends.
    reservations: Vec<OwnedSemaphorePermit>,
}

impl RequestBody {
    pub fn new(
        chunks: BoxStream<'static, Result<Bytes, warp::Error>>,
        declared_bytes: Option<usize>,
        chunked: bool,
    ) -> Self {
        let has_body = chunked || declared_bytes.is_some_and(|bytes| bytes > 0);
        Self { chunks: has_body.then_some(chunks), declared_bytes, reservations: Vec::new() }
    }

    pub async fn read(&mut self, http: &HttpState, max_bytes: usize) -> Result<Vec<u8>, ApiError> {
        let too_large = || ApiError::too_large(format!("the request is larger than the limit of {max_bytes} bytes"));
        if self.declared_bytes.is_some_and(|bytes| bytes > max_bytes) {
            return Err(too_large());
        }
        let client_timeout = http.server.options.client_timeout;
        let mut body = Vec::new();
        let mut deadline = Instant::now() + client_timeout;
        while let Some(chunks) = &mut self.chunks {
            match timeout_at(deadline, chunks.next()).await {
                Ok(None) => self.chunks = None,
                Ok(Some(Ok(chunk))) if body.len() + chunk.len() > max_bytes => return Err(too_large()),
                Ok(Some(Ok(chunk))) => {
                    self.reservations.extend(http.upload_budget.reserve(body.len(), body.len() + chunk.len())?);
                    body.extend_from_slice(&chunk);
                    let earned = Duration::from_millis(chunk.len() as u64 / SLOWEST_BYTES_PER_MS);
                    deadline = (deadline + earned).min(Instant::now() + client_timeout);
                }
                Ok(Some(Err(_))) => return Err(ApiError::invalid("the request's body broke off")),
                Err(_) => {
                    self.chunks = None;
                    return Err(ApiError::new(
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
impl Drop for RequestBody {
    fn drop(&mut self) {
        if let Some(mut chunks) = self.chunks.take() {
            tokio::spawn(timeout(DRAIN_TIME, async move {
                let mut bytes = 0;
                while bytes < DRAIN_BYTES
                    && let Some(Ok(chunk)) = chunks.next().await
                {
                    bytes += chunk.len();
                }
            }));
        }
    }
}
