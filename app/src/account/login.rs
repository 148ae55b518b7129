//! The login page, for a guest, an expired login, and an account that the server has lost.

use dioxus::prelude::*;
use dioxus_web::WebEventExt;
use futures_util::FutureExt;
use tessera_app::platform::memo::Memo;
use tessera_app::platform::net::Browser;
use tessera_app::platform::{page, quota};
use tessera_engine::account::{Session, Username};
use tessera_engine::sync::client::{ClientError, Host, Login, Standing};
use tessera_engine::sync::wire::code;

use super::api;
use super::logout::LogOutButton;
use crate::records::transfer::ExportButton;
use crate::shell::Route;
use crate::shell::state::{self, LOGIN, SPACE};
use crate::text::{self, msg};
use crate::ui::{Check, Field, Problem, toast, use_task, use_title};

const RETURN_MEMO: &str = "return-to";

/// Notes where a login should lead back to.
pub fn remember_page(route: &Route) {
    Memo::Tab.set(RETURN_MEMO, Some(&route.to_string()));
}

fn previous_page() -> Route {
    Memo::Tab.get(RETURN_MEMO).and_then(|address| address.parse().ok()).unwrap_or(Route::Home {})
}

/// Asks the server, and then gives its answer to the device's storage.
async fn log_in(former: Option<Login>, username: String, password: String, add_records: bool) -> Result<(), String> {
    Username::new(&username).map_err(|error| text::name_error(&error))?;
    let records = state::records();
    let expired = former.as_ref().filter(|login| login.standing == Standing::Expired);
    let session = match api::log_in(username, password, expired.map(|login| login.account.clone())).await {
        Ok(session) => session,
        Err(error) => {
            if let Some(login) = expired.filter(|_| error.code() == Some(code::ACCOUNT_GONE)) {
                records.mark_gone(&login.token).await.map_err(|error| text::client_error(&error))?;
            }
            return Err(text::api_error(&error));
        }
    };
    let Session { username, created, token, .. } = session.clone();
    let stored: Result<_, ClientError> = match former {
        Some(login) if login.standing == Standing::Gone => records.move_to(session).await,
        _ => records.log_in(session, Browser.random_id(), add_records).await,
    };
    if let Err(error) = stored {
        let _ = api::revoke(&token).await;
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
    let task = use_task();
    // The form stays until its own login has finished.
    let mut shown = use_hook(|| CopyValue::new(LOGIN()));
    if !task.is_busy() {
        shown.set(LOGIN());
    }
    let standing = shown.cloned().map(|login| login.standing);
    rsx! {
        div { class: "page narrow",
            section { class: "panel login",
                if let Some(login) = shown.cloned().filter(|login| login.standing == Standing::Active) {
                    h1 { {msg::logged_in_as(&login.username)} }
                    div { class: "actions",
                        LogOutButton { class: "button" }
                        Link { class: "button primary", to: previous_page(), {msg::carry_on()} }
                    }
                } else {
                    for standing in [standing] {
                        Form { key: "{standing:?}", former: shown.cloned(), task }
                    }
                }
            }
        }
    }
}

#[component]
fn Form(former: Option<Login>, task: crate::ui::Task) -> Element {
    let username = use_signal(|| former.as_ref().map(|login| login.username.clone()).unwrap_or_default());
    let (password, mut add_records) = (use_signal(String::new), use_signal(|| true));
    let (standing, totals) = (former.as_ref().map(|login| login.standing), SPACE.read().totals);
    let (title, hint, button) = match standing {
        Some(Standing::Gone) => (msg::move_title(), msg::move_hint(totals.records), msg::move_records()),
        Some(_) => (msg::expired_title(), msg::expired_hint().into(), msg::log_in()),
        None => (msg::login_title(), msg::login_hint().into(), msg::register_or_log_in()),
    };
    let navigator = use_navigator();
    let submit = move |event: FormEvent| {
        event.prevent_default();
        task.run(log_in(former.clone(), username(), password(), add_records()), move |()| {
            drop(navigator.replace(previous_page()))
        });
    };
    rsx! {
        h1 { "{title}" }
        p { class: "muted", "{hint}" }
        form { onsubmit: submit, onmounted: |event| page::focus_first_field(&event.as_web_event()),
            Field { label: msg::username(), value: username, autocomplete: "username", readonly: standing == Some(Standing::Expired) }
            Field { label: msg::password(), value: password, autocomplete: "current-password" }
            if standing.is_none() && totals.records > 0 {
                Check { label: msg::add_records(totals.records), hint: msg::will_be_public(totals.public), checked: add_records(), onchange: move |it| add_records.set(it) }
            }
            Problem { text: task.error() }
            button { class: "button primary wide", r#type: "submit", disabled: task.is_busy(), "{button}" }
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
