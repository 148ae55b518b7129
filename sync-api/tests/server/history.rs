//! Earlier versions, the trash, and erasing from the file.

use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Server, delete, find, texts, upsert, wait_until, with};

/// Saves versions of a board one after the other, and returns the last revision.
fn save_versions(api: &Api, name: &str, patterns: impl IntoIterator<Item = String>) -> Value {
    let mut rev = Value::Null;
    for (seq, rle) in (1..).zip(patterns) {
        rev = api.push(name, [with(upsert(seq, name, &rle), "base", rev)])[0]["rev"].take();
    }
    rev
}

fn history(api: &Api, name: &str) -> Vec<String> {
    let mut patterns = Vec::new();
    let mut page = json!({"cursor": ""});
    while let Some(cursor) = page["cursor"].as_str() {
        page = api.get(&format!("/history?kind=life&name={name}&cursor={cursor}")).1;
        patterns.extend(
            page["versions"].as_array().unwrap().iter().map(|old| old["body"]["rle"].as_str().unwrap().to_owned()),
        );
    }
    patterns
}

fn trash(api: &Api) -> Vec<String> {
    texts(&api.get("/trash").1["versions"], "name")
}

#[test]
fn only_the_owner_sees_earlier_versions_newest_first_also_once_the_record_is_deleted() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let rev = save_versions(&ada, "a", (1..=40).map(|count| format!("{count}o!")));
    assert_eq!((history(&ada, "a"), trash(&ada)), ((1..40).rev().map(|count| format!("{count}o!")).collect(), vec![]));
    let tombstone = ada.push("deleting", [delete(1, "a", &rev)])[0]["rev"].take();
    assert_eq!((history(&ada, "a")[0].as_str(), trash(&ada)), ("40o!", vec!["a".into()]));
    assert_eq!((history(&server.api.log_in("bo"), "a").len(), server.api.get("/history?kind=life&name=a").0), (0, 401));

    ada.push("restoring", [with(upsert(1, "a", "40o!"), "base", tombstone)]);
    assert!(trash(&ada).is_empty());
}

#[test]
fn history_gives_way_before_a_live_record_is_refused() {
    let server = Server::start(&["--max-account", "10KB"]);
    let ada = server.api.log_in("ada");
    let large = |count: usize| format!("{}!", "ob".repeat(1_000 + count));
    save_versions(&ada, "a", (0..3).map(large));
    assert_eq!(history(&ada, "a").len(), 2);
    assert_eq!(
        texts(&ada.push("more", (1..=3).map(|seq| upsert(seq, &seq.to_string(), &large(0)))), "status"),
        ["applied"; 3]
    );
    assert!(history(&ada, "a").is_empty());
}

#[test]
fn what_is_deleted_for_good_leaves_the_file_while_the_server_runs() {
    let server = Server::start(&["--erase-delay", "100ms", "--backups", "off"]);
    let ada = server.api.log_in("ada");
    let rev = save_versions(&ada, "a", ["#C first secret\no!".into(), "#C second secret\no!".into()]);
    ada.push("keeping", [upsert(1, "kept", "o!")]);
    assert!(find(&server.database(), "secret").is_some());
    ada.push("erasing", [with(delete(1, "a", &rev), "intent", json!({"erases_history": true}))]);
    assert!(history(&ada, "a").is_empty());
    wait_until("the versions left the file", || find(&server.database(), "secret").is_none());

    ada.push("keeping", [upsert(2, "later", "o!")]);
    assert_eq!(ada.names(), ["kept", "a", "later"]);
    server.fail(&["serve", "--listen", "127.0.0.1:0"], "", "in use by another process");
}

#[test]
fn a_deleted_account_leaves_the_file_by_the_next_start_and_its_room_is_given_back() {
    let mut server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada-lovelace"), server.api.log_in("bo"));
    bo.push("b", [upsert(1, "kept", "o!")]);
    let padding = "ob".repeat(500);
    ada.push("a", (1..=3_000).map(|seq| upsert(seq, &format!("secret {seq}"), &format!("#C secret\n{padding}!"))));
    let full_bytes = server.database().len();
    assert_eq!(ada.post("/account/delete", json!({ "password": PASSWORD })).0, 204);
    server.restart(&[]);
    let file = server.database();
    assert_eq!([find(&file, "secret"), find(&file, "lovelace")], [None, None]);
    assert!(file.len() < full_bytes / 2, "{} of {full_bytes} bytes", file.len());
    assert_eq!(bo.at(&server).names(), ["kept"]);
}
