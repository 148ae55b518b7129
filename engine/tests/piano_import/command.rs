//! `tessera-engine piano import` on MIDI and MusicXML.

use std::process::Command;

use crate::samples::{DUET, meta, midi, tune};

/// The exit status, the output and the errors.
fn import(bytes: &[u8]) -> (Option<i32>, [String; 2]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("song"), bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessera-engine"));
    let output = command.current_dir(&folder).args(["piano", "import", "song"]).output().unwrap();
    (output.status.code(), [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()))
}

#[test]
fn notes_are_printed_and_warnings_kept_apart() {
    let file = midi(&[&meta(3, &encoding_rs::GBK.encode("茉莉花").0), &tune(0, &[60, 59]), &tune(9, &[36])]);
    let notes = r#"[{"start_ms":0,"duration_ms":500,"pitch":60,"hand":"right"},{"start_ms":500,"duration_ms":500,"pitch":59,"hand":"right"}]"#;
    let listing = format!("{{\"title\":\"茉莉花\",\"notes\":{notes}}}\n");
    assert_eq!(import(&file), (Some(0), [listing, "warning: song: drum notes were left out: 1\n".into()]));
    assert!(import(DUET.as_bytes()).1[0].contains(r#"{"start_ms":2000,"duration_ms":1000,"pitch":45,"hand":"left"}"#));
}

#[test]
fn a_refusal_is_one_line() {
    assert_eq!(
        import(b"<score-partwise><pa"),
        (Some(1), [String::new(), "error: song: the file is cut short\n".into()])
    );
}
