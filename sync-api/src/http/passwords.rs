//! Hashes and checks the passwords that requests bring, and counts the wrong guesses.
//!
//! Addresses take turns at the hashing threads, so a flood of logins from one address delays no other.

use std::net::IpAddr;

use tessera_engine::account::Password;
use tessera_engine::sync::wire::code;
use warp::http::StatusCode;

use super::HttpState;
use super::call::ApiCall;
use super::error::ApiError;
use crate::auth::{hash_password, is_password_of};
use crate::fairness::Party;
use crate::store::{Account, AccountId};
use crate::system;

pub fn wrong_password() -> ApiError {
    ApiError::new(StatusCode::UNAUTHORIZED, code::WRONG_PASSWORD, "the password is wrong")
}

pub fn new_password(typed: &str) -> Result<Password, ApiError> {
    Password::new(typed).map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, code::INVALID_PASSWORD, error))
}

pub async fn hash(call: &mut ApiCall, password: Password) -> Result<String, ApiError> {
    Ok(call.http.hashing.run(call.anonymous_party(), move || hash_password(&password)).await??)
}

/// Tries a guess at a password or a recovery code with `is_right`, unless there have been too many wrong ones.
///
/// Only wrong guesses count in the end, so a school class behind one address can all log in. The smallest budget is for
/// one name from one address, so a stranger's guesses do not lock the owner out.
pub fn try_guess(
    http: &HttpState,
    id: AccountId,
    address: IpAddr,
    is_right: impl FnOnce() -> Result<bool, ApiError>,
) -> Result<bool, ApiError> {
    let options = &http.server.options;
    let budgets = [
        (format!("guess {id} {address}"), options.guesses_per_user),
        (format!("guess {address}"), options.guesses_per_address),
        (format!("guess {id}"), options.guesses_per_address),
    ];
    http.throttle.charge(&budgets, system::now()).map_err(ApiError::throttled)?;
    let verdict = is_right();
    if !matches!(verdict, Ok(false)) {
        http.throttle.refund(&budgets);
    }
    verdict
}

pub async fn check_password(call: &mut ApiCall, id: AccountId, account: &Account, typed: &str) -> Result<(), ApiError> {
    let (http, address) = (call.http.clone(), call.client_address());
    let (password, stored) = (Password::new(typed), account.password.clone());
    // A guess counts only from its turn on, and an address has one turn at a time. Logins that are merely waiting
    // therefore never use up a budget.
    let guess = move || {
        let is_right = try_guess(&http, id, address, || match password {
            Ok(password) => Ok(is_password_of(&password, &stored)?),
            Err(_) => Ok(false),
        })?;
        if !is_right {
            tracing::warn!(account = %id, %address, "wrong password");
            return Err(wrong_password());
        }
        Ok(())
    };
    call.http.hashing.run(Party::Address(address), guess).await?
}
