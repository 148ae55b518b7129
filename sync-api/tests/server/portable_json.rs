//! No record can make a public answer unreadable for other programs.

use redb::{ReadableTable, TableDefinition};
use serde_json::{Value, json};

use crate::harness::{Api, Server, texts, upsert, with};

/// Pushes public boards whose bodies have a further field with this JSON, and returns the results.
fn push_with_extras(api: &Api, extras: &[&str]) -> Value {
    let change = |(seq, extra): (u64, &&str)| {
        let body = format!(r#"{{"v":1,"rle":"o!","extra":{extra}}}"#);
        with(upsert(seq, &seq.to_string(), ""), "body", "BODY").to_string().replace(r#""BODY""#, &body)
    };
    let changes: Vec<String> = (1..).zip(extras).map(change).collect();
    let push = format!(r#"{{"client":"c","changes":[{}]}}"#, changes.join(","));
    let response = api.send("POST", "/api/v1/sync/push", push.as_bytes()).unwrap();
    serde_json::from_slice::<Value>(response.body()).unwrap()["results"].take()
}

fn nested(depth: usize) -> String {
    format!("{}0{}", r#"{"a":"#.repeat(depth), "}".repeat(depth))
}

#[test]
fn a_body_that_other_readers_would_refuse_is_rejected_with_the_cause_and_the_place() {
    let server = Server::start(&[]);
    let cases = [
        (r#""a\udc80""#, "half of a surrogate pair, and so is no character, at byte 29"),
        (r#"{"\ud83d":1}"#, "surrogate"),
        (&nested(100), "nested more than 100 deep"),
        (&nested(50_000), "nested more than 100 deep"),
        (&"9".repeat(4_400), "range of 64-bit floating point"),
        ("-1e999", "range of 64-bit floating point"),
    ];
    let results = push_with_extras(&server.api.log_in("ada"), &cases.map(|(extra, _)| extra));
    assert_eq!(texts(&results, "code"), ["invalid"; 6]);
    for (reason, (_, cause)) in texts(&results, "reason").iter().zip(cases) {
        assert!(reason.contains(cause), "{reason}");
    }
}

#[test]
fn a_body_that_is_merely_odd_is_accepted_and_listed() {
    let server = Server::start(&[]);
    let extras = [r#""\ud83c\udfb9 \u0000 \\ud800""#, &nested(99), r#"{"a":1,"a":2}"#, "[1e308,1e-999]"];
    assert_eq!(texts(&push_with_extras(&server.api.log_in("ada"), &extras), "status"), ["applied"; 4]);
    assert_eq!(server.api.get("/records?kind=life").1["records"][3]["body"]["extra"], "🎹 \0 \\ud800");
}

/// Replaces a text in every row of a stopped server's database.
fn replace_in_database(server: &Server, old: &str, new: &str) {
    let database = redb::Database::open(server.path("data/tessera.redb")).unwrap();
    let transaction = database.begin_write().unwrap();
    let mut table = transaction.open_table(TableDefinition::<&[u8], &[u8]>::new("accounts")).unwrap();
    let rows = table.iter().unwrap().map(Result::unwrap);
    let rows: Vec<_> = rows.map(|(key, value)| (key.value().to_vec(), value.value().to_vec())).collect();
    for (key, value) in rows {
        if let Some(text) = String::from_utf8(value).ok().filter(|text| text.contains(old)) {
            table.insert(&key[..], text.replace(old, new).as_bytes()).unwrap();
        }
    }
    drop(table);
    transaction.commit().unwrap();
}

#[test]
fn a_flawed_body_that_is_already_stored_is_whole_for_its_owner_and_mended_for_the_public() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    push_with_extras(&ada, &[r#""to be replaced""#]);
    server.stop();
    let flawed = format!(r#"["x\udead", 1e400, {}]"#, nested(300));
    replace_in_database(&server, r#""to be replaced""#, &flawed);
    server.restart(&[]);

    let listed = server.api.get("/records?kind=life").1["records"][0]["body"].take();
    assert_eq!(listed, server.api.get("/record?kind=life&user=ada&name=1").1["body"]);
    assert_eq!(
        [&listed["rle"], &listed["extra"][0], &listed["extra"][1]],
        [&json!("o!"), &json!("x\u{fffd}"), &json!(null)]
    );
    let pulled = ada.at(&server).send("GET", "/api/v1/sync/pull", b"").unwrap().into_body();
    assert!(String::from_utf8(pulled).unwrap().contains(&flawed));
}
