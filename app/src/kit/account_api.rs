//! The account API, as functions.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tessera_app::platform::install::device_label;
use tessera_app::platform::net::Browser;
use tessera_core::account::{
    AccountReport, LoginRequest, NewRecoveryCode, PasswordChange, PasswordConfirmation, RecoveryRequest, Session,
};
use tessera_core::json::to_json;
use tessera_core::sync::client::{ApiError, Host, Method, Request, Response};
use tessera_core::sync::wire::{Release, code};

use crate::kit::model::address::Segment;
use crate::kit::session::scope::Scope;
use crate::kit::session::state::{self, LOGIN};
use crate::kit::text;
use crate::kit::ui::toast;

async fn send(method: Method, path: &str, token: Option<&str>, json: Option<String>) -> Result<Response, ApiError> {
    Browser.send(Request { method, path: path.into(), token: token.map(String::from), json }).await
}

/// Makes a call that needs a login. If the login has ended, a round of sync finds that out and tells the player.
async fn command(method: Method, path: &str, token: &str, body: Option<&impl Serialize>) -> Result<(), ApiError> {
    send(method, path, Some(token), body.map(to_json)).await?.read_empty().inspect_err(notice_expiry)
}

fn notice_expiry(error: &ApiError) {
    if error.code() == Some(code::UNAUTHORIZED) {
        state::sync_now();
    }
}

/// With an `account`, this logs in to that one or fails. An unknown name is refused unless `register` is set.
pub async fn log_in(
    username: String,
    password: String,
    account: Option<String>,
    register: bool,
) -> Result<Session, ApiError> {
    let request = LoginRequest { username, password, account, device: Some(device_label()), register: Some(register) };
    send(Method::Post, "/session", None, Some(to_json(&request))).await?.read()
}

pub async fn recover(username: String, code: String, password: String) -> Result<Session, ApiError> {
    let request = RecoveryRequest { username, code, password, device: Some(device_label()) };
    send(Method::Post, "/recovery", None, Some(to_json(&request))).await?.read()
}

pub async fn renew_recovery_code(token: &str, password: String) -> Result<String, ApiError> {
    let reply =
        send(Method::Post, "/account/recovery", Some(token), Some(to_json(&PasswordConfirmation { password }))).await?;
    reply.read().map(|NewRecoveryCode { recovery_code }| recovery_code).inspect_err(notice_expiry)
}

/// Reads what the server tells only the player, or tells them more of than others.
pub async fn get<T: DeserializeOwned>(path: &str) -> Result<T, ApiError> {
    let token = LOGIN.peek().as_ref().map(|login| login.token.clone());
    send(Method::Get, path, token.as_deref(), None).await?.read().inspect_err(notice_expiry)
}

/// Lets others see the account's public records again after a restore, without waiting for another device.
pub fn release_held_records() {
    let Some(login) = LOGIN.peek().clone() else { return };
    Scope::Records.spawn(async move {
        let request =
            send(Method::Post, "/account/release", Some(&login.token), Some(to_json(&Release { epoch: None })));
        match request.await.and_then(|reply| reply.read::<Release>()) {
            Ok(_) => state::sync_now(),
            Err(error) => toast::failure(text::api_error(&error)).show(),
        }
    });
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
    command(Method::Post, "/account/delete", token, Some(&PasswordConfirmation { password })).await
}
