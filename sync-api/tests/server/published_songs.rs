//! A Piano result contains its song, and must not show one that is private.

use std::rc::Rc;

use serde_json::{Value, json};
use tessera_engine::piano::{Chart, Hands, Input, Run, Setup, campaign, notation, record, replay};

use crate::harness::{Api, PASSWORD, Server, consent, read_status, texts, with};

const WALK: &str = "1=C\n1 2 3 4 5 6 7 1' 7 6 5 4";

fn song(seq: u64, name: &str, text: &str, visibility: &str) -> Value {
    let body = json!({"v": 1, "text": text});
    json!({"seq": seq, "op": "upsert", "kind": "piano-song", "name": name, "visibility": visibility, "body": body})
}

/// Makes a private result, in which every other note is `late_ms` late.
fn result(seq: u64, song_id: &str, text: &str, late_ms: i32) -> Value {
    let chart = Rc::new(Chart::new(&notation::read(text).unwrap(), Setup::new(Hands::Right)));
    let delay = |input: Input| Input { at: input.at + late_ms * (input.pitch.number() % 2), ..input };
    let mut inputs: Vec<Input> = replay::perfect(&chart).into_iter().map(delay).collect();
    inputs.sort_by_key(|input| input.at);
    let run = Run::of(chart, &inputs);
    let body = record::encode(song_id, text, run.judge(), run.inputs());
    json!({"seq": seq, "op": "upsert", "kind": "piano", "name": format!("run {seq}"), "body": body})
}

/// Returns the player's present version of a record, as the change that would write it again.
fn stored(player: &Api, name: &str, seq: u64) -> Value {
    let changes = player.get("/sync/pull").1["changes"].take();
    let it = changes.as_array().unwrap().iter().find(|change| change["name"] == name).unwrap();
    let Value::Object(it) = it else { panic!("{it}") };
    json!({
        "seq": seq, "op": "upsert", "kind": it["kind"], "name": name, "base": it["rev"], "body": it["body"],
        "visibility": it["visibility"],
    })
}

fn set_visibility(player: &Api, name: &str, seq: u64, visibility: &str) {
    let results = player.push("c", [with(stored(player, name, seq), "visibility", visibility)]);
    assert_eq!(results[0]["status"], "applied");
}

/// Returns whose results a stranger can read, after checking that the list and the records agree.
fn readers(server: &Server) -> Vec<String> {
    let listed = server.api.get("/records?kind=piano").1["records"].take();
    let mut owners = texts(&listed, "owner");
    owners.sort();
    owners.dedup();
    let is_served = |owner: &&str| {
        (1..20).any(|seq| server.api.get(&format!("/record?kind=piano&user={owner}&name=run%20{seq}")).0 == 200)
    };
    assert_eq!(owners, ["ada", "bo", "cy"].into_iter().filter(is_served).collect::<Vec<_>>());
    owners
}

fn board(server: &Server, text: &str) -> Vec<String> {
    let name = Chart::new(&notation::read(text).unwrap(), Setup::new(Hands::Right)).board();
    texts(&server.api.get(&format!("/leaderboard?kind=piano&board={name}")).1["entries"], "owner")
}

/// Ada publishes a song. She plays it, Bo plays it from the gallery, and Cy plays a private copy.
fn played_by_three(server: &Server) -> [Api; 3] {
    let [ada, bo, cy] = ["ada", "bo", "cy"].map(|name| server.api.log_in(name));
    ada.push("c", [consent(1, "on"), song(2, "walk", WALK, "public"), result(3, "song/walk", WALK, 10)]);
    bo.push("c", [consent(1, "on"), result(2, "shared/ada/walk", WALK, 20)]);
    cy.push("c", [consent(1, "on"), song(2, "copy", WALK, "private"), result(3, "song/copy", WALK, 30)]);
    assert_eq!([readers(server), board(server, WALK)], [["ada", "bo", "cy"]; 2]);
    [ada, bo, cy]
}

#[test]
fn unpublishing_a_song_hides_every_result_that_contains_it_until_it_is_published_again() {
    let server = Server::start(&[]);
    let [ada, ..] = played_by_three(&server);
    set_visibility(&ada, "walk", 4, "private");
    assert_eq!([readers(&server), board(&server, WALK)], [[""; 0]; 2]);
    assert_eq!(stored(&ada, "run 3", 0)["visibility"], "private");

    set_visibility(&ada, "walk", 5, "public");
    assert_eq!([readers(&server), board(&server, WALK)], [["ada", "bo", "cy"]; 2]);
}

