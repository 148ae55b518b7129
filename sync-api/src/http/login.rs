//! The routes for registering, logging in, recovering an account and logging out.

use tessera_engine::account::{LoginRequest, RecoveryRequest, Session, Username};
use tessera_engine::sync::wire::code;
use warp::http::StatusCode;

use super::call::ApiCall;
use super::error::{ApiError, ApiResult, json, no_content};
use super::passwords::{self, check_password, new_password, try_guess, wrong_password};
use crate::auth::{RecoveryCode, Token};
use crate::store::{Account, AccountId};
use crate::system;
use crate::usernames::NameRefusal;

const MAX_LABEL_CHARS: usize = 60;

fn parse_username(typed: &str) -> Result<Username, ApiError> {
    Username::new(typed)
        .map_err(|error| ApiError::new(StatusCode::BAD_REQUEST, "invalid_username", format!("username: {error}")))
}

fn device_label(given: Option<&str>) -> String {
    given.unwrap_or_default().chars().filter(|letter| !letter.is_control()).take(MAX_LABEL_CHARS).collect()
}

pub async fn log_in(mut call: ApiCall) -> ApiResult {
    let request: LoginRequest = call.json_body(r#""username" and "password""#).await?;
    let username = parse_username(&request.username)?;
    let label = device_label(request.device.as_deref());

    // A second attempt is needed if someone else registers the name between the look-up and the registration.
    for _ in 0..2 {
        let name = username.clone();
        let found = call.server.store.read(move |tables| tables.account_named(&name)).await?;
        let found_id = found.as_ref().map(|(id, _)| id.to_string());
        if request.account.is_some() && request.account != found_id {
            return Err(ApiError::new(StatusCode::NOT_FOUND, code::ACCOUNT_GONE, "that account is not on this server"));
        }
        let session = match found {
            Some((id, account)) => {
                Some(log_in_existing(&mut call, id, account, &request.password, label.clone()).await?)
            }
            None => register(&mut call, username.clone(), &request, label.clone()).await?,
        };
        if let Some(session) = session {
            return json(&session);
        }
    }
    Err(ApiError::unavailable("the account changed during the login; try again"))
}

/// Sets a new password with a recovery code, and replaces that code with a new one. Every other login ends.
pub async fn recover(mut call: ApiCall) -> ApiResult {
    let request: RecoveryRequest = call.json_body(r#""username", "code" and "password""#).await?;
    let username = parse_username(&request.username)?;
    let password = new_password(&request.password)?;
    let wrong =
        || ApiError::new(StatusCode::UNAUTHORIZED, code::WRONG_RECOVERY_CODE, "the name or the recovery code is wrong");
    let found = call.server.store.read(move |tables| tables.account_named(&username)).await?;
    let (id, account) = found.ok_or_else(wrong)?;
    let given = Some(RecoveryCode::from_typed(&request.code).hash());
    if !try_guess(&call.http, id, call.client_address(), || Ok(account.recovery == given))? {
        tracing::warn!(account = %id, address = %call.client_address(), "wrong recovery code");
        return Err(wrong());
    }
    let hash = passwords::hash(&mut call, password).await?;
    let token = Token::generate(id);
    let code = RecoveryCode::generate();
    let code_hash = code.hash();
    let label = device_label(request.device.as_deref());
    let recovered = call.server.store.write(move |tables| {
        // Another request may have used the code while the password was being hashed.
        if tables.account(id)?.is_none_or(|current| current.recovery != given) {
            return Ok(None);
        }
        tables.set_recovery_code(id, Some(code_hash))?;
        tables.set_password(id, hash, None)?;
        tables.start_session(id, token.session(), label, system::now()).map(Some)
    });
    recovered.await?.ok_or_else(wrong)?;
    tracing::info!(account = %id, "recovered the account");
    call.server.notifier.nudge(id);
    json(&Session { recovery_code: Some(code.reveal()), ..session(token, account.username) })
}

fn session(token: Token, username: String) -> Session {
    Session { token: token.reveal(), account: token.account.to_string(), username, created: false, recovery_code: None }
}

pub async fn log_out(mut call: ApiCall) -> ApiResult {
    let caller = call.caller().await?;
    call.server
        .store
        .write(move |tables| tables.end_sessions(caller.id, |session, _| session == caller.session))
        .await?;
    call.server.notifier.nudge(caller.id);
    no_content()
}

async fn log_in_existing(
    call: &mut ApiCall,
    id: AccountId,
    account: Account,
    typed: &str,
    label: String,
) -> Result<Session, ApiError> {
    check_password(call, id, &account, typed).await?;
    let token = Token::generate(id);
    let started = call.server.store.write(move |tables| {
        // The password may have been changed while the old one was being checked.
        if tables.account(id)?.is_none_or(|current| current.password != account.password) {
            return Ok(false);
        }
        tables.start_session(id, token.session(), label, system::now())?;
        Ok(true)
    });
    if !started.await? {
        return Err(wrong_password());
    }
    tracing::info!(account = %id, "logged in");
    Ok(session(token, account.username))
}

/// Returns `None` if someone else has just taken the name.
async fn register(
    call: &mut ApiCall,
    username: Username,
    request: &LoginRequest,
    label: String,
) -> Result<Option<Session>, ApiError> {
    let address = call.client_address();
    let server = call.server.clone();
    if server.options.close_registration {
        let message = "there is no such user, and this server takes no new accounts";
        return Err(ApiError::new(StatusCode::FORBIDDEN, code::REGISTRATION_CLOSED, message));
    }
    let name = username.clone();
    if let Some(refusal) = server.store.read(move |tables| tables.name_refusal(&name)).await? {
        let code = if refusal == NameRefusal::Confusable { code::CONFUSABLE_NAME } else { code::INVISIBLE_NAME };
        return Err(ApiError::new(StatusCode::BAD_REQUEST, code, format!("username: {refusal}")));
    }
    let password = new_password(&request.password)?;
    if request.register == Some(false) {
        return Err(ApiError::new(StatusCode::NOT_FOUND, code::UNKNOWN_USER, "there is no such user"));
    }
    let budget = (format!("register {address}"), server.options.registrations);
    call.http.throttle.charge(&[budget], system::now()).map_err(ApiError::throttled)?;
    let hash = passwords::hash(call, password).await?;
    let name = username.as_str().to_owned();
    let code = RecoveryCode::generate();
    let code_hash = Some(code.hash());
    let created = server.store.write(move |tables| {
        let Some(id) = tables.create_account(&username, hash, code_hash, system::now())? else { return Ok(None) };
        let token = Token::generate(id);
        tables.start_session(id, token.session(), label, system::now())?;
        Ok(Some(token))
    });
    let Some(token) = created.await? else { return Ok(None) };
    tracing::info!(account = %token.account, username = ?name, %address, "registered");
    Ok(Some(Session { created: true, recovery_code: Some(code.reveal()), ..session(token, name) }))
}
