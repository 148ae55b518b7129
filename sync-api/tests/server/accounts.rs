//! Registering, logging in, tokens and throttling.

use serde_json::{Value, json};

use crate::harness::{PASSWORD, Server, upsert};

#[test]
fn an_unknown_name_registers_and_a_known_one_checks_the_password() {
    let server = Server::start(&[]);
    let (_, first) = server.api.session(" Åda ", PASSWORD);
    let (_, second) = server.api.session("A\u{30a}DA", PASSWORD);
    assert_eq!(
        (&first["created"], &second["created"], &second["username"]),
        (&json!(true), &json!(false), &json!("Åda"))
    );
    assert!(first["account"] == second["account"] && first["token"] != second["token"]);
    for (username, password, status, code) in [
        ("åda", "not the password", 401, "wrong_password"),
        ("åda", "short", 401, "wrong_password"),
        ("bo", "short", 400, "invalid_password"),
        ("..", PASSWORD, 400, "invalid_username"),
        ("a\u{1b}[2J", PASSWORD, 400, "invalid_username"),
    ] {
        let (answered, reply) = server.api.session(username, password);
        assert_eq!((answered, reply["error"]["code"].as_str()), (status, Some(code)), "{username:?}");
    }
}

#[test]
fn of_many_who_register_one_name_at_once_one_gets_it() {
    let server = Server::start(&[]);
    let mut statuses: Vec<u16> = std::thread::scope(|scope| {
        let api = &server.api;
        let attempts: Vec<_> =
            (0..6).map(|index| scope.spawn(move || api.session("ada", &format!("password {index}")).0)).collect();
        attempts.into_iter().map(|attempt| attempt.join().unwrap()).collect()
    });
    statuses.sort_unstable();
    assert_eq!(statuses, [200, 401, 401, 401, 401, 401]);
}

#[test]
fn a_login_that_names_its_account_never_registers() {
    let server = Server::start(&[]);
    let (status, _) = server.api.post("/session", json!({"username": "ada", "password": PASSWORD, "account": "00"}));
    assert_eq!((status, &server.api.session("ada", PASSWORD).1["created"]), (404, &json!(true)));
}

#[test]
fn no_secret_reaches_the_database_or_the_log() {
    let mut server = Server::start(&["--log", "debug"]);
    let token = server.api.session("ada", PASSWORD).1["token"].take();
    server.api.with_token(&token).push("c", [upsert(1, "a", "o!")]);
    let (_, refusal) = server.api.post("/session", json!({"username": "ada", "password": 12_345_678}));
    assert!(!refusal.to_string().contains("12345678"));
    server.kill();

    let file = server.database();
    let log = server.log();
    let holds = |secret: &[u8]| file.windows(secret.len()).any(|bytes| bytes == secret);
    let secret = token.as_str().unwrap().rsplit('.').next().unwrap();
    assert!(holds(b"$argon2id$v=19$m=19456,t=2,p=1$"));
    assert!(!holds(PASSWORD.as_bytes()) && !holds(secret.as_bytes()) && !holds(&hex::decode(secret).unwrap()));
    assert!(log.contains("/api/v1/sync/push") && !log.contains(PASSWORD) && !log.contains(secret));
    let is_plain_entry =
        |line: &str| line[..27].ends_with('Z') && ["INFO", "WARN", "DEBUG"].contains(&line[27..33].trim());
    assert!(log.lines().all(is_plain_entry), "{log}");
}

#[test]
fn tokens_can_be_revoked_and_expire() {
    let mut server = Server::start(&[]);
    let (revoked, kept) = (server.api.log_in("ada"), server.api.log_in("ada"));
    assert_eq!(revoked.try_call("DELETE", "/session", Value::Null).unwrap().0, 204);
    assert_eq!([&revoked, &kept, &server.api].map(|api| api.get("/sync/pull").0), [401, 200, 401]);
    server.restart(&[]);
    assert_eq!(kept.at(&server).get("/sync/pull").0, 200);
    server.restart(&["--token-lifetime", "1ms"]);
    assert_eq!(kept.at(&server).get("/sync/pull").0, 401);
}

#[test]
fn a_token_opens_only_its_own_account() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.session("ada", PASSWORD).1, server.api.session("bo", PASSWORD).1);
    let spliced =
        bo["token"].as_str().unwrap().replace(bo["account"].as_str().unwrap(), ada["account"].as_str().unwrap());
    assert_eq!(server.api.with_token(&spliced.into()).get("/sync/pull").0, 401);
}

#[test]
fn guessing_is_throttled_by_the_address_that_the_proxy_saw() {
    let server = Server::start(&["--proxies", "1", "--guesses-per-user", "2", "--registrations", "2"]);
    let from = |hops: &str| server.api.with_header("x-forwarded-for", hops);
    assert_eq!(["ada", "bo", "cy"].map(|name| from("192.0.2.1").session(name, PASSWORD).0), [200, 200, 429]);
    // The address that the client itself puts first in the header changes nothing.
    let guesses = ["203.0.113.1", "203.0.113.2", "203.0.113.3"]
        .map(|claim| from(&format!("{claim}, 192.0.2.9")).session("ada", "a guess").0);
    assert_eq!(guesses, [401, 401, 429]);
    assert_eq!(from("192.0.2.9").session("ada", PASSWORD).0, 429);
    assert_eq!([(); 4].map(|()| from("192.0.2.1").session("ada", PASSWORD).0), [200; 4]);
}

#[test]
fn a_class_on_one_address_can_all_register_mistype_and_log_in_at_once() {
    let server = Server::start(&[]);
    std::thread::scope(|scope| {
        for pupil in 0..35 {
            let api = &server.api;
            scope.spawn(move || {
                let statuses =
                    [PASSWORD, "a typo", PASSWORD].map(|password| api.session(&format!("pupil {pupil}"), password).0);
                assert_eq!(statuses, [200, 401, 200]);
            });
        }
    });
}

#[test]
fn a_deleted_account_leaves_nothing_and_frees_its_name() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    ada.push("c", [upsert(1, "of ada", "o!")]);
    bo.push("c", [upsert(1, "of bo", "o!")]);
    assert_eq!(ada.post("/account/delete", json!({"password": PASSWORD})).0, 204);
    assert_eq!(ada.get("/sync/pull").0, 401);
    assert_eq!(crate::harness::texts(&server.api.get("/records?kind=life").1["records"], "name"), ["of bo"]);
    assert!(server.api.log_in("ada").names().is_empty());
}
