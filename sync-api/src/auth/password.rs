//! Hashes passwords with Argon2id at the crate's defaults (19 MiB, two passes), and bounds how many hashes run at once.

use std::sync::{Mutex, PoisonError};

use argon2::password_hash::Error;
use argon2::password_hash::phc::{Output, ParamsString, PasswordHash, Salt};
use argon2::{Algorithm, Argon2, Block, Params, Version};
use tessera_engine::account::Password;

use crate::fairness::FairPool;
use crate::system;

const MAX_RUNNING: usize = 4;

#[derive(Debug, thiserror::Error)]
#[error("the password could not be hashed: {0}")]
pub struct HashError(String);

fn failed(error: impl ToString) -> HashError {
    HashError(error.to_string())
}

/// Starts the threads on which a server hashes passwords.
pub fn hashing_pool() -> FairPool {
    FairPool::new(std::thread::available_parallelism().map_or(1, usize::from).min(MAX_RUNNING))
}

/// The working memory is kept for the next hash. If it were freed, the allocator would hold on to hundreds of MiB after
/// a run of logins.
fn derive(password: &Password, salt: &Salt, params: Params) -> Result<Output, Error> {
    static SPARE: Mutex<Vec<Vec<Block>>> = Mutex::new(Vec::new());
    let spare = || SPARE.lock().unwrap_or_else(PoisonError::into_inner);
    let mut blocks = spare().pop().unwrap_or_default();
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    blocks.resize(params.block_count(), Block::new());
    let derived =
        Argon2::from(params).hash_password_into_with_memory(password.as_bytes(), salt, &mut output, &mut blocks);
    blocks.fill(Block::new());
    spare().push(blocks);
    derived?;
    Ok(Output::new(&output)?)
}

/// Returns the hash in PHC form.
pub fn hash_password(password: &Password) -> Result<String, HashError> {
    let hash = || -> Result<PasswordHash, Error> {
        let salt = Salt::new(&system::random::<16>())?;
        let params = ParamsString::try_from(&Params::DEFAULT)?;
        let hash = Some(derive(password, &salt, Params::DEFAULT)?);
        let version = Some(Version::default().into());
        Ok(PasswordHash { algorithm: Algorithm::default().ident(), version, params, salt: Some(salt), hash })
    };
    hash().map(|hash| hash.to_string()).map_err(failed)
}

pub fn is_password_of(password: &Password, stored: &str) -> Result<bool, HashError> {
    let stored = PasswordHash::new(stored).map_err(failed)?;
    let salt = stored.salt.as_ref().ok_or_else(|| failed("no salt"))?;
    let params = Params::try_from(&stored).map_err(failed)?;
    // Outputs are compared in constant time.
    Ok(Some(derive(password, salt, params).map_err(failed)?) == stored.hash)
}

#[cfg(test)]
mod tests {
    use argon2::password_hash::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn hashes_are_those_of_the_crates_own_interface() {
        let [right, wrong] = ["correct horse", "wrong horse"].map(|typed| Password::new(typed).unwrap());
        let theirs = Argon2::default().hash_password(right.as_bytes()).unwrap().to_string();
        assert_eq!([&right, &wrong].map(|password| is_password_of(password, &theirs).unwrap()), [true, false]);
        assert!(Argon2::default().verify_password(right.as_bytes(), hash_password(&right).unwrap().as_str()).is_ok());
    }
}
