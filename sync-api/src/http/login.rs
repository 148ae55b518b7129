//! Registering, logging in and logging out.

use tessera_engine::account::{LoginRequest, Password, Session, Username};
use tessera_engine::sync::wire::code;
use warp::http::StatusCode;

use super::call::Call;
use super::error::{Answer, Failure, json, no_content};
use crate::auth::Token;
use crate::store::{Account, AccountId};
use crate::system;

const MAX_LABEL_CHARS: usize = 60;

pub async fn log_in(mut call: Call) -> Answer {
    let request: LoginRequest = call.form(r#""username" and "password""#).await?;
    let username = Username::new(&request.username)
        .map_err(|error| Failure::new(StatusCode::BAD_REQUEST, "invalid_username", format!("username: {error}")))?;
    let label = request.device.iter().flat_map(|label| label.chars()).filter(|letter| !letter.is_control());
    let label: String = label.take(MAX_LABEL_CHARS).collect();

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
            None => register(&mut call, username.clone(), &request.password, label.clone()).await?,
        };
        if let Some(session) = session {
            return json(&session);
        }
    }
    Err(Failure::unavailable("the account changed during the login; try again"))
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
pub(super) async fn check_password(
    call: &mut Call,
    id: AccountId,
    account: &Account,
    typed: &str,
) -> Result<(), Failure> {
    let (address, app) = (call.origin_address(), &call.app);
    let budgets = [
        (format!("guess {id} {address}"), app.options.guesses_per_user),
        (format!("guess {address}"), app.options.guesses_per_address),
        (format!("guess {id}"), app.options.guesses_per_address),
    ];
    app.throttle.charge(&budgets, system::now()).map_err(Failure::throttled)?;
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
    let (token, now, lifetime_ms) = (Token::generate(id), system::now(), call.app.token_lifetime_ms());
    let started = call.app.store.write(move |tables| {
        // The password may have been changed while the old one was being checked.
        if tables.account(id)?.is_none_or(|current| current.password != account.password) {
            return Ok(false);
        }
        tables.end_sessions(id, |_, session| !session.is_alive(now, lifetime_ms))?;
        tables.start_session(id, token.session(), label, now).map(|()| true)
    });
    if !started.await? {
        return Err(wrong_password());
    }
    tracing::info!(account = %id, "logged in");
    Ok(Session { token: token.reveal(), account: id.to_string(), username: account.username, created: false })
}

/// `None` if the name has just been taken.
async fn register(call: &mut Call, username: Username, typed: &str, label: String) -> Result<Option<Session>, Failure> {
    let (address, app) = (call.origin_address(), &call.app);
    if app.options.close_registration {
        let message = "there is no such user, and this server takes no new accounts";
        return Err(Failure::new(StatusCode::FORBIDDEN, code::REGISTRATION_CLOSED, message));
    }
    let password = new_password(typed)?;
    let budget = (format!("register {address}"), app.options.registrations);
    app.throttle.charge(&[budget], system::now()).map_err(Failure::throttled)?;
    let (hash, name) = (app.hasher.hash(password).await?, username.as_str().to_owned());
    let token = app.store.write(move |tables| {
        let Some(id) = tables.create_account(&username, hash, system::now())? else { return Ok(None) };
        let token = Token::generate(id);
        tables.start_session(id, token.session(), label, system::now()).map(|()| Some(token))
    });
    Ok(token.await?.map(|token| {
        tracing::info!(account = %token.account, username = ?name, %address, "registered");
        Session { token: token.reveal(), account: token.account.to_string(), username: name, created: true }
    }))
}
