//! The login page, for a guest, an expired login, and an account that the server has lost.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use futures_util::FutureExt;
use tessera_app::platform::net::Browser;
use tessera_app::platform::web_storage::WebStorage;
use tessera_app::platform::{page, quota};
use tessera_app::storage::journal;
use tessera_core::account::{Password, Session, Username};
use tessera_core::sync::client::{ClientError, Host, Login, LoginStatus};
use tessera_core::sync::wire::code;

use super::logout::LogOutButton;
use super::recovery::RecoveryCode;
use crate::kit::account_api;
use crate::kit::model::address::Address;
use crate::kit::model::routes::AppRoute;
use crate::kit::records::transfer::ExportButton;
use crate::kit::session::state::{self, LOGIN, SPACE};
use crate::kit::text::{self, msg};
use crate::kit::ui::{Check, Field, Glyph, Icon, Problem, Task, toast, use_task, use_title};
use crate::shell::games;

const RETURN_MEMO: &str = "return-to";

/// Notes where a login should lead back to.
pub fn remember_page(address: &Address) {
    WebStorage::Tab.set(RETURN_MEMO, Some(&address.to_string()));
}

pub(super) fn previous_page() -> Address {
    WebStorage::Tab.get(RETURN_MEMO).map_or(AppRoute::Home.into(), |address| Address::new(&address))
}

/// Checks a password that is being chosen, which is typed twice.
pub fn check_new_password(password: &str, repeated: &str) -> Result<(), String> {
    Password::new(password).map_err(|_| msg::password_length())?;
    if password == repeated { Ok(()) } else { Err(msg::passwords_differ().into()) }
}

/// Asks the server. `repeated` is the password typed again, which an unknown name needs. Without it, such a name
/// gives `None`.
async fn ask_server(
    former: Option<&Login>,
    username: String,
    password: String,
    repeated: Option<String>,
) -> Result<Option<Session>, String> {
    Username::new(&username).map_err(|error| text::name_error(&error))?;
    repeated.as_ref().map(|repeated| check_new_password(&password, repeated)).transpose()?;
    let ended = former.filter(|login| login.standing != LoginStatus::Gone);
    let error =
        match account_api::log_in(username, password, ended.map(|login| login.account.clone()), repeated.is_some())
            .await
        {
            Ok(session) => return Ok(Some(session)),
            Err(error) => error,
        };
    match (error.code(), ended) {
        (Some(code::UNKNOWN_USER), _) => return Ok(None),
        (Some(code::WRONG_PASSWORD), None) => return Err(msg::wrong_password_or_taken().into()),
        (Some(code::ACCOUNT_GONE), Some(login)) => {
            state::records().mark_gone(&login.token).await.map_err(|error| text::client_error(&error))?;
        }
        _ => {}
    }
    Err(text::api_error(&error))
}

/// Gives the server's answer to the device's storage.
pub(super) async fn enter(former: Option<&Login>, session: Session, add_records: bool) -> Result<(), String> {
    let (records, space) = (state::records(), SPACE.peek().id.clone());
    // What the guest has left unstored must be stored before it can come along.
    games::keep_work();
    let _ = journal::replay(&records, &space).await;
    let Session { username, created, token, .. } = session.clone();
    let stored: Result<_, ClientError> = match former {
        Some(login) if login.standing == LoginStatus::Gone => records.move_to(session).await,
        _ => records.log_in(session, Browser.random_id(), add_records).await,
    };
    if let Err(error) = stored {
        let _ = account_api::revoke(&token).await;
        return Err(text::client_error(&error));
    }
    // The page that comes next must already be this account's.
    state::reload().await;
    toast::notice(if created { msg::account_created(&username) } else { msg::welcome_back(&username) }).show();
    wasm_bindgen_futures::spawn_local(quota::request_persistence().map(drop));
    Ok(())
}

