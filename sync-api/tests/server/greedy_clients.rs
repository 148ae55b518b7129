//! A client that takes all that it can holds up only itself.

use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Server, delete, read_status, upsert, with};

const RECORD: &str = "/record?kind=life&user=ada&name=large";

fn board_of(bytes: usize) -> String {
    format!("o!{}", " ".repeat(bytes))
}

/// Starts downloads, and reads only the heads of their answers.
fn stall_downloads(api: &Api, path: &str, count: usize) -> Vec<TcpStream> {
    let mut streams: Vec<_> = (0..count).map(|_| api.begin("GET", path, "connection: close")).collect();
    for stream in &mut streams {
        assert_eq!(read_status(stream), 200, "{path}");
    }
    streams
}

fn read_rest(mut stream: TcpStream) -> Value {
    let mut body = Vec::new();
    stream.read_to_end(&mut body).unwrap();
    serde_json::from_slice(&body).unwrap()
}

#[test]
fn many_stalled_downloads_of_a_public_record_all_finish_in_little_memory() {
    let server = Server::start(&[]);
    let board = board_of(7 << 20);
    server.api.log_in("ada").push("c", [upsert(1, "large", &board)]);
    let stalled = stall_downloads(&server.api, RECORD, 120);
    #[cfg(target_os = "linux")]
    {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", server.process.as_ref().unwrap().id())).unwrap();
        let peak = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
        assert!(peak.parse::<u64>().unwrap() < 256 << 10, "the peak is {peak} KiB");
    }
    for stream in stalled.into_iter().step_by(50) {
        assert!(read_rest(stream)["body"]["rle"] == board);
    }
}

#[test]
fn a_download_under_way_keeps_no_old_or_withdrawn_version_in_view() {
    let server = Server::start(&[]);
    let ada = server.api.log_in("ada");
    let mut rev = ada.push("c", [upsert(1, "large", &board_of(3 << 20))])[0]["rev"].take();
    let _first = stall_downloads(&server.api, RECORD, 1);
    let newer = board_of(4 << 20);
    rev = ada.push("c", [with(upsert(2, "large", &newer), "base", rev)])[0]["rev"].take();
    let _second = stall_downloads(&server.api, RECORD, 1);
    assert!(server.api.get(RECORD).1["body"]["rle"] == newer);
    ada.push("c", [with(with(upsert(3, "large", &newer), "base", rev), "visibility", "private")]);
    assert_eq!(server.api.get(RECORD).0, 404);
}

#[test]
fn stalled_downloads_on_every_route_leave_room_for_another_account() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    let board = board_of(3 << 20);
    let gone = ada.push("c", [upsert(1, "gone", &board), upsert(2, "large", &board)])[0]["rev"].take();
    ada.push("c", [delete(3, "gone", &gone)]);
    ada.push("c", (4..104).map(|seq| upsert(seq, &seq.to_string(), &board_of(8_000))));
    bo.push("c", [upsert(1, "own", &board)]);

    let routes = [("/sync/pull", 10), ("/history?kind=life&name=gone", 8), ("/trash", 8)];
    let [mut pulls, _histories, _trash] = routes.map(|(path, count)| stall_downloads(&ada, path, count));
    let _lists = stall_downloads(&server.api, "/records?kind=life&user=ada&limit=100", 40);
    assert!(bo.get("/sync/pull").1["changes"][0]["body"]["rle"] == board);
    assert_eq!([RECORD, "/records?kind=life&limit=100"].map(|path| server.api.get(path).0), [200, 200]);
    assert!(read_rest(pulls.remove(9))["changes"][0]["body"]["rle"] == board);
}

