//! Registering, logging in, recovering an account and logging out.

use tessera_engine::account::{LoginRequest, Password, RecoveryRequest, Session, Username};
use tessera_engine::sync::wire::code;
use warp::http::StatusCode;

use super::call::Call;
use super::error::{Answer, Failure, json, no_content};
use crate::auth::{NameRefusal, RecoveryCode, Token};
use crate::store::{Account, AccountId};
use crate::system;

const MAX_LABEL_CHARS: usize = 60;

fn username(typed: &str) -> Result<Username, Failure> {
    Username::new(typed)
        .map_err(|error| Failure::new(StatusCode::BAD_REQUEST, "invalid_username", format!("username: {error}")))
}

fn device_label(given: Option<&str>) -> String {
    given.unwrap_or_default().chars().filter(|letter| !letter.is_control()).take(MAX_LABEL_CHARS).collect()
}

pub async fn log_in(mut call: Call) -> Answer {
    let request: LoginRequest = call.form(r#""username" and "password""#).await?;
    let (username, label) = (username(&request.username)?, device_label(request.device.as_deref()));

    // Twice at most: someone may register the name between the look-up and our registration.
    for _ in 0..2 {
        let name = username.clone();
        let found = call.app.store.read(move |tables| tables.account_named(&name)).await?;
        let found_id = found.as_ref().map(|(id, _)| id.to_string());
        if request.account.is_some() && request.account != found_id {
            return Err(Failure::new(StatusCode::NOT_FOUND, code::ACCOUNT_GONE, "that account is not on this server"));
        }
        let session = match found {
            Some((id, account)) => Some(enter(&mut call, id, account, &request.password, label.clone()).await?),
            None => register(&mut call, username.clone(), &request, label.clone()).await?,
        };
        if let Some(session) = session {
            return json(&session);
        }
    }
    Err(Failure::unavailable("the account changed during the login; try again"))
}

/// Sets a new password with a recovery code, which then gives way to a new one. Every other login ends.
pub async fn recover(mut call: Call) -> Answer {
    let request: RecoveryRequest = call.form(r#""username", "code" and "password""#).await?;
    let (username, password) = (username(&request.username)?, new_password(&request.password)?);
    let wrong =
        || Failure::new(StatusCode::UNAUTHORIZED, code::WRONG_RECOVERY_CODE, "the name or the recovery code is wrong");
    let found = call.app.store.read(move |tables| tables.account_named(&username)).await?;
    let ((id, account), given) = (found.ok_or_else(wrong)?, Some(RecoveryCode::from_typed(&request.code).hash()));
    let budgets = charge_guess(&call, id)?;
    if account.recovery != given {
        tracing::warn!(account = %id, address = %call.origin_address(), "wrong recovery code");
        return Err(wrong());
    }
    call.app.throttle.refund(&budgets);
    let (hash, token, code) = (call.app.hasher.hash(password).await?, Token::generate(id), RecoveryCode::generate());
    let (code_hash, label) = (code.hash(), device_label(request.device.as_deref()));
    let recovered = call.app.store.write(move |tables| {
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
    call.app.hub.nudge(id);
    json(&Session { recovery_code: Some(code.reveal()), ..session(token, account.username) })
}

fn session(token: Token, username: String) -> Session {
    Session { token: token.reveal(), account: token.account.to_string(), username, created: false, recovery_code: None }
}

pub async fn log_out(mut call: Call) -> Answer {
    let caller = call.caller().await?;
    call.app.store.write(move |tables| tables.end_sessions(caller.id, |session, _| session == caller.session)).await?;
    call.app.hub.nudge(caller.id);
    no_content()
}

fn wrong_password() -> Failure {
    Failure::new(StatusCode::UNAUTHORIZED, code::WRONG_PASSWORD, "the password is wrong")
}

pub(super) fn new_password(typed: &str) -> Result<Password, Failure> {
    Password::new(typed).map_err(|error| Failure::new(StatusCode::BAD_REQUEST, code::INVALID_PASSWORD, error))
}

/// Only wrong guesses count, so a class behind one address can all log in. The tight budget is for
/// one name from one address, so a stranger's guesses do not lock the owner out.
fn charge_guess(call: &Call, id: AccountId) -> Result<[(String, usize); 3], Failure> {
    let (address, app) = (call.origin_address(), &call.app);
    let budgets = [
        (format!("guess {id} {address}"), app.options.guesses_per_user),
        (format!("guess {address}"), app.options.guesses_per_address),
        (format!("guess {id}"), app.options.guesses_per_address),
    ];
    app.throttle.charge(&budgets, system::now()).map_err(Failure::throttled).map(|()| budgets)
}

pub(super) async fn check_password(
    call: &mut Call,
    id: AccountId,
    account: &Account,
    typed: &str,
) -> Result<(), Failure> {
    let (address, app, budgets) = (call.origin_address(), &call.app, charge_guess(call, id)?);
    let verdict = match Password::new(typed) {
        Ok(password) => app.hasher.verify(password, account.password.clone()).await,
        Err(_) => Ok(false),
    };
    if let Ok(false) = verdict {
        tracing::warn!(account = %id, %address, "wrong password");
        return Err(wrong_password());
    }
    app.throttle.refund(&budgets);
    Ok(verdict.map(drop)?)
}

async fn enter(
    call: &mut Call,
    id: AccountId,
    account: Account,
    typed: &str,
    label: String,
) -> Result<Session, Failure> {
    check_password(call, id, &account, typed).await?;
    let (token, now) = (Token::generate(id), system::now());
    let started = call.app.store.write(move |tables| {
        // The password may have been changed while the old one was being checked.
        if tables.account(id)?.is_none_or(|current| current.password != account.password) {
            return Ok(false);
        }
        tables.start_session(id, token.session(), label, now).map(|()| true)
    });
    if !started.await? {
        return Err(wrong_password());
    }
    tracing::info!(account = %id, "logged in");
    Ok(session(token, account.username))
}

/// `None` if the name has just been taken.
async fn register(
    call: &mut Call,
    username: Username,
    request: &LoginRequest,
    label: String,
) -> Result<Option<Session>, Failure> {
    let (address, app) = (call.origin_address(), &call.app);
    if app.options.close_registration {
        let message = "there is no such user, and this server takes no new accounts";
        return Err(Failure::new(StatusCode::FORBIDDEN, code::REGISTRATION_CLOSED, message));
    }
    let name = username.clone();
    if let Some(refusal) = app.store.read(move |tables| tables.refusal_of(&name)).await? {
        let code = if refusal == NameRefusal::Confusable { code::CONFUSABLE_NAME } else { code::INVISIBLE_NAME };
        return Err(Failure::new(StatusCode::BAD_REQUEST, code, format!("username: {refusal}")));
    }
    let (password, code) = (new_password(&request.password)?, RecoveryCode::generate());
    if request.register == Some(false) {
        return Err(Failure::new(StatusCode::NOT_FOUND, code::UNKNOWN_USER, "there is no such user"));
    }
    let budget = (format!("register {address}"), app.options.registrations);
    app.throttle.charge(&[budget], system::now()).map_err(Failure::throttled)?;
    let (hash, name) = (app.hasher.hash(password).await?, username.as_str().to_owned());
    let recovery = Some(code.hash());
    let token = app.store.write(move |tables| {
        let Some(id) = tables.create_account(&username, hash, recovery, system::now())? else { return Ok(None) };
        let token = Token::generate(id);
        tables.start_session(id, token.session(), label, system::now()).map(|()| Some(token))
    });
    Ok(token.await?.map(|token| {
        tracing::info!(account = %token.account, username = ?name, %address, "registered");
        Session { created: true, recovery_code: Some(code.reveal()), ..session(token, name) }
    }))
}
