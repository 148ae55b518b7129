//! Argon2id, with the crate's defaults (19 MiB, two passes), on a bounded pool.

use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tessera_engine::account::Password;
use tokio::sync::Semaphore;

const MAX_RUNNING: usize = 4;
const MAX_WAITING: usize = 512;

#[derive(Debug, thiserror::Error)]
pub enum HashError {
    #[error("too many logins are waiting")]
    Busy,
    #[error("the password could not be hashed: {0}")]
    Failed(String),
}

pub fn hash_password(password: &Password) -> Result<String, HashError> {
    let hash = Argon2::default().hash_password(password.as_bytes());
    hash.map(|hash| hash.to_string()).map_err(|error| HashError::Failed(error.to_string()))
}

pub struct Hasher {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

impl Default for Hasher {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { running: Arc::new(Semaphore::new(cores.min(MAX_RUNNING))), waiting: Semaphore::new(MAX_WAITING) }
    }
}

impl Hasher {
    pub async fn hash(&self, password: Password) -> Result<String, HashError> {
        self.run(move || hash_password(&password)).await
    }

    pub async fn verify(&self, password: Password, hash: String) -> Result<bool, HashError> {
        self.run(move || {
            let hash = PasswordHash::new(&hash).map_err(|error| HashError::Failed(error.to_string()))?;
            Ok(Argon2::default().verify_password(password.as_bytes(), &hash).is_ok())
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T, HashError> + Send + 'static,
    ) -> Result<T, HashError> {
        let _place = self.waiting.try_acquire().map_err(|_| HashError::Busy)?;
        // The turn moves into the job, which runs on even if its client hangs up.
        let turn = self.running.clone().acquire_owned().await.map_err(|_| HashError::Busy)?;
        let job = tokio::task::spawn_blocking(move || (work(), turn).0);
        job.await.map_err(|error| HashError::Failed(error.to_string()))?
    }
}