#[component]
pub fn LoginPage() -> Element {
    use_title(msg::log_in());
    // A notice that offers to log in has done its job.
    use_effect(toast::clear);
    let (task, recovery_code) = (use_task(), use_signal(|| None::<String>));
    // The form stays until its own login has finished.
    let mut shown = use_hook(|| CopyValue::new(LOGIN()));
    if !task.is_busy() {
        shown.set(LOGIN());
    }
    let standing = shown.cloned().map(|login| login.standing);
    rsx! {
        div { class: "page narrow",
            section { class: "panel login",
                if let Some(code) = recovery_code().filter(|_| standing.is_some()) {
                    h1 { {msg::recovery_title()} }
                    RecoveryCode { code, onclose: |()| drop(navigator().replace(previous_page())) }
                } else if let Some(login) = shown.cloned().filter(|login| login.standing == LoginStatus::Active) {
                    h1 { {msg::logged_in_as(&login.username)} }
                    div { class: "actions",
                        LogOutButton { class: "button" }
                        Link { class: "button primary", to: previous_page(), {msg::carry_on()} }
                    }
                } else {
                    for standing in [standing] {
                        Form { key: "{standing:?}", former: shown.cloned(), task, recovery_code }
                    }
                }
            }
        }
    }
}

/// The choice to take a guest's records along. There is none if there are no records.
#[component]
pub(super) fn AddRecords(is_chosen: Signal<bool>) -> Element {
    let count = SPACE.read().totals.records;
    rsx! {
        if LOGIN.read().is_none() && count > 0 {
            Check { label: msg::add_records(count), hint: msg::will_stay_private().to_owned(), checked: is_chosen(), onchange: move |it| is_chosen.set(it) }
        }
    }
}

#[component]
fn Form(former: Option<Login>, task: Task, recovery_code: Signal<Option<String>>) -> Element {
    let username = use_signal(|| former.as_ref().map(|login| login.username.clone()).unwrap_or_default());
    let (password, repeated, add_records) = (use_signal(String::new), use_signal(String::new), use_signal(|| true));
    // The name that the server has said it does not know. Typing another goes back to logging in.
    let mut unknown_name = use_signal(|| None::<String>);
    let is_new = unknown_name() == Some(username());
    let password_purpose = if is_new { "new-password" } else { "current-password" };
    let standing = former.as_ref().map(|login| login.standing);
    let (title, hint, button) = match standing {
        Some(LoginStatus::Gone) => {
            (msg::move_title(), msg::move_hint(SPACE.read().totals.records), msg::move_records())
        }
        Some(LoginStatus::SignedOut) => (msg::signed_out_title(), msg::expired_hint().into(), msg::log_in()),
        Some(_) => (msg::expired_title(), msg::expired_hint().into(), msg::log_in()),
        None => (msg::login_title(), msg::login_hint().into(), msg::register_or_log_in()),
    };
    let (navigator, button) = (use_navigator(), if is_new { msg::create_account() } else { button });
    let submit = move |event: FormEvent| {
        event.prevent_default();
        let (former, name, password, add_records) = (former.clone(), username(), password(), add_records());
        let (asked_name, repeated) = (name.clone(), is_new.then(|| repeated.cloned()));
        let work = async move {
            let Some(session) = ask_server(former.as_ref(), name, password, repeated).await? else { return Ok(None) };
            enter(former.as_ref(), session.clone(), add_records).await.map(|()| Some(session))
        };
        task.run(work, move |session| match session.map(|session| session.recovery_code) {
            None => unknown_name.set(Some(asked_name)),
            Some(None) => drop(navigator.replace(previous_page())),
            Some(code) => recovery_code.set(code),
        });
    };
    rsx! {
        h1 { "{title}" }
        p { class: "muted", "{hint}" }
        form { onsubmit: submit, onmounted: |event| page::focus_first_field(&event.as_web_event()),
            Field { label: msg::username(), value: username, autocomplete: "username", readonly: standing.is_some_and(|it| it != LoginStatus::Gone) }
            Field { label: msg::password(), value: password, autocomplete: password_purpose }
            if is_new {
                p { class: "note", role: "status", Icon { glyph: Glyph::USER } span { {msg::unknown_name(username.read().trim())} } }
                div { onmounted: |event| page::focus_first_field(&event.as_web_event()),
                    Field { label: msg::repeat_password(), value: repeated, autocomplete: "new-password" }
                }
            }
            AddRecords { is_chosen: add_records }
            Problem { text: task.error() }
            button { class: "button primary wide", r#type: "submit", disabled: task.is_busy(), "{button}" }
        }
        if !is_new && standing != Some(LoginStatus::Gone) {
            Link { class: "button quiet", to: AppRoute::RecoveryPage, {msg::use_recovery_code()} }
        }
        if standing.is_some() {
            div { class: "actions",
                ExportButton {}
                LogOutButton { class: "button" }
            }
        } else if !page::is_secure() {
            p { class: "muted small", {msg::insecure_password()} }
        }
    }
}
