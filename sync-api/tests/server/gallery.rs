//! Searching public songs, and the operator's way to take a record out of view.

use serde_json::{Value, json};

use crate::harness::{Api, Server, texts, upsert, wait_until, with};

fn song(seq: u64, name: &str, text: &str) -> Value {
    with(with(upsert(seq, name, ""), "kind", "piano-song"), "body", json!({"v": 1, "text": text}))
}

fn found(api: &Api, query: &str) -> Vec<String> {
    let mut names = texts(&api.get(&format!("/records?kind=piano-song&{query}")).1["records"], "name");
    names.sort();
    names
}

#[test]
fn songs_are_found_by_words_difficulty_and_author() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo-bo"));
    let storm = format!("title: Storm\n1=C tempo=200\n{}", "(1 2 3 4 5 6 7 1')__ ".repeat(500));
    let secret = with(song(3, "secret storm", &storm), "visibility", "private");
    let pushed = ada.push("a", [song(1, "walk", "title: 茉莉花\n1=C\n1 2 3 4"), song(2, "run", &storm), secret]);
    bo.push("b", [song(1, "Café", "1=C\n5"), song(2, "a slip", "1=C\n9")]);
    let searches: [(&str, &[&str]); 7] = [
        ("", &["Café", "run", "walk"]),
        ("q=STORM", &["run"]),
        ("q=%E8%8C%89%E8%8E%89", &["walk"]),
        ("q=cafe+bo-bo", &["Café"]),
        ("difficulty=expert", &["run"]),
        ("difficulty=easy&user=ada", &["walk"]),
        ("q=storm&limit=1", &["run"]),
    ];
    for (query, names) in searches {
        assert_eq!(found(&server.api, query), names, "{query}");
    }
    let large = &server.api.get("/records?kind=piano-song&q=run").1["records"][0];
    assert_eq!((&large["card"]["title"], &large["body"]), (&json!("Storm"), &Value::Null));
    assert_eq!(server.api.get("/records?kind=piano-song&difficulty=absurd").0, 400);

    ada.push("a", [with(song(4, "run", "title: Calm\n1=C\n1"), "base", pushed[1]["rev"].clone())]);
    assert_eq!([found(&server.api, "q=storm").len(), found(&server.api, "q=calm&difficulty=easy").len()], [0, 1]);
}

#[test]
fn the_gallery_is_ordered_by_publishing_and_not_by_creating_or_saving() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let old = || with(song(0, "old", "1=C\n1"), "created", 1);
    let made = ada.push("a", [with(with(old(), "seq", 1), "visibility", "private"), song(2, "new", "1=C\n2")]);
    let after_next_millisecond = |change: Value| {
        let start = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis();
        wait_until("the clock moves", || std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() > start);
        ada.push("a", [change]);
    };
    after_next_millisecond(with(with(old(), "seq", 3), "base", made[0]["rev"].clone()));
    after_next_millisecond(with(song(4, "new", "1=C\n3"), "base", made[1]["rev"].clone()));
    for query in ["", "&user=ada"] {
        let records = server.api.get(&format!("/records?kind=piano-song{query}")).1["records"].take();
        assert_eq!(texts(&records, "name"), ["old", "new"]);
        assert!(records[0]["published"].as_u64() > records[1]["published"].as_u64());
    }
}

#[test]
fn a_long_search_goes_on_from_an_empty_page() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("a", [with(song(1, "needle", "1=C\n1"), "created", 1)]);
    ada.push("b", (1..=5000).map(|seq| song(seq, &format!("hay {seq}"), "")));
    let page = server.api.get("/records?kind=piano-song&q=needle").1;
    assert_eq!(page["records"], json!([]));
    assert_eq!(found(&server.api, &format!("q=needle&cursor={}", page["cursor"].as_str().unwrap())), ["needle"]);
}

#[test]
fn the_operator_unpublishes_any_record_and_its_owner_keeps_it() {
    let mut server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    ada.push("a", [song(1, "rude", "1=C\n1"), song(2, "fine", "1=C\n1"), upsert(3, "rude", "o!")]);
    assert!(server.succeed(&["unpublish", "piano-song", "ADA", "rude"], "").contains("no longer public"));
    assert_eq!(found(&server.api, ""), ["fine"]);
    server.fail(&["unpublish", "piano-song", "ada", "rude"], "", "there is no public piano-song \"rude\" of ada");
    server.fail(&["unpublish", "tune", "ada", "rude"], "", "\"tune\" is not one of the kinds");

    server.kill();
    server.succeed(&["unpublish", "life", "ada", "rude"], "");
    server.restart(&[]);
    assert_eq!(server.api.get("/records?kind=life").1["records"], json!([]));
    let pulled = ada.at(&server).get("/sync/pull").1;
    assert_eq!(texts(&pulled["changes"], "visibility"), ["public", "private", "private"]);
    assert_eq!(pulled["changes"][1]["body"]["text"], "1=C\n1");
}