#[test]
fn stalled_uploads_leave_room_for_another_account() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    let padding = vec![b' '; 15 << 20];
    let push = json!({"client": "c", "changes": [upsert(1, "late", "o!")]}).to_string();
    let [_others @ .., mut last] = [(); 6].map(|()| {
        let mut stream = ada.begin_push(&format!("content-length: {}", padding.len() + push.len()));
        stream.write_all(&padding).unwrap();
        stream
    });
    assert_eq!(bo.push("c", [upsert(1, "own", &board_of(5 << 20))])[0]["status"], "applied");
    last.write_all(push.as_bytes()).unwrap();
    assert_eq!((read_status(&mut last), ada.names()), (200, vec!["late".into()]));
}

#[test]
fn pushes_that_take_very_long_to_check_hold_up_nobody_else() {
    let server = Server::start(&[]);
    let (ada, bo) = (server.api.log_in("ada"), server.api.log_in("bo"));
    let song = |seq: u64| {
        let text = format!("title: {seq}\n1=C\n{}", "|: 1 3 5 3 :| ".repeat(4_000));
        with(with(upsert(seq, &seq.to_string(), ""), "kind", "piano-song"), "body", json!({"v": 1, "text": text}))
    };
    let push = json!({"client": "c", "changes": Vec::from_iter((1..=100).map(song))}).to_string();
    let pushes = [(); 12].map(|()| {
        let mut stream = ada.begin_push(&format!("content-length: {}", push.len()));
        stream.write_all(push.as_bytes()).unwrap();
        stream
    });
    assert_eq!(bo.push("c", [upsert(1, "small", "o!")])[0]["status"], "applied");
    assert_eq!(bo.push("c", [upsert(2, "large", &board_of(2 << 20))])[0]["status"], "applied");
    assert_eq!((server.api.get("/health").0, bo.names().len(), ada.get("/sync/pull").0), (200, 2, 200));
    let is_unanswered = |stream: &&TcpStream| {
        stream.set_nonblocking(true).unwrap();
        stream.peek(&mut [0]).is_err_and(|error| error.kind() == ErrorKind::WouldBlock)
    };
    assert!(pushes.iter().filter(is_unanswered).count() > 8, "the others were served only after these pushes");
}

/// Sends a login with each password before it reads any answer, and returns the statuses in ascending order.
fn log_in_at_once(api: &Api, passwords: &[&str]) -> Vec<u16> {
    let send = |password: &&str| {
        let login = json!({"username": "ada", "password": password}).to_string();
        let mut stream = api.begin("POST", "/session", &format!("content-length: {}", login.len()));
        stream.write_all(login.as_bytes()).unwrap();
        stream
    };
    let mut streams: Vec<TcpStream> = passwords.iter().map(send).collect();
    let mut statuses: Vec<u16> = streams.iter_mut().map(read_status).collect();
    statuses.sort_unstable();
    statuses
}

#[test]
fn simultaneous_logins_are_throttled_only_if_they_are_wrong() {
    let server = Server::start(&["--guesses-per-user", "3"]);
    server.api.log_in("ada");
    assert_eq!(log_in_at_once(&server.api, &["a wrong guess"; 2]), [401; 2]);
    assert_eq!(log_in_at_once(&server.api, &[PASSWORD; 30]), [200; 30]);
    assert_eq!(log_in_at_once(&server.api, &["a wrong guess"; 30]), [&[401][..], &[429; 29]].concat());
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_allocator_is_set_to_return_large_blocks_unless_the_operator_has_set_it() {
    let mut server = Server::stopped();
    let mut command = std::process::Command::new(crate::harness::TESSERA);
    command.env_clear().env("MALLOC_TRIM_THRESHOLD_", "123456");
    server.restart_through(command, &[]);
    let environment = std::fs::read_to_string(format!("/proc/{}/environ", server.process.as_ref().unwrap().id()));
    let settings: Vec<_> = environment.as_ref().unwrap().split('\0').filter(|it| it.starts_with("MALLOC_")).collect();
    assert_eq!(settings, ["MALLOC_MMAP_THRESHOLD_=2621440", "MALLOC_TRIM_THRESHOLD_=123456"]);
}
