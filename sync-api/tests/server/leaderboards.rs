//! Leaderboards, and the replays that they rest on.

use serde_json::{Value, json};
use tessera_engine::blocks::{Mode, bot, record as blocks};
use tessera_engine::day_of;

use crate::harness::{Api, Server, consent, texts, with};

fn result(seq: u64, mode: Mode, seed: u64) -> Value {
    let replay = bot::play(mode, seed).unwrap();
    let body = blocks::encode("id", &replay, &replay.play().unwrap());
    let name = format!("game {seed}");
    json!({"seq": seq, "op": "upsert", "kind": "blocks", "name": name, "visibility": "public", "body": body})
}

fn board(api: &Api, name: &str) -> Vec<(String, u64)> {
    let entries = api.get(&format!("/leaderboard?kind=blocks&board={name}")).1["entries"].take();
    texts(&entries, "owner")
        .into_iter()
        .zip(entries.as_array().unwrap().iter().map(|entry| entry["figure"].as_u64().unwrap()))
        .collect()
}

#[test]
fn each_player_who_opted_in_is_listed_with_their_best_public_result() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    let mut games: Vec<_> = (1..=4).map(|seed| result(0, Mode::Sprint, seed)).collect();
    let time = |game: &Value| game["body"]["duration_ms"].as_u64().unwrap();
    games.sort_by_key(time);
    let game = |place: usize, seq: u64| with(games[place].clone(), "seq", seq);
    let line = |owner: &str, place: usize| (owner.to_owned(), time(&games[place]));

    let made = ada.push("a", [consent(1, "on"), game(3, 2), game(1, 3), with(game(0, 4), "visibility", "private")]);
    bo.push("b", [game(2, 1)]);
    assert_eq!(board(&bo, "sprint"), [line("ada", 1)]);
    bo.push("b", [consent(2, "on")]);
    assert_eq!(board(&bo, "sprint"), [line("ada", 1), line("bo", 2)]);

    ada.push(
        "a",
        [json!({"seq": 5, "op": "delete", "kind": "blocks", "name": games[1]["name"], "base": made[2]["rev"]})],
    );
    assert_eq!(board(&bo, "sprint"), [line("bo", 2), line("ada", 3)]);
    bo.push("b", [consent(3, "off"), game(0, 4)]);
    assert_eq!(board(&bo, "sprint"), [line("ada", 3)]);
    // Opting out made the earlier replay private. The later one is public because its own change published it.
    assert_eq!(
        texts(&bo.get("/records?kind=blocks&user=bo").1["records"], "name"),
        [games[0]["name"].as_str().unwrap()]
    );
    assert_eq!(ada.post("/account/delete", json!({"password": crate::harness::PASSWORD})).0 / 100, 2);
    assert_eq!(board(&bo, "sprint"), []);
}

#[test]
fn an_edited_score_is_refused_and_a_daily_game_counts_only_on_its_day() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let today = day_of(std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64);
    let (honest, mut edited) = (result(3, Mode::Daily, today), result(2, Mode::Ultra, 1));
    edited["body"]["score"] = json!(1_000_000);
    let results = ada.push(
        "a",
        [consent(1, "on"), edited, honest.clone(), result(4, Mode::Daily, today + 9), result(5, Mode::Zen, 5)],
    );
    assert_eq!(texts(&results, "status"), ["applied", "rejected", "applied", "applied", "applied"]);
    assert!(results[1]["reason"].as_str().unwrap().contains("playing it gives"));
    assert_eq!(board(&ada, &format!("daily-{today}")), [("ada".into(), honest["body"]["score"].as_u64().unwrap())]);
    for name in ["ultra", "zen", &format!("daily-{}", today + 9)] {
        assert_eq!(board(&ada, name), []);
    }
}

#[test]
fn a_game_that_took_no_time_is_on_no_board() {
    let server = Server::start(&[]);
    let mut replay = bot::play(Mode::Sprint, 1).unwrap();
    for input in &mut replay.inputs {
        input.0 = 0;
    }
    let instant =
        with(result(2, Mode::Sprint, 1), "body", json!(blocks::encode("id", &replay, &replay.play().unwrap())));
    assert_eq!((&instant["body"]["completed"], &instant["body"]["duration_ms"]), (&json!(true), &json!(0)));
    server.api.log_in("ada").push("a", [consent(1, "on"), instant]);
    assert_eq!(board(&server.api, "sprint"), []);
}
