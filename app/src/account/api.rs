//! The account API, as functions.

use serde::Serialize;
use tessera_app::address::Segment;
use tessera_app::platform::install::device_label;
use tessera_app::platform::net::Browser;
use tessera_engine::account::{AccountDeletion, AccountReport, LoginRequest, PasswordChange, Session};
use tessera_engine::sync::client::{ApiError, Host, Method, Request, Response};
use tessera_engine::sync::to_json;
use tessera_engine::sync::wire::code;

async fn send(method: Method, path: &str, token: Option<&str>, json: Option<String>) -> Result<Response, ApiError> {
    Browser.send(Request { method, path: path.into(), token: token.map(String::from), json }).await
}

/// For a call that needs a login. If that has ended, a round of sync finds out and says so.
async fn command(method: Method, path: &str, token: &str, body: Option<&impl Serialize>) -> Result<(), ApiError> {
    send(method, path, Some(token), body.map(to_json)).await?.read_empty().inspect_err(notice_expiry)
}

fn notice_expiry(error: &ApiError) {
    if error.code() == Some(code::UNAUTHORIZED) {
        crate::shell::state::sync_now();
    }
}

/// With an `account`, this logs in to that one or fails; it never registers.
pub async fn log_in(username: String, password: String, account: Option<String>) -> Result<Session, ApiError> {
    let request = LoginRequest { username, password, account, device: Some(device_label()) };
    send(Method::Post, "/session", None, Some(to_json(&request))).await?.read()
}

pub async fn revoke(token: &str) -> Result<(), ApiError> {
    send(Method::Delete, "/session", Some(token), None).await?.read_empty()
}

pub async fn report(token: &str) -> Result<AccountReport, ApiError> {
    send(Method::Get, "/account", Some(token), None).await?.read().inspect_err(notice_expiry)
}

pub async fn sign_out_device(token: &str, id: &str) -> Result<(), ApiError> {
    command(Method::Delete, &format!("/account/device?id={}", Segment::from(id)), token, None::<&()>).await
}

pub async fn change_password(token: &str, change: &PasswordChange) -> Result<(), ApiError> {
    command(Method::Post, "/account/password", token, Some(change)).await
}

pub async fn delete_account(token: &str, password: String) -> Result<(), ApiError> {
    command(Method::Post, "/account/delete", token, Some(&AccountDeletion { password })).await
}
