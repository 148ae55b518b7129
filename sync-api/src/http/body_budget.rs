//! Bounds the memory that large bodies take while slow clients send or receive them.

use std::sync::Arc;

use bytes::Bytes;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use warp::http::{HeaderValue, header};
use warp::reply::Response;

use super::error::{ApiError, ApiResult};

/// Memory is counted in whole units, so a body that is smaller than one unit is never refused.
const UNIT_BYTES: usize = 64 << 10;
/// The budget is enough for this many of the largest bodies at once.
const LARGEST_BODIES: usize = 4;

pub struct BodyMemoryBudget(Arc<Semaphore>);

struct BudgetedBytes {
    bytes: Vec<u8>,
    _reservation: Option<OwnedSemaphorePermit>,
}

impl AsRef<[u8]> for BudgetedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl BodyMemoryBudget {
    pub fn new(largest_bytes: usize) -> Self {
        Self(Arc::new(Semaphore::new(largest_bytes / UNIT_BYTES * LARGEST_BODIES)))
    }

    /// Reserves the memory that a body needs to grow from one size to another. Dropping the result releases it.
    pub fn reserve(&self, from_bytes: usize, to_bytes: usize) -> Result<Option<OwnedSemaphorePermit>, ApiError> {
        let units = (to_bytes / UNIT_BYTES - from_bytes / UNIT_BYTES) as u32;
        if units == 0 {
            return Ok(None);
        }
        let reservation = self.0.clone().try_acquire_many_owned(units);
        reservation.map(Some).map_err(|_| ApiError::unavailable("too many large transfers are under way"))
    }

    /// Makes a JSON response, whose memory stays reserved until it has been sent.
    pub fn json(&self, value: &impl serde::Serialize) -> ApiResult {
        let bytes = tessera_engine::json::to_json(value).into_bytes();
        let body = BudgetedBytes { _reservation: self.reserve(0, bytes.len())?, bytes };
        let mut response = Response::new(Bytes::from_owner(body).into());
        response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        Ok(response)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_responses_are_refused_while_the_budget_is_spent_and_small_ones_are_not() {
        let budget = BodyMemoryBudget::new(1 << 20);
        let large = "x".repeat(1 << 20);
        let mut held: Vec<Response> = (0..LARGEST_BODIES).map(|_| budget.json(&large).unwrap()).collect();
        assert!(budget.json(&large).is_err() && budget.json(&"small").is_ok());
        held.pop();
        assert!(budget.json(&large).is_ok());
    }
}
