//! One round of sync: push everything, then pull everything. That includes the mailbox.

use serde::de::DeserializeOwned;

use super::space::{Phase, ServerLink};
use super::{
    Access, ApiError, BatchSize, ClientError, Disk, Host, LoginStatus, Method, Replica, Request, Space, StorageError,
};
use crate::json::to_json;
use crate::record::Key;
use crate::sync::Rev;
use crate::sync::wire::{Release, code};

/// A round starts over when another tab or a new epoch has changed the space's sync state meanwhile.
const MAX_STARTS: usize = 8;

/// Why a round ended with work left. Nothing is lost, and the next round takes it up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyncError {
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error(transparent)]
    Device(#[from] ClientError),
    #[error("there is no working login")]
    NeedsLogin,
    #[error("the account is full")]
    AccountFull,
    /// The server, or a proxy before it, refuses a request with this record alone.
    #[error("a record is too large to send")]
    TooLarge(Key),
    #[error("another tab got ahead of this round")]
    Overtaken,
}

impl From<StorageError> for SyncError {
    fn from(error: StorageError) -> Self {
        Self::Device(error.into())
    }
}

pub(super) struct Round<'a, D, H> {
    pub replica: &'a Replica<D>,
    pub host: &'a H,
    pub pace: &'a mut BatchSize,
}

/// The state in which a request was made, to check its answer against.
pub(super) struct RequestState {
    pub token: String,
    pub link: ServerLink,
}

impl RequestState {
    pub fn of(space: &Space) -> Result<Self, SyncError> {
        let login =
            space.login.as_ref().filter(|login| login.standing == LoginStatus::Active).ok_or(SyncError::NeedsLogin)?;
        match space.link.phase {
            Phase::Requeue(_) => Err(SyncError::Overtaken),
            _ => Ok(Self { token: login.token.clone(), link: space.link.clone() }),
        }
    }
}

impl<D: Disk> Replica<D> {
    /// Brings this device and the server into step. It is safe to drop at any point, and to run
    /// in several tabs at once.
    pub async fn sync(&self, host: &impl Host, pace: &mut BatchSize) -> Result<(), SyncError> {
        let mut round = Round { replica: self, host, pace };
        for _ in 0..MAX_STARTS {
            match round.run().await {
                Err(SyncError::Overtaken) => {}
                ended => {
                    round.pace.was_unreachable = ended == Err(SyncError::Api(ApiError::Unreachable));
                    return ended;
                }
            }
        }
        Err(SyncError::Overtaken)
    }
}

impl<D: Disk, H: Host> Round<'_, D, H> {
    async fn run(&mut self) -> Result<(), SyncError> {
        let is_answer = |result: &Result<(), SyncError>| {
            use SyncError::{AccountFull, Api, TooLarge};
            matches!(result, Ok(()) | Err(AccountFull | TooLarge(_) | Api(ApiError::Refused { .. })))
        };
        let space = self.replica.catch_up().await?;
        // A move has a deadline, so it does not wait behind records. Neither kind of failure holds up the other.
        let acts = if space.totals.acts > 0 { self.exchange_mail().await.map(drop) } else { Ok(()) };
        if !is_answer(&acts) && !matches!(acts, Err(SyncError::Api(ApiError::Foreign(413)))) {
            return acts;
        }
        let records = self.sync_records(&space).await;
        if acts.is_ok() && is_answer(&records) {
            let space = self.replica.space().await?;
            let is_behind = space.mail.announced != space.mail.fetched;
            if is_behind && Some(self.exchange_mail().await?) != space.link.cursor.or(Some(Rev::default())) {
                self.pull_all().await?;
            }
        }
        records.and(acts)
    }

    async fn sync_records(&mut self, space: &Space) -> Result<(), SyncError> {
        // With no network, a pull fails at no cost, where a push would first freeze a batch and
        // so keep later edits from coalescing.
        if space.link.phase == Phase::Compare || self.pace.was_unreachable {
            self.pull_all().await?;
        }
        match self.push_all().await {
            Ok(true) => self.release_if_merged().await,
            Ok(false) => {
                self.pull_all().await?;
                self.release_if_merged().await
            }
            // A server that accepts nothing may still have changes to pull.
            Err(
                error @ (SyncError::AccountFull | SyncError::TooLarge(_) | SyncError::Api(ApiError::Refused { .. })),
            ) => {
                self.pull_all().await?;
                Err(error)
            }
            Err(error) => Err(error),
        }
    }

    /// Tells a restored server that it has this device's withdrawals, so that it may show the account's public records.
    async fn release_if_merged(&self) -> Result<(), SyncError> {
        let space = self.replica.space().await?;
        if !space.is_held || !space.link.is_merging || space.has_work() {
            return Ok(());
        }
        let state = RequestState::of(&space)?;
        let request = to_json(&Release { epoch: state.link.epoch.clone() });
        self.call::<Release>(&state, "/account/release".into(), Some(request)).await?;
        let mut transaction = self.replica.open(Access::Write, None).await?;
        if transaction.space.link.continues(&state.link) {
            transaction.space.is_held = false;
            transaction.space.link.is_merging = false;
        }
        self.replica.commit(transaction).await?;
        Ok(())
    }

    /// Makes a request, and deals with the two failures that change the space.
    pub async fn call<T: DeserializeOwned>(
        &self,
        state: &RequestState,
        path: String,
        json: Option<String>,
    ) -> Result<T, SyncError> {
        let method = if json.is_some() { Method::Post } else { Method::Get };
        let request = Request { method, path, token: Some(state.token.clone()), json };
        let error = match self.host.send(request).await?.read() {
            Ok(reply) => return Ok(reply),
            Err(error) => error,
        };
        match error.code() {
            Some(code::UNAUTHORIZED) => {
                let mut transaction = self.replica.open(Access::Write, None).await?;
                let refused =
                    |login: &&mut super::Login| login.token == state.token && login.standing == LoginStatus::Active;
                if let Some(login) = transaction.space.login.as_mut().filter(refused) {
                    let has_expired = matches!(error, ApiError::Refused { has_expired: true, .. });
                    login.standing = if has_expired { LoginStatus::Expired } else { LoginStatus::SignedOut };
                }
                self.replica.commit(transaction).await?;
            }
            Some(code::EPOCH_MISMATCH) => {
                let mut transaction = self.replica.open(Access::Write, None).await?;
                if transaction.space.link.continues(&state.link) {
                    transaction.space.link.start_afresh();
                }
                self.replica.commit(transaction).await?;
            }
            _ => return Err(error.into()),
        }
        Err(SyncError::Overtaken)
    }
}
