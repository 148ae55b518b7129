//! `tessera-engine piano import`.

use std::process::Command;

/// The exit status, and what was printed: the notes, or else the error.
pub fn import(bytes: &[u8]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("score"), bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tessera-engine"));
    let output = command.current_dir(folder.path()).args(["piano", "import", "score"]).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_score_is_printed_the_same_from_every_encoding() {
    let text = "标题：茉莉花\r\n１＝Ｃ\r\nR: ３ -\r\nL: 0 1，\r\n";
    let notes = r#"[{"start_ms":0,"duration_ms":1000,"pitch":64,"hand":"right"},{"start_ms":500,"duration_ms":500,"pitch":48,"hand":"left"}]"#;
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16, &encoding_rs::GBK.encode(text).0] {
        assert_eq!(import(bytes), (Some(0), format!("{{\"title\":\"茉莉花\",\"notes\":{notes}}}\n")));
    }
    assert!(import(b"F\xfcr Elise\n1=C\n3").1.contains("Für Elise"));
    assert!(
        import(b"2\n3030405050403020").1.contains(r#"{"start_ms":3500,"duration_ms":500,"pitch":62,"hand":"right"}]"#)
    );
}

#[test]
fn bad_input_is_one_line_with_its_place() {
    assert_eq!(import(b"2\n30x0"), (Some(1), "error: score: line 2, column 3: \"x\" is not a digit\n".into()));
    assert_eq!(
        import(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").1,
        "error: score: the file is not text in UTF-8, UTF-16 or GBK\n"
    );
    assert!(import(&vec![b'1'; (64 << 20) + 1]).1.contains("limit of 64 MiB"));
}
