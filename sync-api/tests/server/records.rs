//! Push, pull and the public lists, as a simple script uses them.

use serde_json::{Value, json};

use crate::harness::{Server, texts, upsert, with};

#[test]
fn a_script_can_push_update_delete_and_pull() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let made = ada.push("script", [upsert(1, " glider ", "x = 3, y = 3\nbo$2bo$3o!"), upsert(2, "old", "o!")]);
    let cursor = ada.get("/sync/pull").1["cursor"].take();
    let delete = json!({"seq": 4, "op": "delete", "kind": "life", "name": "old", "base": made[1]["rev"]});
    let changed = ada.push("script", [with(upsert(3, "glider", "2o!"), "base", made[0]["rev"].clone()), delete]);
    assert_eq!(texts(&changed, "status"), ["applied", "applied"]);

    let page = ada.get(&format!("/sync/pull?cursor={}", cursor.as_str().unwrap())).1;
    let (glider, old) = (&page["changes"][0], &page["changes"][1]);
    assert_eq!(
        (&glider["name"], &glider["body"], &glider["rev"]),
        (&json!("glider"), &json!({"v": 1, "rle": "2o!"}), &changed[0]["rev"])
    );
    assert_eq!((&old["deleted"], &old["body"], &page["more"]), (&json!(true), &Value::Null, &json!(false)));
}

#[test]
fn a_repeat_gets_its_original_outcome_even_after_a_restart() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let changes = [upsert(1, "a", "o!"), with(upsert(2, "a", "2o!"), "base", "stale"), upsert(3, "b", "junk")];
    let outcomes = ada.push("c", changes.clone());
    assert_eq!(texts(&outcomes, "status"), ["applied", "conflict", "rejected"]);
    let before = ada.get("/sync/pull").1;
    let copy = &before["changes"][1];
    assert_eq!(
        (&copy["name"], &copy["conflict_of"], &copy["visibility"]),
        (&outcomes[1]["copy"], &json!("a"), &json!("private"))
    );

    server.restart(&[]);
    let ada = ada.at(&server);
    assert_eq!(ada.push("c", changes), outcomes);
    assert_eq!(ada.push("c", [upsert(1, "another change", "o!")])[0]["code"], "sequence_reused");
    assert_eq!(ada.get("/sync/pull").1, before);
}

#[test]
fn old_receipts_go_and_their_changes_are_still_not_applied_twice() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let change = |seq: u64| {
        let body = json!({"v": 1, "value": seq});
        json!({"seq": seq, "op": "upsert", "kind": "setting", "name": "theme", "body": body})
    };
    for batch in 0..3 {
        ada.push("c", (1..=5_000).map(|index| change(batch * 5_000 + index)));
    }
    assert_eq!(texts(&ada.push("c", [change(1), change(14_000)]), "status"), ["rejected", "applied"]);
    assert_eq!(ada.get("/sync/pull").1["changes"][0]["body"]["value"], 15_000);
}

#[test]
fn each_bad_change_is_rejected_alone_with_its_cause() {
    let server = Server::start(&["--max-body", "100"]);
    let ada = server.api.log_in("ada");
    let cases = [
        (upsert(1, "a", "bo$2b?"), "line 1, column 6"),
        (upsert(2, "a", &"o".repeat(100)), "the limit is 100"),
        (upsert(3, "..", "o!"), "cannot be"),
        (upsert(4, &"x".repeat(101), "o!"), "longer than 100"),
        (with(upsert(5, "a", "o!"), "kind", "chess"), "unknown"),
        (with(upsert(6, "a", "o!"), "op", "replace"), "unknown variant `replace`"),
        (with(upsert(7, "a", "o!"), "body", Value::Null), "needs a body"),
        (with(upsert(8, "a", "o!"), "body", json!({"v": 9})), "version 9 is newer"),
    ];
    let results = ada.push("c", cases.iter().map(|case| case.0.clone()).chain([upsert(9, "good", "o!")]));
    for (index, (_, cause)) in cases.iter().enumerate() {
        assert!(
            results[index]["status"] == "rejected" && results[index]["reason"].as_str().unwrap().contains(cause),
            "{}",
            results[index]
        );
    }
    assert_eq!(ada.names(), ["good"]);
}

