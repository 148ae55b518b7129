//! Accounts that survive a typo, a forgotten password and an impostor's name.

use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Server, find};

fn recover(api: &Api, code: &str, password: &str) -> (u16, Value) {
    api.post("/recovery", json!({"username": "Ada", "code": code, "password": password}))
}

fn code_in(answer: &Value) -> &str {
    answer["recovery_code"].as_str().unwrap()
}

#[test]
fn a_recovery_code_is_stored_hashed_works_once_and_signs_out_the_other_devices() {
    let server = Server::start(&[]);
    let first = server.api.session("ada", PASSWORD).1;
    let ada = server.api.with_token(&first["token"]);
    let code = code_in(&first);
    assert!(server.api.session("ada", PASSWORD).1["recovery_code"].is_null());
    let stored = [server.database(), server.log().into_bytes()].concat();
    assert_eq!([find(&stored, code), find(&stored, &code.replace('-', ""))], [None, None]);

    assert_eq!(recover(&server.api, code, "short").0, 400);
    let (status, second) =
        recover(&server.api, &format!(" {} ", code.to_lowercase().replace('-', " ")), "a new password");
    assert_eq!((status, &second["account"]), (200, &first["account"]));
    let signed_out = ada.get("/sync/pull");
    assert_eq!((signed_out.0, &signed_out.1["expired"]), (401, &Value::Null));
    assert_eq!([PASSWORD, "a new password"].map(|password| server.api.session("ada", password).0), [401, 200]);
    assert_eq!([code, code_in(&second)].map(|code| recover(&server.api, code, PASSWORD).0), [401, 200]);
}

#[test]
fn renewing_the_code_needs_the_password_and_guesses_share_its_throttle() {
    let server = Server::start(&["--guesses-per-user", "3"]);
    let first = server.api.session("ada", PASSWORD).1;
    let ada = server.api.with_token(&first["token"]);
    assert_eq!(ada.post("/account/recovery", json!({"password": "not the password"})).0, 401);
    let renewed = ada.post("/account/recovery", json!({ "password": PASSWORD })).1;
    let tries = [code_in(&first), "", code_in(&renewed)];
    assert_eq!(tries.map(|code| recover(&server.api, code, PASSWORD).0), [401, 401, 429]);
}

#[test]
fn a_password_that_the_operator_sets_ends_the_recovery_code() {
    let server = Server::start(&[]);
    let first = server.api.session("ada", PASSWORD).1;
    server.succeed(&["reset-password", "ada"], PASSWORD);
    assert_eq!(recover(&server.api, code_in(&first), PASSWORD).0, 401);
    assert_eq!(server.api.log_in("ada").get("/account").1["has_recovery_code"], false);
}

#[test]
fn an_unknown_name_is_not_registered_if_the_client_asks_first() {
    let server = Server::start(&[]);
    let ask = || server.api.post("/session", json!({"username": "miaa", "password": PASSWORD, "register": false}));
    assert_eq!([ask().1, ask().1].map(|mut answer| answer["error"]["code"].take()), ["unknown_user"; 2]);
}

#[test]
fn new_names_that_hide_a_character_or_pass_for_another_are_refused() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let refusal = |name| server.api.session(name, PASSWORD).1["error"]["code"].take();
    assert_eq!(["ada\u{200b}", "\u{430}da"].map(refusal), ["invisible_name", "confusable_name"]);
    server.fail(&["reset-password", "--create", "\u{430}da"], PASSWORD, "looks too much like");
    server.fail(&["play", &server.gomoku(), "--name", "\u{430}da"], "enter 1\n", "belongs to an account");
    ada.post("/account/delete", json!({ "password": PASSWORD }));
    assert_eq!(refusal("\u{430}da"), Value::Null);
}
