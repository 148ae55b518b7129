//! Builds the answers that are read from the database and may be large.
//!
//! Building an answer takes a few times its size in memory, so only a few threads do it, and a request has no memory
//! until it has one of them. An answer that is sure to be small never waits behind those that may not be.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use serde::Serialize;
use tokio::time::timeout;

use super::HttpState;
use super::download::Download;
use super::error::{ApiError, ApiResult};
use super::spool::Spool;
use crate::fairness::{FairPool, Party, Share, Shares};
use crate::store::{ReadTables, RecordAddress, StoreError};

/// A request is refused if its party's earlier transfers leave it no room for this long.
const MAX_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub enum AnswerSize {
    Small,
    MaybeLarge,
}

impl AnswerSize {
    /// Judges an answer by the size of all the stored data that it could be taken from.
    pub fn at_most(stored_bytes: u64) -> Self {
        if stored_bytes <= 1 << 20 { Self::Small } else { Self::MaybeLarge }
    }
}

struct Lane {
    threads: FairPool,
    /// A party has one unit for each answer that it may have under way.
    answers: Shares,
}

pub struct AnswerBuilders {
    small: Lane,
    large: Lane,
    /// Everyone who downloads a public record at the same time is sent the same copy.
    public_records: Mutex<HashMap<RecordAddress, Weak<Download>>>,
}

impl Default for AnswerBuilders {
    fn default() -> Self {
        Self {
            small: Lane { threads: FairPool::new(2), answers: Shares::new(256) },
            large: Lane { threads: FairPool::new(2), answers: Shares::new(32) },
            public_records: Mutex::default(),
        }
    }
}

impl AnswerBuilders {
    fn public_records(&self) -> MutexGuard<'_, HashMap<RecordAddress, Weak<Download>>> {
        self.public_records.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns the copy of a public record that is being sent to someone, if there is one.
    pub fn shared_copy(&self, address: RecordAddress) -> Option<Arc<Download>> {
        self.public_records().get(&address)?.upgrade()
    }

    pub fn share_copy(&self, address: RecordAddress, download: &Arc<Download>) {
        if !download.is_free() {
            let mut records = self.public_records();
            records.retain(|_, download| download.strong_count() > 0);
            records.insert(address, Arc::downgrade(download));
        }
    }
}

/// Waits until the party's other transfers leave room for one more.
pub async fn wait_for_share(shares: &Shares, party: Party, units: usize) -> Result<Share, ApiError> {
    let share = timeout(MAX_WAIT, shares.take(party, units)).await;
    share.map_err(|_| ApiError::unavailable("this account or address has too many large transfers under way"))
}

/// Runs `work` in the party's turn, and sends what it makes. It is given the share that the answer is to hold.
pub async fn build(
    http: &Arc<HttpState>,
    party: Party,
    size: AnswerSize,
    work: impl FnOnce(&HttpState, Share) -> Result<Arc<Download>, ApiError> + Send + 'static,
) -> ApiResult {
    let lane = match size {
        AnswerSize::Small => &http.answers.small,
        AnswerSize::MaybeLarge => &http.answers.large,
    };
    let share = wait_for_share(&lane.answers, party, 1).await?;
    let http = http.clone();
    Ok(lane.threads.run(party, move || work(&http, share)).await??.response())
}

/// Answers with what `read` finds in a snapshot. Its inner error is an answer too, and its outer one is a failure of
/// the database.
pub async fn read<T: Serialize>(
    http: &Arc<HttpState>,
    party: Party,
    size: AnswerSize,
    read: impl FnOnce(&ReadTables) -> Result<Result<T, ApiError>, StoreError> + Send + 'static,
) -> ApiResult {
    let work = |http: &HttpState, share| {
        let found = http.server.store.read_blocking(read)??;
        Ok(Download::new(Spool::of_json(&http.spool_space, &found)?, share))
    };
    build(http, party, size, work).await
}
