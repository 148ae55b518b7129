//! `tessera-engine gomoku brain`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

#[test]
fn the_command_answers_through_pipes_and_ends_during_a_long_search() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let renamed = folder.path().join("pbrain-tessera.exe");
    std::fs::hard_link(env!("CARGO_BIN_EXE_tessera-engine"), &renamed).unwrap();
    assert!(Command::new(renamed).stdin(Stdio::null()).status().unwrap().success());

    let mut command = Command::new(env!("CARGO_BIN_EXE_tessera-engine"));
    let mut child = command.args(["gomoku", "brain"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let lines = [
        b"START 15\r\n\xff\xfe\n",
        &[b'x'; 100_000][..],
        b"\nINFO timeout_turn 2000000000\nBOARD\n2,2,1\n4,3,2\nDONE\nEND\n",
    ];
    child.stdin.as_mut().unwrap().write_all(&lines.concat()).unwrap();
    let output = child.wait_with_output().unwrap();
    let answers: Vec<_> =
        str::from_utf8(&output.stdout).unwrap().lines().map(|it| it.split([' ', ',']).next().unwrap()).collect();
    assert!(output.status.success() && answers == ["OK", "UNKNOWN", "UNKNOWN"], "{answers:?}");
}

#[test]
fn end_during_a_search_is_met_with_silence() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessera-engine"));
    let mut child = command.args(["gomoku", "brain"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    input.write_all(b"START 20\nINFO timeout_turn 2000000000\nBOARD\n2,2,1\n4,3,2\nDONE\n").unwrap();
    assert_eq!(answers.next().as_deref(), Some("OK"));
    input.write_all(b"END\n").unwrap();
    assert!(answers.next().is_none() && child.wait().unwrap().success());
}
