//! The account API, as functions.
#![cfg(target_arch = "wasm32")]

use dioxus::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tessera_app::platform::install::device_label;
use tessera_app::platform::net::Browser;
use tessera_app::platform::page;
use tessera_core::account::{
    AccountReport, ClaimStatus, DeviceLink, LinkAnswer, LinkClaim, LoginRequest, NewDeviceLink, NewRecoveryCode,
    PasswordChange, PasswordConfirmation, RecoveryRequest, Registration, Session,
};
use tessera_core::json::to_json;
use tessera_core::sync::client::{ApiError, Host, Method, Request, Response};
use tessera_core::sync::wire::{Release, code};
use tessera_core::together::{NotificationStatus, Subscription};

use crate::kit::model::address::Segment;
use crate::kit::session::scope::Scope;
use crate::kit::session::state::{self, LOGIN, NETWORK_CHANGES};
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
    invitation: Option<String>,
) -> Result<Session, ApiError> {
    let (device, register) = (Some(device_label()), Some(register));
    let request = LoginRequest { username, password, account, device, register, invitation };
    send(Method::Post, "/session", None, Some(to_json(&request))).await?.read()
}

/// Asks whether the server takes new accounts. This gives `None` for as long as the server has not said.
pub fn use_registration(invitation: Option<String>) -> Option<Registration> {
    let answer = use_resource(use_reactive!(|invitation| async move {
        NETWORK_CHANGES();
        let path = format!("/registration?invitation={}", Segment(invitation.unwrap_or_default()));
        send(Method::Get, &path, None, None).await.ok()?.read().ok()
    }));
    answer().flatten()
}

pub async fn open_link(token: &str) -> Result<DeviceLink, ApiError> {
    let request = to_json(&NewDeviceLink { site: page::window().origin() });
    send(Method::Post, "/account/link", Some(token), Some(request)).await?.read().inspect_err(notice_expiry)
}

pub async fn link_status(token: &str) -> Result<DeviceLink, ApiError> {
    send(Method::Get, "/account/link", Some(token), None).await?.read().inspect_err(notice_expiry)
}

pub async fn approve_link(token: &str, code: String) -> Result<DeviceLink, ApiError> {
    let answer = to_json(&LinkAnswer { code, approve: true });
    send(Method::Post, "/account/link/answer", Some(token), Some(answer)).await?.read().inspect_err(notice_expiry)
}

pub async fn decline_link(token: &str, code: String) -> Result<(), ApiError> {
    command(Method::Post, "/account/link/answer", token, Some(&LinkAnswer { code, approve: false })).await
}

pub async fn claim_link(code: String, secret: String) -> Result<ClaimStatus, ApiError> {
    let claim = LinkClaim { code, secret, device: Some(device_label()) };
    send(Method::Post, "/link", None, Some(to_json(&claim))).await?.read()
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

/// Makes a call for the player that the server answers with JSON.
pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T, ApiError> {
    let token = LOGIN.peek().as_ref().map(|login| login.token.clone());
    send(Method::Post, path, token.as_deref(), Some(to_json(body))).await?.read().inspect_err(notice_expiry)
}

pub async fn notification_status(token: &str) -> Result<NotificationStatus, ApiError> {
    send(Method::Get, "/notifications", Some(token), None).await?.read()
}

/// Gives a login a subscription to notifications, or takes it away.
pub async fn set_subscription(token: &str, subscription: Option<&Subscription>) -> Result<(), ApiError> {
    command(if subscription.is_some() { Method::Post } else { Method::Delete }, "/notifications", token, subscription)
        .await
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