#[test]
fn the_usual_limits_hold_and_are_named() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let sized =
        |seq, bytes: usize| upsert(seq, "large", &format!("o!{}", " ".repeat(bytes - r#"{"v":1,"rle":"o!"}"#.len())));
    assert!(ada.push("c", [sized(1, (8 << 20) + 1)])[0]["reason"].as_str().unwrap().contains("8388608"));
    assert_eq!(ada.push("c", [sized(2, 8 << 20)])[0]["status"], "applied");
    for (changes, limit) in
        [(vec![sized(3, 8 << 20), sized(4, 8 << 20)], "16777216"), (vec![upsert(5, "a", "o!"); 5_001], "5000")]
    {
        let (status, reply) = ada.post("/sync/push", json!({"client": "c", "changes": changes}));
        assert!(status == 413 && reply["error"]["message"].as_str().unwrap().contains(limit), "{reply}");
    }
    assert!(server.api.get("/records?kind=life").1["records"][0].get("body").is_none());
}

#[test]
fn a_full_account_refuses_growth_until_there_is_room() {
    let server = Server::start(&["--max-account", "1000"]);
    let ada = server.api.log_in("ada");
    let rev = ada.push("c", [upsert(1, "a", &"ob".repeat(300))])[0]["rev"].take();
    let second = json!({"client": "c", "changes": [upsert(2, "b", &"ob".repeat(300))]});
    let (status, reply) = ada.post("/sync/push", second.clone());
    assert_eq!((status, &reply["error"]["code"]), (507, &json!("account_full")));
    ada.push("c", [json!({"seq": 3, "op": "delete", "kind": "life", "name": "a", "base": rev})]);
    assert_eq!(ada.post("/sync/push", second).1["results"][0]["status"], "applied");
}

#[test]
fn nobody_reads_private_records_or_writes_anothers() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    let made = ada.push("c", [upsert(1, "open", "o!"), with(upsert(2, "secret", "o!"), "visibility", "private")]);
    bo.push(
        "c",
        [json!({"seq": 1, "op": "delete", "kind": "life", "name": "open", "base": made[0]["rev"], "owner": "ada"})],
    );
    let read = |name: &str| bo.get(&format!("/record?kind=life&user=ADA&name={name}"));
    assert_eq!((&read("open").1["body"]["rle"], &read("open").1["owner"]), (&json!("o!"), &json!("ada")));
    assert_eq!((read("secret").0, read("secret")), (404, read("none")));
    assert_eq!(texts(&bo.get("/records?kind=life&user=ada").1["records"], "name"), ["open"]);
    assert!(!bo.names().contains(&"secret".into()));

    ada.push("c", [with(with(upsert(3, "open", "o!"), "visibility", "private"), "base", made[0]["rev"].clone())]);
    assert_eq!((read("open").0, &bo.get("/records?kind=life").1["records"]), (404, &json!([])));
}

#[test]
fn lists_page_newest_first_and_a_future_time_pins_nothing() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    bo.push("c", [with(upsert(1, "future", "o!"), "created", u64::MAX)]);
    std::thread::sleep(std::time::Duration::from_millis(2));
    ada.push("c", (1..=7).map(|seq| upsert(seq, &seq.to_string(), "o!")));
    for (user, expected) in [("", "7 6 5|4 3 2|1 future"), ("ada", "7 6 5|4 3 2|1"), ("nobody", "")] {
        let mut pages = Vec::new();
        let mut cursor = json!("");
        while let Some(next) = cursor.as_str() {
            let mut page = server.api.get(&format!("/records?kind=life&limit=3&user={user}&cursor={next}")).1;
            pages.push(texts(&page["records"], "name").join(" "));
            cursor = page["cursor"].take();
        }
        assert_eq!(pages.join("|"), expected);
    }
}

#[test]
fn every_failure_of_the_api_is_json() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    for (method, path, body, status) in [
        ("GET", "/api/v2/anything", &b""[..], 404),
        ("PUT", "/api/v1/session", b"", 405),
        ("POST", "/api/v1/sync/push", b"\xff{", 400),
        ("POST", "/api/v1/sync/push", br#"{"client":"c","changes":[{"op":"delete"}]}"#, 400),
        ("GET", "/api/v1/records?kind=life&cursor=%00", b"", 400),
    ] {
        let response = ada.send(method, path, body).unwrap();
        let reply: Value = serde_json::from_slice(response.body()).unwrap();
        assert!(response.status() == status && reply["error"]["message"].is_string(), "{method} {path}: {reply}");
        assert_eq!(response.headers()["cache-control"], "no-store");
    }
}

#[test]
fn a_short_push_cannot_make_the_server_read_without_end() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("c", [upsert(1, "large", &format!("o!{}", " ".repeat(4 << 20)))]);
    let stale: Vec<Value> =
        (2..5_000).map(|seq| json!({"seq": seq, "op": "delete", "kind": "life", "name": "large"})).collect();
    assert_eq!(ada.post("/sync/push", json!({"client": "c", "changes": stale})).0, 413);
}