#[test]
fn a_song_is_also_withdrawn_by_deleting_it_or_its_account_and_by_the_operator() {
    let ways: [fn(&Server, &Api); 3] = [
        |_, ada| drop(ada.push("c", [with(stored(ada, "walk", 4), "op", "delete")])),
        |_, ada| drop(ada.post("/account/delete", json!({"password": PASSWORD}))),
        |server, _| drop(server.succeed(&["unpublish", "piano-song", "ada", "walk"], "")),
    ];
    for withdraw in ways {
        let server = Server::start(&[]);
        let [ada, ..] = played_by_three(&server);
        withdraw(&server, &ada);
        assert_eq!([readers(&server), board(&server, WALK)], [[""; 0]; 2]);
    }
}

#[test]
fn results_stay_through_an_edit_and_a_rename_and_go_with_the_song() {
    let server = Server::start(&[]);
    let [ada, ..] = played_by_three(&server);
    ada.push("c", [with(stored(&ada, "walk", 4), "body", json!({"v": 1, "text": format!("title: Walk\n{WALK}")}))]);
    let changes = ada.get("/sync/pull").1["changes"].take();
    let publication = changes.as_array().unwrap().last().unwrap()["publication"].clone();
    let renamed = with(with(stored(&ada, "walk", 5), "name", "stroll"), "publication", publication);
    let old_name = with(with(stored(&ada, "walk", 6), "op", "delete"), "intent", json!({"moved_to": "stroll"}));
    ada.push("c", [with(renamed, "base", Value::Null), old_name]);
    assert_eq!(board(&server, WALK), ["ada", "bo", "cy"]);

    set_visibility(&ada, "stroll", 7, "private");
    assert_eq!(readers(&server), [""; 0]);
}

#[test]
fn after_a_withdrawal_only_an_owner_of_the_song_can_share_a_result() {
    let server = Server::start(&[]);
    let [ada, bo, _] = played_by_three(&server);
    set_visibility(&ada, "walk", 4, "private");
    bo.push("c", [with(result(3, "shared/ada/walk", WALK, 5), "visibility", "public")]);
    assert_eq!(readers(&server), [""; 0]);
    set_visibility(&ada, "run 3", 5, "public");
    assert_eq!(readers(&server), ["ada"]);
}

#[test]
fn joining_publishes_the_best_of_every_public_song_and_none_of_a_private_text() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let [first, second] = [0, 1].map(|index| campaign::SONGS[index]);
    let secret = format!("{WALK}\n% a secret");
    ada.push(
        "c",
        [
            result(1, first.id, first.text, 10),
            result(2, second.id, second.text, 10),
            result(3, "song/mine", &secret, 5),
            result(4, "song/walk", WALK, 30),
            song(5, "walk", WALK, "private"),
        ],
    );
    let public = || {
        let mut names = texts(&server.api.get("/records?kind=piano").1["records"], "name");
        names.sort();
        names
    };
    assert_eq!(public(), [""; 0]);
    ada.push("c", [consent(6, "on")]);
    assert_eq!(public(), ["run 1", "run 2"]);
    set_visibility(&ada, "walk", 7, "public");
    assert_eq!(public(), ["run 1", "run 2", "run 4"]);
}

#[test]
fn a_copy_of_a_performance_is_refused_whatever_song_it_names() {
    let server = Server::start(&[]);
    let [_, bo, _] = played_by_three(&server);
    let copy = with(result(3, "shared/ada/walk", WALK, 10), "visibility", "public");
    assert_eq!(bo.push("c", [copy])[0]["code"], "copied_replay");
}

#[test]
fn a_download_under_way_does_not_keep_a_result_with_a_withdrawn_song_in_view() {
    let server = Server::start(&[]);
    let [ada, bo] = ["ada", "bo"].map(|name| server.api.log_in(name));
    ada.push("c", [song(1, "walk", WALK, "public")]);
    let mut large = with(result(1, "shared/ada/walk", WALK, 20), "visibility", "public");
    large["body"]["padding"] = " ".repeat(6 << 20).into();
    bo.push("c", [large]);
    let mut stalled = server.api.begin("GET", "/record?kind=piano&user=bo&name=run%201", "connection: close");
    assert_eq!(read_status(&mut stalled), 200);
    set_visibility(&ada, "walk", 2, "private");
    assert_eq!(readers(&server), [""; 0]);
}
